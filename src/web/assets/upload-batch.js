// The panel at the foot of the dialog that tracks an upload of several files.

const PANEL_ID = "upload-batch";

/**
 * @param {string} tagName
 * @param {string} text
 * @param {{id?: string, className?: string}} [properties]
 * @returns {HTMLElement}
 */
function createElement(tagName, text, properties) {
  const element = document.createElement(tagName);
  return Object.assign(element, { textContent: text }, properties);
}

/**
 * Replaces the panel in `dialog`. A single upload has none.
 * @param {HTMLDialogElement} dialog
 * @param {string[]} outcomes What became of each file that is done.
 * @param {string[]} pendingNames The names of the other files, starting with the current one.
 */
export function renderBatchPanel(dialog, outcomes, pendingNames) {
  document.getElementById(PANEL_ID)?.remove();
  const fileCount = outcomes.length + pendingNames.length;
  if (fileCount < 2) {
    return;
  }
  const panel = createElement("div", "", { id: PANEL_ID });
  if (pendingNames.length > 0) {
    const progress = `File ${outcomes.length + 1} of ${fileCount}: ${pendingNames[0]}`;
    const row = createElement("div", "", { className: "field-row" });
    row.append(createElement("p", progress, { className: "field-row-text" }));
    if (pendingNames.length > 1) {
      const label = `Save all ${pendingNames.length} files`;
      row.append(
        createElement("button", "Skip this file", { id: "skip-upload" }),
        createElement("button", label, { id: "save-all-uploads" }),
      );
    }
    panel.append(row);
  }
  const list = createElement("ul", "", { className: "help-text" });
  list.append(...outcomes.map((outcome) => createElement("li", outcome)));
  panel.append(list);
  dialog.append(panel);
}
