// The GM's ways back: undoing a deletion, restoring a backup, and notices about saved data.
//
// Attributes:
//   data-deleted    On a form that deletes: the text of the undo bar that follows a success.
//   data-undo-then  On such a form: the `data-then` of the undo.
//   data-restore    On a form: the URL to post to, after which the server restarts.
//   data-notices    On an element: the URL of its HTML, which is polled.
import {
  FORM_SENT,
  REQUEST_SUCCEEDED,
  delegateEvent,
  findElement,
  listElements,
  observePage,
} from "./dom.js";
import { patchPage } from "./patch.js";
import { fetchOrShowError } from "./requests.js";

/** @typedef {{message: string, url: string, followUp: string}} UndoOffer */

const STORAGE_KEY = "undo";
const NOTICE_POLL_INTERVAL_MS = 60_000;
const RESTART_POLL_INTERVAL_MS = 300;
const TIME_FORMAT = new Intl.DateTimeFormat(undefined, {
  dateStyle: "medium",
  timeStyle: "short",
});

const undoBar = findElement("#undo-bar", HTMLFormElement);

/** @param {UndoOffer} offer */
function showUndoBar({ message, url, followUp }) {
  if (!undoBar) {
    return;
  }
  undoBar.dataset.post = url;
  undoBar.dataset.then = followUp;
  undoBar.querySelector("p")?.replaceChildren(message);
  undoBar.hidden = false;
  attachUndoBar();
  undoBar.querySelector("button")?.focus({ preventScroll: true });
}

function hideUndoBar() {
  undoBar?.toggleAttribute("hidden", true);
}

/** Keeps the bar inside the dialog while that is open, because everything outside it is inert. */
function attachUndoBar() {
  const container = document.querySelector("dialog[open]") ?? document.body;
  if (undoBar && undoBar.parentElement !== container) {
    container.append(undoBar);
  }
}

/** @param {Event} event */
function updateUndoOffer(event) {
  const form = event.target;
  if (!(form instanceof HTMLFormElement && event instanceof CustomEvent)) {
    return;
  }
  const { deleted, undoThen, then } = form.dataset;
  if (!deleted) {
    hideUndoBar();
    return;
  }
  const offer = {
    message: deleted,
    url: event.detail.undo,
    followUp: undoThen ?? "reload",
  };
  if (then) {
    // The page is about to be replaced, so the next one shows the offer.
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(offer));
  } else {
    showUndoBar(offer);
  }
}

function showStoredOffer() {
  const json = sessionStorage.getItem(STORAGE_KEY);
  if (json) {
    sessionStorage.removeItem(STORAGE_KEY);
    showUndoBar(JSON.parse(json));
  }
}

/** Replaces the server's text, which is in the server's time zone. */
function localizeTimes() {
  for (const time of listElements("time[datetime]", HTMLTimeElement)) {
    time.textContent = TIME_FORMAT.format(new Date(time.dateTime));
  }
}

/** @param {string} url */
async function refreshNotices(url) {
  const response = await fetch(url).catch(() => null);
  if (response?.ok) {
    patchPage(await response.text());
  }
}

/** @param {HTMLFormElement} form */
async function restoreBackup(form) {
  const button = findElement("button", HTMLButtonElement, form);
  const url = form.dataset.restore ?? "";
  if (!button || !(await fetchOrShowError(button, url, { method: "POST" }))) {
    return;
  }
  button.disabled = true;
  button.textContent = "Restoring…";
  while (await isRestoring()) {
    await new Promise((resolve) => {
      setTimeout(resolve, RESTART_POLL_INTERVAL_MS);
    });
  }
  location.assign(form.dataset.then ?? "/");
}

/** @returns {Promise<boolean>} */
async function isRestoring() {
  try {
    const response = await fetch("/api/backups");
    return Boolean((await response.json()).restoring);
  } catch {
    // The server does not listen while it replaces the database.
    return true;
  }
}

document.addEventListener(REQUEST_SUCCEEDED, updateUndoOffer);
document.addEventListener("close", attachUndoBar, { capture: true });
delegateEvent("click", "#undo-bar [type=button]", HTMLElement, hideUndoBar);
// The bar must not cover the order once play goes on.
document.addEventListener(FORM_SENT, hideUndoBar);
delegateEvent("click", "button[data-line]", HTMLElement, hideUndoBar);
observePage(attachUndoBar);
showStoredOffer();

observePage(localizeTimes);

delegateEvent("submit", "[data-restore]", HTMLFormElement, (form, event) => {
  event.preventDefault();
  restoreBackup(form);
});

const noticesUrl = findElement("[data-notices]", HTMLElement)?.dataset.notices;
if (noticesUrl) {
  refreshNotices(noticesUrl);
  setInterval(refreshNotices, NOTICE_POLL_INTERVAL_MS, noticesUrl);
}
