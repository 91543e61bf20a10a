// Client-only behaviour of what every page has: buttons, dropdowns, preferences, the live region.
//
// Attributes:
//   data-repeats   On a button: exempts it from the double-tap filter.
//   data-remember  On a container: its fields are saved in `localStorage` under their names.
//   data-announce  In the turn panel: the text for screen readers.
import {
  delegateEvent,
  findElement,
  listElements,
  observePage,
} from "./dom.js";

const DOUBLE_TAP_INTERVAL_MS = 400;
const DOUBLE_TAP_RADIUS_PX = 20;
const PREFERENCE_SELECTOR = "[data-remember] [name]";

let lastTap = { timeStamp: -Infinity, x: 0, y: 0 };

/**
 * Cancels the second click of a double tap. Taps are compared by position and not by target,
 * because the update that follows the first tap can put another control under the finger.
 * @param {MouseEvent} event
 */
function filterDoubleTap(event) {
  const { detail: clickCount, target, timeStamp, x, y } = event;
  // The keyboard and `click()` produce a click count of 0.
  if (!clickCount) {
    return;
  }
  const isDoubleTap =
    timeStamp - lastTap.timeStamp < DOUBLE_TAP_INTERVAL_MS &&
    Math.hypot(x - lastTap.x, y - lastTap.y) < DOUBLE_TAP_RADIUS_PX;
  if (isDoubleTap) {
    event.preventDefault();
    event.stopPropagation();
    // The press has already focused the button; see `releaseButtonFocus`.
    if (document.activeElement instanceof HTMLButtonElement) {
      document.activeElement.blur();
    }
  } else if (
    target instanceof Element &&
    target.closest("button:not([data-repeats])")
  ) {
    lastTap = { timeStamp, x, y };
  }
}

/**
 * Blurs `button` after a pointer click. While focused, it would capture the Space key, which is
 * the shortcut for the next turn.
 * @param {HTMLButtonElement} button
 * @param {MouseEvent} event
 */
function releaseButtonFocus(button, { detail: clickCount }) {
  if (clickCount && !button.closest("dialog")) {
    button.blur();
  }
}

/** @param {MouseEvent} event */
function closeOtherDropdowns({ target }) {
  for (const dropdown of document.querySelectorAll("details.dropdown[open]")) {
    if (target instanceof Node && !dropdown.contains(target)) {
      dropdown.removeAttribute("open");
    }
  }
}

/** @param {HTMLElement} summary */
function focusDropdownInput(summary) {
  // The dropdown opens, and its input becomes focusable, only after the click is dispatched.
  setTimeout(() => summary.parentElement?.querySelector("input")?.focus());
}

/** @param {HTMLElement} field */
function savePreference(field) {
  if (field instanceof HTMLSelectElement) {
    localStorage.setItem(field.name, field.value);
  } else if (field instanceof HTMLInputElement) {
    localStorage.setItem(field.name, field.checked ? "yes" : "");
  }
}

function restorePreferences() {
  for (const field of listElements(PREFERENCE_SELECTOR, HTMLElement)) {
    const value = localStorage.getItem(field.getAttribute("name") ?? "");
    if (value === null) {
      continue;
    }
    if (field instanceof HTMLSelectElement) {
      field.value = value;
    } else if (field instanceof HTMLInputElement) {
      field.checked = Boolean(value);
    }
  }
}

/** Copies the turn panel's announcement to the live region, which screen readers read out. */
function updateLiveRegion() {
  const liveRegion = document.getElementById("announcer");
  const source = findElement("#turn-panel [data-announce]", HTMLElement);
  const text = source?.dataset.announce ?? "";
  // Assigning the same text again would make a screen reader repeat it.
  if (liveRegion && liveRegion.textContent !== text) {
    liveRegion.textContent = text;
  }
}

document.addEventListener("click", filterDoubleTap, { capture: true });
delegateEvent("click", "button", HTMLButtonElement, releaseButtonFocus);

document.body.addEventListener("click", closeOtherDropdowns);
delegateEvent(
  "click",
  "details.dropdown > summary",
  HTMLElement,
  focusDropdownInput,
);

delegateEvent("change", PREFERENCE_SELECTOR, HTMLElement, savePreference);
observePage(restorePreferences);

observePage(updateLiveRegion);
