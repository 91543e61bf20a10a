// The library and the encounter builder: previews, and installing packs.
//
// Attributes:
//   data-preview     On a button: the URL of a dialog. Its `.item-preview` is shown in the page's
//                    preview pane if that is visible, and otherwise the dialog is opened.
//   data-install     On a button: the URL that installs a pack.
//   data-installed   On such a button: the URL of the dialog that follows a success.
//   data-installing  On an element that the page has for as long as a pack is being installed.
//   data-opens       On a command form: the URL to navigate to once the command is accepted.
import {
  FORM_ACCEPTED,
  delegateEvent,
  emitEvent,
  findElement,
  listElements,
} from "./dom.js";
import { fetchOrShowError, openDialog } from "./requests.js";

const PROGRESS_POLL_INTERVAL_MS = 500;

/** The URL of the latest preview. Responses can arrive out of order. */
let previewUrl = "";
/** The URLs of the installations that this page is waiting for. */
const pendingInstallations = new Set();

/** @param {HTMLElement} button */
async function showPreview(button) {
  const url = button.dataset.preview ?? "";
  const pane = findElement("#preview-pane", HTMLElement);
  if (!pane?.offsetParent) {
    await openDialog(button, url);
    return;
  }
  previewUrl = url;
  const html = await (await fetchOrShowError(button, url))?.text();
  if (html && url === previewUrl) {
    const dialog = new DOMParser().parseFromString(html, "text/html");
    pane.replaceChildren(...listElements(".item-preview", HTMLElement, dialog));
    pane.scrollTop = 0;
  }
}

/** Makes refresh.js fetch the page again, with the state of each pack. */
function refreshPage() {
  emitEvent(document, FORM_ACCEPTED);
}

/** @param {HTMLElement} button */
async function installPack(button) {
  const { install: url = "", installed: dialogUrl = "" } = button.dataset;
  if (pendingInstallations.has(url)) {
    return;
  }
  pendingInstallations.add(url);
  const request = fetchOrShowError(button, url, { method: "POST" });
  refreshPage();
  const response = await request;
  pendingInstallations.delete(url);
  refreshPage();
  if (response) {
    await openDialog(button, dialogUrl);
  }
}

function pollProgress() {
  if (
    pendingInstallations.size ||
    document.querySelector("[data-installing]")
  ) {
    refreshPage();
  }
}

/** @param {Event} event */
function followAcceptedCommand({ target }) {
  if (target instanceof HTMLFormElement && target.dataset.opens) {
    location.assign(target.dataset.opens);
  }
}

/** Brings the top of the results back into view when another page of them is requested. */
function scrollToResults() {
  document.getElementById("library-search")?.scrollIntoView();
}

delegateEvent("click", "[data-preview]", HTMLElement, showPreview);
delegateEvent("click", "[data-install]", HTMLElement, installPack);
delegateEvent("click", ".paging button", HTMLElement, scrollToResults);
document.addEventListener(FORM_ACCEPTED, followAcceptedCommand);
setInterval(pollProgress, PROGRESS_POLL_INTERVAL_MS);
