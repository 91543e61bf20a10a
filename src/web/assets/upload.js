// Forms that upload chosen or dropped files, or else their field "text". Each is posted as a dry
// run, whose result is previewed in the dialog, and again when the user saves it.
//
// Attributes of the form:
//   data-upload   The URL to post to. The other fields become query parameters.
//   data-shown    The page shows a preview already, so the dry run is skipped.
//   data-empties  On its field "text": the field is emptied once its content is saved.
// In the dialog:
//   data-saves    On a button that saves. Its name and value become a query parameter.
import {
  FORM_ACCEPTED,
  buildFormQuery,
  delegateEvent,
  emitEvent,
  findElement,
} from "./dom.js";
import { patchPage } from "./patch.js";
import { waitForRefresh } from "./refresh.js";
import { showError } from "./requests.js";
import { renderBatchPanel } from "./upload-batch.js";
import { CHOICE_SELECTOR, UploadChoices } from "./upload-choices.js";

/**
 * @typedef {object} Upload
 * @property {HTMLFormElement} form
 * @property {File | string} body
 * @property {URLSearchParams} query
 * @property {UploadChoices} choices
 */

const SAVE_BUTTON_SELECTOR = "dialog [data-saves]";
/** The pause in typing after which the preview is updated. */
const TYPING_DEBOUNCE_MS = 300;

const dialog = /** @type {HTMLDialogElement} */ (
  document.getElementById("dialog")
);

/**
 * The uploads that are not yet saved or skipped. The dialog shows the first.
 * @type {Upload[]}
 */
let pendingUploads = [];
/**
 * What became of each earlier file of the batch.
 * @type {string[]}
 */
let outcomes = [];
/** Serialises the requests, so that an outdated preview never replaces a later dialog. */
let requestQueue = Promise.resolve();
let debounceTimer = 0;
let isPreviewQueued = false;

/**
 * Runs `task` after the earlier ones, unless `upload` is no longer the current one by then.
 * @param {Upload | undefined} upload
 * @param {(upload: Upload) => Promise<void>} task
 */
function queueTask(upload, task) {
  requestQueue = requestQueue.then(async () => {
    if (upload && upload === pendingUploads[0]) {
      document.body.ariaBusy = "true";
      await task(upload).finally(() => (document.body.ariaBusy = null));
    }
  });
}

/**
 * @param {Upload} upload
 * @param {Record<string, string>} parameters
 * @returns {Promise<{html?: string, error: string}>} The dialog's content, or else the error.
 */
async function postUpload({ form, body, query, choices }, parameters) {
  const pairs = [...query, ...choices.listParameters()];
  const search = new URLSearchParams([...pairs, ...Object.entries(parameters)]);
  const error = "the server does not answer";
  try {
    const url = `${form.dataset.upload}?${search}`;
    const response = await fetch(url, { method: "POST", body });
    return response.ok
      ? { html: await response.text(), error: "" }
      : { error: (await response.json()).error.message };
  } catch {
    return { error };
  }
}

/** @param {string} [html] The new content. Without it, only the batch panel is updated. */
function showDialog(html) {
  if (html) {
    dialog.innerHTML = html;
  }
  const bodies = pendingUploads.map(({ body }) => body);
  const fileNames = bodies.flatMap((body) =>
    body instanceof File ? [body.name] : [],
  );
  renderBatchPanel(dialog, outcomes, fileNames);
  if (!dialog.open) {
    dialog.showModal();
  }
  findElement("[autofocus]", HTMLElement, dialog)?.focus();
}

/**
 * Takes the current upload off the list, and records its `outcome` if it is one of several files.
 * @param {string} outcome
 */
function finishUpload(outcome) {
  const body = pendingUploads.shift()?.body;
  if (body instanceof File && pendingUploads.length + outcomes.length > 0) {
    outcomes.push(`${body.name}: ${outcome}`);
  }
}

/** Shows the preview of the first pending upload that the server accepts. */
async function previewNextUpload() {
  for (let upload; (upload = pendingUploads[0]);) {
    const { html, error } = await postUpload(upload, { dry_run: "true" });
    if (upload !== pendingUploads[0]) {
      return;
    }
    if (html) {
      showDialog(html);
      return;
    }
    finishUpload(error);
    if (dialog.open) {
      showDialog();
    } else {
      showError(upload.form, error);
    }
  }
}

/** @param {Upload} upload */
async function updatePreview(upload) {
  const { html, error } = await postUpload(upload, { dry_run: "true" });
  // A queued update means that the choices have changed again.
  if (upload !== pendingUploads[0] || isPreviewQueued) {
    return;
  }
  if (html) {
    patchPage(html);
    upload.choices.resetFields(dialog);
  } else {
    showError(document.activeElement ?? dialog, error);
  }
}

/**
 * @param {Upload} upload
 * @param {Record<string, string>} parameters
 * @returns {Promise<boolean>} Whether it was saved. The server may ask a question first.
 */
async function saveUpload(upload, parameters) {
  const { form, body } = upload;
  const { html, error } = await postUpload(upload, parameters);
  if (!html) {
    const button = findElement(SAVE_BUTTON_SELECTOR, HTMLElement);
    showError(dialog.open ? (button ?? dialog) : form, error);
    return false;
  }
  dialog.innerHTML = html;
  const status = findElement("[role=status]", HTMLElement, dialog);
  if (status && upload === pendingUploads[0]) {
    finishUpload(status.textContent ?? "");
  }
  showDialog();
  if (status) {
    const field = findElement("[data-empties]", HTMLTextAreaElement, form);
    if (field && typeof body === "string") {
      field.value = "";
    }
    emitEvent(form, FORM_ACCEPTED);
  }
  return Boolean(status);
}

/** Saves every pending upload, and stops at the first that needs the user. */
async function saveAllUploads() {
  const firstUpload = pendingUploads[0];
  for (let upload; (upload = pendingUploads[0]);) {
    if (!(await saveUpload(upload, {}))) {
      return upload === firstUpload ? undefined : previewNextUpload();
    }
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {File[]} files If there are none, the field "text" is uploaded.
 */
function startUploads(form, files) {
  const formQuery = buildFormQuery(form);
  const bodies = files.length > 0 ? files : [formQuery.get("text") ?? ""];
  formQuery.delete("text");
  outcomes = [];
  pendingUploads = bodies.map((body) => {
    const query = new URLSearchParams(formQuery);
    if (body instanceof File) {
      query.set("source", body.name);
    }
    return { form, body, query, choices: new UploadChoices() };
  });
  const isShown = "shown" in form.dataset;
  queueTask(pendingUploads[0], isShown ? saveAllUploads : previewNextUpload);
}

/** @param {HTMLButtonElement} button */
function handleSaveClick({ name, value }) {
  queueTask(pendingUploads[0], async (upload) => {
    if (await saveUpload(upload, name ? { [name]: value } : {})) {
      await previewNextUpload();
    }
  });
}

async function skipUpload() {
  finishUpload("skipped.");
  for (const element of dialog.querySelectorAll("header ~ *")) {
    element.remove();
  }
  showDialog();
  await previewNextUpload();
}

/** @param {HTMLElement} field */
function handleChoiceInput(field) {
  const upload = pendingUploads[0];
  upload?.choices.recordField(field);
  const queuePreview = () => {
    if (!isPreviewQueued) {
      isPreviewQueued = true;
      requestQueue = requestQueue.then(() => void (isPreviewQueued = false));
      queueTask(upload, updatePreview);
    }
  };
  clearTimeout(debounceTimer);
  const delay = field instanceof HTMLInputElement ? TYPING_DEBOUNCE_MS : 0;
  debounceTimer = setTimeout(queuePreview, delay);
}

/** @param {HTMLInputElement} input */
function uploadChosenFiles(input) {
  if (input.form && input.files?.length) {
    startUploads(input.form, [...input.files]);
  }
  // Otherwise choosing the same file again would not fire a change event.
  input.value = "";
}

/**
 * Accepts files anywhere on the page. Their content is available only in the drop event.
 * @param {DragEvent} event
 */
function handleFileDrag(event) {
  if (!event.dataTransfer?.types.includes("Files")) {
    return;
  }
  event.preventDefault();
  const form = findElement("[data-upload]:has([type=file])", HTMLFormElement);
  const files = [...event.dataTransfer.files];
  if (form && files.length > 0) {
    startUploads(form, files);
  }
}

delegateEvent("submit", "[data-upload]", HTMLFormElement, (form, event) => {
  event.preventDefault();
  // The form's hidden fields may be waiting for the response to the last edit.
  waitForRefresh().then(() => startUploads(form, []));
});
delegateEvent(
  "change",
  "[data-upload] [type=file]",
  HTMLInputElement,
  uploadChosenFiles,
);
delegateEvent(
  "click",
  SAVE_BUTTON_SELECTOR,
  HTMLButtonElement,
  handleSaveClick,
);
delegateEvent("click", "#skip-upload", HTMLElement, () => {
  queueTask(pendingUploads[0], skipUpload);
});
delegateEvent("click", "#save-all-uploads", HTMLElement, () => {
  queueTask(pendingUploads[0], saveAllUploads);
});
delegateEvent("input", CHOICE_SELECTOR, HTMLElement, handleChoiceInput);
// "close" is fired later, by when the next upload may have started.
dialog.addEventListener("cancel", () => (pendingUploads = []));
dialog.addEventListener("submit", () => (pendingUploads = []));
document.addEventListener("dragover", handleFileDrag);
document.addEventListener("drop", handleFileDrag);
