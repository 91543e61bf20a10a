// Buttons and forms that send a command line.
//
// Attributes of a button or form:
//   data-line         The command. In a form it is a template: see command-line.js.
//   data-to           The URL to post the command to, on a page that has no socket.
//   data-when-filled  The form submits itself as soon as it is valid.
// Attributes of a field:
//   data-kept         The choice is not reset after a command.
import {
  buildCommandLine,
  findFormError,
  getDefaultIndex,
  isEdited,
  listFields,
} from "./command-line.js";
import {
  FORM_ACCEPTED,
  FORM_SENT,
  PAGE_UPDATED,
  TEXT_INPUT_SELECTOR,
  delegateEvent,
  emitEvent,
  findElement,
  listElements,
} from "./dom.js";
import { fetchOrShowError, finishAction, showError } from "./requests.js";
import { sendCommand } from "./socket.js";

/**
 * Sends the command `line`, and shows any error beside `control`. An empty `line` succeeds
 * without being sent over the socket.
 * @param {Element} control
 * @param {string} line
 * @returns {Promise<boolean>} Whether the command succeeded.
 */
export async function runCommand(control, line) {
  const url = control.closest("[data-to]")?.getAttribute("data-to");
  if (url) {
    const options = { method: "POST", body: JSON.stringify({ line }) };
    return Boolean(await fetchOrShowError(control, url, options));
  }

  const error = line ? await sendCommand(line) : undefined;
  if (!error) {
    await finishAction(control);
    return true;
  }
  // A stale button needs no message: another client acted first, and the page shows the result.
  const isStaleButton =
    error.code === "stale" && control instanceof HTMLButtonElement;
  if (!isStaleButton) {
    showError(control, error.message);
  }
  return false;
}

/**
 * Sends the command of `form`. Its text inputs are cleared immediately, so that the user can type
 * the next command, and restored if this one fails.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter
 */
async function submitCommandForm(form, submitter) {
  const error = findFormError(form);
  if (error) {
    error.element.closest("details")?.toggleAttribute("open", true);
    error.element.scrollIntoView({ block: "nearest" });
    error.element.focus();
    showError(error.element, error.message);
    return;
  }
  const line = buildCommandLine(form, submitter);
  const submittedValues = clearTextInputs(form);
  const control = submitter?.matches("[data-stay]") ? submitter : form;
  emitEvent(form, FORM_SENT);
  if (await runCommand(control, line)) {
    resetFields(form);
    emitEvent(document, PAGE_UPDATED);
    emitEvent(form, FORM_ACCEPTED);
  } else {
    restoreTextInputs(submittedValues);
  }
}

/**
 * Resets the text inputs of `form`, unless it has `data-changes`.
 * @param {HTMLFormElement} form
 * @returns {Map<HTMLInputElement, string>} The previous value of each input that was reset.
 */
function clearTextInputs(form) {
  /** @type {Map<HTMLInputElement, string>} */
  const submittedValues = new Map();
  if ("changes" in form.dataset) {
    return submittedValues;
  }
  const inputs = listElements(TEXT_INPUT_SELECTOR, HTMLInputElement, form);
  for (const input of inputs) {
    submittedValues.set(input, input.value);
    input.value = input.defaultValue;
  }
  return submittedValues;
}

/**
 * Undoes `clearTextInputs`, without overwriting or interrupting anything typed since.
 * @param {Map<HTMLInputElement, string>} submittedValues
 */
function restoreTextInputs(submittedValues) {
  const inputs = [...submittedValues.keys()];
  if (inputs.some(isEdited)) {
    return;
  }
  for (const [input, value] of submittedValues) {
    input.value = value;
  }
  const focusedInput = findElement("input:focus", HTMLInputElement);
  if (!focusedInput || !isEdited(focusedInput)) {
    (inputs.find(isEdited) ?? inputs[0])?.focus();
  }
}

/**
 * Resets the fields that `clearTextInputs` has left, so that the next command does not repeat them.
 * @param {HTMLFormElement} form
 */
function resetFields(form) {
  if ("changes" in form.dataset) {
    form.reset();
  }
  for (const field of listFields(form)) {
    if ("kept" in field.dataset) {
      continue;
    }
    if (field instanceof HTMLInputElement) {
      field.checked = field.defaultChecked;
    } else {
      field.selectedIndex = getDefaultIndex(field);
    }
  }
}

delegateEvent("submit", "[data-line]", HTMLFormElement, (form, event) => {
  event.preventDefault();
  submitCommandForm(form, event.submitter);
});
delegateEvent("click", "button[data-line]", HTMLButtonElement, (button) => {
  // A submit button is handled with its form.
  if (!button.form || button.type === "button") {
    runCommand(button, button.dataset.line ?? "");
  }
});
delegateEvent("change", "[data-when-filled]", HTMLFormElement, (form) => {
  if (form.checkValidity()) {
    form.requestSubmit();
  }
});
