// Keyboard use of the GM's screen: shortcuts, moving the focus to the next input to fill, and
// completion in the command bar.
//
// Attributes:
//   data-key       On a control: the key that activates it.
//   data-digits    On a numeric input: the letters that it accepts too. While the input is empty,
//                  every other key still works as a shortcut.
//   data-shift     On a submit button: Shift+Enter submits the form with this button.
//   data-complete  On the command bar: the URL of the completion endpoint.
import {
  FORM_SENT,
  TEXT_INPUT_SELECTOR,
  delegateEvent,
  findElement,
  listElements,
  observePage,
} from "./dom.js";

/** @type {Record<string, number>} */
const ROW_OFFSETS_BY_KEY = { j: 1, k: -1 };
const ROLL_ENTRY_SELECTOR = ".roll-entry, .check-entry";
const COMMAND_INPUT_SELECTOR = "[data-complete] input";

let hadPendingRolls = false;

/** @param {KeyboardEvent} event */
function handleShortcut(event) {
  const { target } = event;
  if (!(target instanceof HTMLElement)) {
    return;
  }
  if (event.key === "Escape" && !target.closest("dialog")) {
    target.blur();
  }
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  if (hasModifier || isDialogOpen() || isKeyConsumed(target, event.key)) {
    return;
  }

  const key = event.key.toLowerCase();
  const control =
    findElement(`[data-key="${CSS.escape(key)}"]`, HTMLElement) ??
    findAdjacentDamageInput(target, key);
  if (!control) {
    return;
  }
  event.preventDefault();
  if (control.matches("input, select")) {
    control.focus();
  } else if (!event.repeat) {
    control.click();
  }
}

/** @returns {boolean} */
function isDialogOpen() {
  return Boolean(document.querySelector("dialog[open]"));
}

/**
 * Returns whether the focused element `target` has its own use for `key`.
 * @param {HTMLElement} target
 * @param {string} key
 * @returns {boolean}
 */
function isKeyConsumed(target, key) {
  // The focus leaves a closed dialog only at the next frame.
  if (target.closest("dialog:not([open])")) {
    return false;
  }
  if (key === " " && target.matches("button, summary, [type]")) {
    return true;
  }
  if (target instanceof HTMLInputElement && !target.value) {
    const acceptedLetters = target.dataset.digits;
    if (acceptedLetters !== undefined) {
      return acceptedLetters.includes(key.toLowerCase());
    }
  }
  return target.matches(`${TEXT_INPUT_SELECTOR}, select, textarea`);
}

/**
 * Returns the damage input that `key` moves to: the neighbour of `target`, or the first one if
 * `target` is not a damage input.
 * @param {HTMLElement} target
 * @param {string} key
 * @returns {HTMLElement | undefined}
 */
function findAdjacentDamageInput(target, key) {
  const offset = ROW_OFFSETS_BY_KEY[key];
  if (!offset) {
    return undefined;
  }
  const inputs = listElements(".damage-form input", HTMLElement);
  const index = inputs.indexOf(target);
  return inputs[index < 0 ? 0 : index + offset];
}

/**
 * Submits the form of `input` on Shift+Enter, or on Tab after a roll has been typed.
 * @param {HTMLInputElement} input
 * @param {KeyboardEvent} event
 */
function handleSubmitKey(input, event) {
  const { key, shiftKey } = event;
  const { form } = input;
  const shiftButton = form && findElement("[data-shift]", HTMLElement, form);
  const hasTypedRoll = input.value && input.closest(ROLL_ENTRY_SELECTOR);
  if (key === "Enter" && shiftKey && shiftButton) {
    event.preventDefault();
    form.requestSubmit(shiftButton);
  } else if (key === "Tab" && !shiftKey && hasTypedRoll) {
    event.preventDefault();
    form?.requestSubmit();
  }
}

/**
 * Focuses the next pending roll after a roll is sent, and the name after a combatant is added.
 * @param {Event} event
 */
function focusNextInput({ target }) {
  if (!(target instanceof Element)) {
    return;
  }
  // After a tap on a button, focusing an input would open the on-screen keyboard.
  const isTyping = target.querySelector("input:focus");
  const entry = isTyping && target.closest(ROLL_ENTRY_SELECTOR);
  const container =
    entry?.nextElementSibling ?? target.closest("#add-combatant");
  if (container) {
    findElement(TEXT_INPUT_SELECTOR, HTMLElement, container)?.focus();
  }
}

/** Focuses the first pending roll when rolling begins, unless that would interrupt the GM. */
function focusFirstPendingRoll() {
  const rollInput = findElement("#pending-rolls input", HTMLElement);
  const isEditing =
    findElement("input:focus", HTMLInputElement)?.value ||
    document.querySelector("#add-combatant :focus") ||
    isDialogOpen();
  if (!hadPendingRolls && !isEditing) {
    rollInput?.focus();
  }
  hadPendingRolls = Boolean(rollInput);
}

/** @param {HTMLInputElement} input */
async function updateCompletions(input) {
  const line = input.value;
  const url = `${input.form?.dataset.complete}?line=${encodeURIComponent(line)}`;
  const response = await fetch(url).catch(() => null);
  // Responses can arrive out of order, so one for an outdated line is discarded.
  if (!response?.ok || input.value !== line) {
    return;
  }
  /** @type {{start: number, words: string[]}} */
  const { start, words } = await response.json();
  // `start` is an offset in UTF-8 bytes.
  const prefixBytes = new TextEncoder().encode(line).slice(0, start);
  const prefix = new TextDecoder().decode(prefixBytes);
  // A datalist option replaces the input's whole value, so each one is a whole line.
  const options = words.map((word) => new Option("", prefix + word));
  input.list?.replaceChildren(...options);
}

/**
 * Accepts the first completion on Tab. Without a partial token, Tab moves the focus as usual.
 * @param {HTMLInputElement} input
 * @param {KeyboardEvent} event
 */
function acceptCompletion(input, event) {
  const completion = input.list?.options[0]?.value;
  const hasPartialToken = input.value && !input.value.endsWith(" ");
  if (event.key === "Tab" && !event.shiftKey && hasPartialToken && completion) {
    event.preventDefault();
    input.value = completion.endsWith("=") ? completion : `${completion} `;
    updateCompletions(input);
  }
}

document.addEventListener("keydown", handleShortcut);
delegateEvent("keydown", "input", HTMLInputElement, handleSubmitKey);

document.addEventListener(FORM_SENT, focusNextInput);
delegateEvent(
  "click",
  "#add-combatant .segmented-control input",
  HTMLElement,
  (_radio, event) => {
    // Arrow keys also click a radio button, with a click count of 0, and must keep the focus there.
    if (event.detail) {
      findElement("#add-combatant [name=name]", HTMLElement)?.focus();
    }
  },
);
observePage(focusFirstPendingRoll);

delegateEvent(
  "input",
  COMMAND_INPUT_SELECTOR,
  HTMLInputElement,
  updateCompletions,
);
delegateEvent(
  "keydown",
  COMMAND_INPUT_SELECTOR,
  HTMLInputElement,
  acceptCompletion,
);
