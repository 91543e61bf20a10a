// Forms that refetch their page as they are edited, and patch the result in.
//
// Attributes:
//   data-refresh    On the form. Its `action` is the URL of the page, or of a part of it.
//   data-refreshed  On any other element that is patched along with the form.
//   data-clears     On an input that is emptied after a button has submitted the form.
import {
  FORM_ACCEPTED,
  buildFormQuery,
  delegateEvent,
  listElements,
} from "./dom.js";
import { patchPage } from "./patch.js";
import { fetchOrShowError } from "./requests.js";

const FORM_SELECTOR = "form[data-refresh]";

/** Serialises the requests, because each sends the hidden fields that the previous one set. */
let requestQueue = Promise.resolve();
/** Whether a refresh without a submitter is waiting. It will include any further edits. */
let isEditQueued = false;

/** @returns {Promise<void>} Resolves once the page shows the result of every edit so far. */
export function waitForRefresh() {
  return requestQueue;
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLButtonElement} [submitter]
 */
function queueRefresh(form, submitter) {
  if (!submitter) {
    if (isEditQueued) {
      return;
    }
    isEditQueued = true;
  }
  // Copied now, because a patch can reuse the button for another action before this one runs.
  const action = submitter && { name: submitter.name, value: submitter.value };
  requestQueue = requestQueue.then(() => {
    isEditQueued = false;
    return refreshForm(form, action);
  });
}

/**
 * @param {HTMLFormElement} form
 * @param {{name: string, value: string}} [action] The button that submitted `form`.
 */
async function refreshForm(form, action) {
  const query = buildFormQuery(form);
  if (action?.name) {
    query.append(action.name, action.value);
  }
  const response = await fetchOrShowError(form, `${form.action}?${query}`);
  const html = await response?.text();
  patchPage(extractRefreshedHtml(html ?? ""));
  if (action) {
    for (const input of listElements("[data-clears]", HTMLInputElement, form)) {
      input.value = "";
    }
  }
  // Keeps the state of the form across a reload.
  if (new URL(form.action).pathname === location.pathname) {
    history.replaceState(null, "", `${form.action}?${buildFormQuery(form)}`);
  }
}

/**
 * @param {string} pageHtml
 * @returns {string}
 */
function extractRefreshedHtml(pageHtml) {
  const page = new DOMParser().parseFromString(pageHtml, "text/html");
  const elements = page.querySelectorAll("[data-refresh], [data-refreshed]");
  return [...elements].map((element) => element.outerHTML).join("");
}

delegateEvent("input", FORM_SELECTOR, HTMLFormElement, (form) => {
  queueRefresh(form);
});
delegateEvent("submit", FORM_SELECTOR, HTMLFormElement, (form, event) => {
  event.preventDefault();
  const { submitter } = event;
  const isButton = submitter instanceof HTMLButtonElement;
  queueRefresh(form, isButton ? submitter : undefined);
});
// Another form's command or upload may have changed the data that these forms list.
document.addEventListener(FORM_ACCEPTED, () => {
  for (const form of listElements(FORM_SELECTOR, HTMLFormElement)) {
    queueRefresh(form);
  }
});
