// The creature editor: posts its form after each edit, and patches in the form and the preview.
//
// Attributes:
//   data-url   On the form: the URL to post to.
//   data-edit  On a button: how it changes the list or the row whose path is its `value`.
import { buildFormQuery, delegateEvent, findElement } from "./dom.js";
import { patchPage } from "./patch.js";
import { fetchOrShowError } from "./requests.js";

const FORM_SELECTOR = "#creature-editor";
const SAVE_ACTION = "save";
const PREVIEW_DELAY_MS = 250;

/** Serialises the requests, because each sends the rows that the previous one returned. */
let requestQueue = Promise.resolve();
/** @type {number | undefined} */
let previewTimer;
let hasUnsavedEdits = false;
let isSaved = false;

/**
 * @param {HTMLFormElement} form
 * @param {string} [action] Without one, only the preview and the errors are updated.
 * @param {string} [path]
 */
function queueRequest(form, action = "", path = "") {
  clearTimeout(previewTimer);
  requestQueue = requestQueue.then(() => submitForm(form, action, path));
}

/**
 * @param {HTMLFormElement} form
 * @param {string} action
 * @param {string} path
 */
async function submitForm(form, action, path) {
  if (isSaved) {
    return;
  }
  const body = buildFormQuery(form);
  const sentFields = String(body);
  body.set("action", action);
  body.set("action_path", path);
  const control = form.querySelector(".button-primary") ?? form;
  const options = { method: "POST", body };
  const response = await fetchOrShowError(control, getUrl(form), options);
  const nextUrl = response?.headers.get("location");
  if (nextUrl) {
    isSaved = true;
    location.assign(nextUrl);
    return;
  }
  const html = await response?.text().catch(() => "");
  // An outdated response would undo a choice in a select. The edit has queued another request.
  const isOutdated = !action && sentFields !== String(buildFormQuery(form));
  if (html && !isOutdated) {
    patchPage(html);
    moveFocus(action, path);
  }
}

/**
 * @param {HTMLFormElement} form
 * @returns {string}
 */
function getUrl(form) {
  return form.dataset.url ?? "";
}

/**
 * Focuses the first invalid field after a save, and what follows an added or removed row.
 * @param {string} action
 * @param {string} path
 */
function moveFocus(action, path) {
  if (action === SAVE_ACTION) {
    const field = findElement("[aria-invalid]", HTMLElement);
    field?.closest("details")?.toggleAttribute("open", true);
    field?.focus();
  } else if (action === "add") {
    const row = document.getElementById(`rows-${path}`)?.lastElementChild;
    findElement("input, select", HTMLElement, row ?? undefined)?.focus();
  } else if (action === "remove") {
    const listPath = path.slice(0, path.lastIndexOf("."));
    document.getElementById(`add-${listPath}`)?.focus({ preventScroll: true });
  }
}

delegateEvent("input", FORM_SELECTOR, HTMLFormElement, (form) => {
  hasUnsavedEdits = true;
  clearTimeout(previewTimer);
  previewTimer = setTimeout(() => queueRequest(form), PREVIEW_DELAY_MS);
});
delegateEvent("click", "[data-edit]", HTMLButtonElement, (button) => {
  hasUnsavedEdits = true;
  if (button.form) {
    queueRequest(button.form, button.dataset.edit, button.value);
  }
});
delegateEvent("submit", FORM_SELECTOR, HTMLFormElement, (form, event) => {
  event.preventDefault();
  queueRequest(form, SAVE_ACTION);
});
// Cancelling and deleting discard the edits on purpose.
delegateEvent("click", "#editor-actions a, [data-delete]", Element, () => {
  hasUnsavedEdits = false;
});
addEventListener("beforeunload", (event) => {
  if (hasUnsavedEdits && !isSaved) {
    event.preventDefault();
  }
});
// The browser can restore this page from its history, after which it must accept edits again.
addEventListener("pageshow", () => {
  isSaved = false;
});
