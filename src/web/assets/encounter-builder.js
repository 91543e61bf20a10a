// The encounter builder. The form is the draft: each change posts all of it, and the response is
// patched in. An unsaved draft is also kept in `localStorage`, so that it survives leaving the page.
//
// Attributes:
//   data-draft      On the form: the URL to post to.
//   data-origin     On the form: the saved version that is being edited, as JSON.
//   data-page-url   On the form: the URL that reopens it. It is also the key in the storage.
//   data-unsaved    On the form: it differs from the saved version.
//   data-member     On a row: the member's row id and original, as JSON.
//   data-action     On a button: the action to post, as JSON.
//   data-starts     On such a button: the URL that then starts the encounter.
//   data-step       On a button of a row: what it adds to the number of copies.
//   data-removes    On a button of a row: it removes the row.
//   data-discards   On a button: it returns to the saved version.
import { delegateEvent, findElement, listElements } from "./dom.js";
import { patchPage } from "./patch.js";
import { fetchOrShowError } from "./requests.js";

/** @typedef {Record<string, unknown>} JsonObject */

const form = /** @type {HTMLFormElement} */ (
  document.getElementById("encounter-form")
);
const draftUrl = form.dataset.draft ?? "";
/** The party's size and level are kept for the table, and not for one encounter. */
const partyKey = `party ${new URLSearchParams(location.search).get("table")}`;

/** Serialises the requests, because each posts the rows that the previous one rendered. */
let requestQueue = Promise.resolve();
/** Whether a refresh is waiting. It will include any further edits. */
let isRefreshQueued = false;

/**
 * @param {string} key
 * @returns {JsonObject | null}
 */
function loadValue(key) {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {JsonObject | null} value Null removes the key.
 */
function storeValue(key, value) {
  try {
    if (value) {
      localStorage.setItem(key, JSON.stringify(value));
    } else {
      localStorage.removeItem(key);
    }
  } catch {
    // The storage is disabled or full. The builder works without it.
  }
}

function getDraftKey() {
  return `draft ${form.dataset.pageUrl}`;
}

/**
 * @param {string} selector
 * @param {ParentNode} root
 * @returns {JsonObject} The value of each field that matches `selector`, by name.
 */
function readFields(selector, root) {
  /** @type {JsonObject} */
  const values = {};
  for (const field of root.querySelectorAll(selector)) {
    if (field instanceof HTMLInputElement && field.type === "checkbox") {
      values[field.name] = field.checked;
    } else if (
      field instanceof HTMLInputElement ||
      field instanceof HTMLSelectElement
    ) {
      values[field.name] = field.value;
    }
  }
  return values;
}

/** @returns {JsonObject} */
function readDraft() {
  const members = listElements("[data-member]", HTMLElement).map((row) => ({
    ...JSON.parse(row.dataset.member ?? "{}"),
    ...readFields("[name]", row),
  }));
  return {
    ...readFields("#encounter-fields [name]", form),
    origin: JSON.parse(form.dataset.origin ?? "null"),
    members,
  };
}

function readParty() {
  return readFields("#party-fields [name]", form);
}

/**
 * Posts `draft`, and shows the result.
 * @param {Element} control The element beside which an error is shown.
 * @param {unknown} action
 * @param {JsonObject} [draft]
 * @returns {Promise<boolean>} Whether the request succeeded.
 */
async function postDraft(control, action, draft = readDraft()) {
  const body = JSON.stringify({ draft, party: readParty(), action });
  const options = { method: "POST", body };
  const response = await fetchOrShowError(control, draftUrl, options);
  const html = await response?.text().catch(() => "");
  if (!html) {
    return false;
  }
  const oldKey = getDraftKey();
  patchPage(html);
  storeValue(oldKey, null);
  // A queued refresh has edits that the response does not know of.
  if ("unsaved" in form.dataset || isRefreshQueued) {
    storeValue(getDraftKey(), readDraft());
  }
  if (oldKey !== getDraftKey()) {
    history.replaceState(null, "", form.dataset.pageUrl);
  }
  return true;
}

/** @param {() => unknown} task */
function queueTask(task) {
  requestQueue = requestQueue.then(async () => {
    await task();
  });
}

function queueRefresh() {
  if (isRefreshQueued) {
    return;
  }
  isRefreshQueued = true;
  queueTask(() => {
    isRefreshQueued = false;
    return postDraft(form, "refresh");
  });
}

function handleEdit() {
  storeValue(getDraftKey(), readDraft());
  storeValue(partyKey, readParty());
  queueRefresh();
}

/** @param {HTMLElement} button */
function queueAction(button) {
  // Read now, because a patch can reuse the button for another action before this one runs.
  const { action = "", starts: fightsUrl, then: screenUrl } = button.dataset;
  if (button.matches("[form=encounter-form]") && !form.checkValidity()) {
    return;
  }
  queueTask(async () => {
    const isAccepted = await postDraft(button, JSON.parse(action));
    if (isAccepted && fightsUrl && screenUrl) {
      await startEncounter(button, fightsUrl, screenUrl);
    }
  });
}

/**
 * @param {Element} control
 * @param {string} fightsUrl
 * @param {string} screenUrl
 */
async function startEncounter(control, fightsUrl, screenUrl) {
  const body = JSON.stringify({ prepared: form.dataset.reference });
  if (await fetchOrShowError(control, fightsUrl, { method: "POST", body })) {
    location.assign(screenUrl);
    // Later tasks, such as a second press of the button, must not start it again.
    await new Promise(() => {});
  }
}

/** @param {HTMLElement} button */
function stepCopies(button) {
  const row = button.closest("[data-member]") ?? form;
  const input = findElement("[name=copies]", HTMLInputElement, row);
  const count = Number(input?.value) + Number(button.dataset.step);
  // Dice are not a number, and are left as they are.
  if (input && count >= 1) {
    input.value = String(count);
    handleEdit();
  }
}

/** @param {HTMLElement} button */
function removeMember(button) {
  const row = button.closest("[data-member]");
  // Queued, because the response to an earlier request would bring the row back.
  queueTask(() => {
    row?.remove();
    handleEdit();
  });
}

function discardChanges() {
  queueTask(() => {
    storeValue(getDraftKey(), null);
    location.reload();
  });
}

function restoreDraft() {
  const party = loadValue(partyKey) ?? {};
  const inputs = listElements("#party-fields input", HTMLInputElement);
  for (const input of inputs) {
    input.value = String(party[input.name] || input.value);
  }
  const draft = loadValue(getDraftKey());
  if (draft) {
    queueTask(() => postDraft(form, "refresh", draft));
  } else if (inputs.some((input) => input.value !== input.defaultValue)) {
    queueRefresh();
  }
}

form.addEventListener("input", handleEdit);
form.addEventListener("submit", (event) => event.preventDefault());
delegateEvent("click", "[data-action]", HTMLElement, queueAction);
delegateEvent("click", "[data-step]", HTMLElement, stepCopies);
delegateEvent("click", "[data-removes]", HTMLElement, removeMember);
delegateEvent("click", "[data-discards]", HTMLElement, discardChanges);
// A page that comes back from the history cache would show a stale draft and a blocked queue.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
restoreDraft();
