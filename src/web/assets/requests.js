// Controls that make HTTP requests: those that fill the page's one modal dialog, and forms that
// call the API. A failure is shown in a popup beside the control.
//
// Attributes:
//   data-open      On a button: the URL of the dialog content that it opens.
//   data-stay      On a part of the dialog: its actions reload the content and leave it open.
//   data-searches  On an input in the dialog: typing refetches the content with the input's value.
//   data-picks     On the form of such an input: Enter presses the results' `data-default` button.
//   data-post, data-patch, data-delete
//                  On a form: the URL to call with that method, with the non-empty fields as JSON.
//   data-then      On such a form: what follows a success. Either "reload", "open URL" for a
//                  dialog, or a URL to navigate to. `{id}` is replaced by the response's `id`.
//                  A response that names a `dialog` opens that instead.
import {
  DIALOG_OPENED,
  REQUEST_SUCCEEDED,
  delegateEvent,
  emitEvent,
} from "./dom.js";
import { patchPage } from "./patch.js";

/**
 * The error object of the HTTP API and of socket acknowledgements.
 * @typedef {{code: string, message: string}} ApiError
 */

const POPUP_ID = "error-message";
const VIEWPORT_MARGIN_PX = 8;
const CONTROL_GAP_PX = 6;
const OPEN_DIALOG_PREFIX = "open ";

const dialog = /** @type {HTMLDialogElement} */ (
  document.getElementById("dialog")
);

/** The URL that the dialog's content was last fetched from. */
let contentUrl = "";

/**
 * Shows `message` below `control` until the next key press or pointer press.
 * @param {Element} control
 * @param {string} message
 */
export function showError(control, message) {
  hideError();
  const popup = document.createElement("p");
  popup.id = POPUP_ID;
  popup.role = "alert";
  popup.textContent = message.charAt(0).toUpperCase() + message.slice(1);
  // A modal dialog covers everything outside it, whatever the z-index.
  const container = document.querySelector("dialog[open]") ?? document.body;
  container.append(popup);

  const { left, bottom } = control.getBoundingClientRect();
  const top = bottom + CONTROL_GAP_PX;
  popup.style.left = clampOffset(left, innerWidth - popup.offsetWidth);
  popup.style.top = clampOffset(top, innerHeight - popup.offsetHeight);
}

function hideError() {
  document.getElementById(POPUP_ID)?.remove();
}

/**
 * Returns the CSS length nearest to `offset` that is a margin away from both 0 and `maxOffset`.
 * @param {number} offset
 * @param {number} maxOffset
 * @returns {string}
 */
function clampOffset(offset, maxOffset) {
  const limitedOffset = Math.min(offset, maxOffset - VIEWPORT_MARGIN_PX);
  return `${Math.max(VIEWPORT_MARGIN_PX, limitedOffset)}px`;
}

/**
 * Fetches `url`. On a network error or an error status, shows the error beside `control`.
 * @param {Element} control
 * @param {string} url
 * @param {RequestInit} [options]
 * @returns {Promise<Response | null>} The response, or null if the request failed.
 */
export async function fetchOrShowError(control, url, options) {
  const response = await fetch(url, options).catch(() => null);
  if (response?.ok) {
    return response;
  }
  /** @type {{error: ApiError} | null | undefined} */
  const body = await response?.json().catch(() => null);
  showError(control, body?.error.message ?? "the server does not answer");
  return null;
}

/**
 * Shows the HTML at `url` in the dialog. If the dialog shows that URL already, it is patched.
 * @param {Element} control The element beside which an error is shown.
 * @param {string} url
 * @param {RequestInit} [options]
 */
export async function openDialog(control, url, options) {
  const response = await fetchOrShowError(control, url, options);
  const html = await response?.text();
  if (!html) {
    return;
  }
  if (html.includes("data-continues")) {
    await import("./dialog-forms.js");
  }
  if (!dialog.open || contentUrl !== url) {
    dialog.innerHTML = html;
    emitEvent(document, DIALOG_OPENED);
  }
  contentUrl = url;
  patchPage(html);
  if (!dialog.open) {
    dialog.showModal();
  }
}

/**
 * Closes the dropdown and the dialog that contain `control`, after its action has succeeded.
 * Inside `data-stay`, reloads the dialog instead of closing it.
 * @param {Element} control
 */
export async function finishAction(control) {
  control.closest("details.dropdown")?.removeAttribute("open");
  if (!dialog.contains(control)) {
    return;
  }
  if (control.closest("[data-stay]")) {
    await openDialog(control, contentUrl);
  } else {
    dialog.close();
  }
}

/**
 * @param {HTMLInputElement} input
 * @returns {Promise<boolean>} Whether the results are those of the current value.
 */
async function showSearchResults(input) {
  const { name, value } = input;
  const query = new URLSearchParams({ [name]: value });
  const response = await fetchOrShowError(input, `${contentUrl}?${query}`);
  const html = await response?.text();
  // Responses can arrive out of order, so one for an outdated value is discarded.
  if (html && input.value === value) {
    patchPage(html);
    return true;
  }
  return false;
}

/** @param {HTMLFormElement} form */
async function pickDefaultResult(form) {
  const input = form.querySelector("input");
  // The results on the page can be those of an earlier value.
  if (input && (await showSearchResults(input))) {
    const button = dialog.querySelector("[data-default]");
    if (button instanceof HTMLElement) {
      // A second Enter finds another value, and so picks nothing.
      input.value = "";
      button.click();
    }
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter
 * @param {string} method The HTTP method in lower case, as in the attribute's name.
 */
async function submitApiForm(form, submitter, method) {
  const url = form.dataset[method] ?? "";
  const fields = [...new FormData(form, submitter)];
  const nonEmptyFields = fields.filter(([, value]) => value);
  // Deleting a table closes its socket, which must not reload the page before `data-then` runs.
  const isLeaving = method === "delete" && Boolean(form.dataset.then);
  document.body.toggleAttribute("data-leaving", isLeaving);
  const response = await fetchOrShowError(submitter ?? form, url, {
    method: method.toUpperCase(),
    body: JSON.stringify(Object.fromEntries(nonEmptyFields)),
  });
  /** @type {{id?: number, dialog?: string} | undefined} */
  const body = await response?.json();
  if (!body) {
    document.body.removeAttribute("data-leaving");
    return;
  }
  const eventOptions = { bubbles: true, detail: body };
  form.dispatchEvent(new CustomEvent(REQUEST_SUCCEEDED, eventOptions));

  const nextAction = form.dataset.then?.replace("{id}", String(body.id));
  if (body.dialog) {
    await openDialog(form, body.dialog);
  } else if (!nextAction) {
    await finishAction(form);
  } else if (nextAction === "reload") {
    location.reload();
  } else if (nextAction.startsWith(OPEN_DIALOG_PREFIX)) {
    await openDialog(form, nextAction.slice(OPEN_DIALOG_PREFIX.length));
  } else {
    location.assign(nextAction);
  }
}

addEventListener("keydown", hideError, { capture: true });
addEventListener("pointerdown", hideError, { capture: true });

delegateEvent("click", "[data-open]", HTMLElement, (button) => {
  openDialog(button, button.dataset.open ?? "");
});
delegateEvent(
  "input",
  "dialog [data-searches]",
  HTMLInputElement,
  showSearchResults,
);
delegateEvent("submit", "[data-picks]", HTMLFormElement, (form, event) => {
  event.preventDefault();
  pickDefaultResult(form);
});

for (const method of ["post", "patch", "delete"]) {
  const selector = `[data-${method}]`;
  delegateEvent("submit", selector, HTMLFormElement, (form, event) => {
    event.preventDefault();
    submitApiForm(form, event.submitter, method);
  });
}
