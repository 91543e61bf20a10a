// The GM's stat block panel. It is fetched after each revision, if the fight has stat blocks.
//
// Attributes:
//   data-stat-panel    On the turn panel: the URL of the panel, if the fight has stat blocks.
//   data-picked        On its content: the handle that it shows in place of whoever is up.
//   data-picks         On a button: the handle of the combatant that it shows.
//   data-dialog        On a button: the URL of a dialog to open and fill in.
//   data-fills         On such a button: the values to fill in, by field name, as JSON.
//   data-deals         Around the buttons that deal an attack's damage: the URL to post to.
//   data-needs-target  On such an element: the damage goes to the panel's chosen target.
import { listFields } from "./command-line.js";
import { delegateEvent, findElement, observePage } from "./dom.js";
import { patchPage } from "./patch.js";
import { fetchOrShowError, openDialog } from "./requests.js";

const CHOICE_SELECTOR = "#stat-panel-choice";
const TARGET_SELECTOR = "#attack-form select";
/** On a narrower screen the panel is a drawer. stat-panel.css has the opposite query. */
const WIDE_SCREEN_QUERY = "(min-width: 62rem)";

const panel = /** @type {HTMLElement} */ (
  document.getElementById("stat-panel")
);
const toggleButton = panel.querySelector("button");

let pickedHandle = "";
/** The URL of the last request. It includes the revision, so it changes whenever the panel can. */
let requestedUrl = "";
let isFetching = false;

/** Fetches the panel unless it is current. At most one request is in flight. */
async function updatePanel() {
  const source = findElement("[data-stat-panel]", HTMLElement);
  const { revision } = document.body.dataset;
  const url = `${source?.dataset.statPanel}?who=${pickedHandle}&revision=${revision}`;
  panel.hidden = !source || !panel.querySelector("article");
  if (!source || isFetching || url === requestedUrl) {
    return;
  }
  const requestedHandle = pickedHandle;
  requestedUrl = url;
  isFetching = true;
  const html = await fetchPanel(url);
  if (!html) {
    // The next socket message, such as the answer to a ping, tries again.
    requestedUrl = "";
    isFetching = false;
    return;
  }
  patchPage(html);
  const select = findElement(CHOICE_SELECTOR, HTMLSelectElement);
  if (requestedHandle === pickedHandle && select) {
    // The server ignores a handle that has left the fight.
    pickedHandle =
      findElement("[data-picked]", HTMLElement)?.dataset.picked ?? "";
    select.value = pickedHandle;
  }
  isFetching = false;
  updatePanel();
}

/**
 * @param {string} url
 * @returns {Promise<string>} The HTML, or "" if the request failed.
 */
function fetchPanel(url) {
  return fetch(url)
    .then((response) => (response.ok ? response.text() : ""))
    .catch(() => "");
}

/** @param {string} handle The empty string makes the panel follow the turn. */
function pickCombatant(handle) {
  pickedHandle = handle;
  setPanelOpen(true);
  updatePanel();
}

/** @param {boolean} isOpen */
function setPanelOpen(isOpen) {
  panel.classList.toggle("is-open", isOpen);
  toggleButton?.setAttribute("aria-expanded", String(isOpen));
}

/** @param {HTMLElement} button */
async function openFilledDialog(button) {
  await openDialog(button, button.dataset.dialog ?? "");
  const form = findElement("dialog[open] form[data-line]", HTMLFormElement);
  /** @type {Record<string, string | number | null>} */
  const values = JSON.parse(button.dataset.fills ?? "{}");
  for (const field of form ? listFields(form) : []) {
    const value = String(values[field.name] ?? "");
    if (field instanceof HTMLInputElement && field.type !== "text") {
      field.checked ||= field.value === value;
    } else if (value && !field.matches("[data-list]")) {
      field.value = value;
    }
  }
}

/** @param {HTMLButtonElement} button */
function dealDamage(button) {
  const offer = button.parentElement?.dataset ?? {};
  const select = findElement(TARGET_SELECTOR, HTMLSelectElement);
  const target = ("needsTarget" in offer && select?.value) || undefined;
  const body = JSON.stringify({ hit: button.value, target });
  fetchOrShowError(button, offer.deals ?? "", { method: "POST", body });
}

/**
 * Moves the focus from the target to the first attack on Enter, past the saves and skills.
 * @param {HTMLSelectElement} _select
 * @param {KeyboardEvent} event
 */
function focusFirstAttack(_select, event) {
  if (event.key === "Enter") {
    event.preventDefault();
    findElement("[form=attack-form]", HTMLElement)?.focus();
  }
}

delegateEvent("click", "[data-picks]", HTMLElement, (button) => {
  pickCombatant(button.dataset.picks ?? "");
});
delegateEvent("change", CHOICE_SELECTOR, HTMLSelectElement, (select) => {
  pickCombatant(select.value);
});
delegateEvent("click", "[data-dialog]", HTMLElement, openFilledDialog);
delegateEvent("click", "[data-deals] button", HTMLButtonElement, dealDamage);
delegateEvent("keydown", TARGET_SELECTOR, HTMLSelectElement, focusFirstAttack);

toggleButton?.addEventListener("click", () => {
  setPanelOpen(!panel.classList.contains("is-open"));
});

setPanelOpen(matchMedia(WIDE_SCREEN_QUERY).matches);
observePage(updatePanel);
