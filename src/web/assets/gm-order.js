// The turn order on the GM's screen: selecting rows, moving them, and following the current turn.
//
// Attributes:
//   data-drag  On the handle that moves a row, by dragging or with the arrow keys.
//   data-id    On a row: the combatant's reference in a command.
//   data-drop  Set on the row under the pointer during a drag: "before" or "after".
//   data-turn  A value that identifies the current turn.
import { runCommand } from "./commands.js";
import { delegateEvent, findElement, observePage } from "./dom.js";

/**
 * @typedef {object} Destination
 * @property {Element | null | undefined} row The adjacent row. Without one, nothing moves.
 * @property {"before" | "after"} placement
 */

const ROW_SELECTOR = ".order-row";
const SMALL_SCREEN_QUERY = "(width < 44rem), (height < 36rem)";
const PANEL_GAP_PX = 16;
const TIMER_INTERVAL_MS = 500;

let currentTurn = "";
let turnStartMs = Date.now();

function updateSelectionForm() {
  const { length } = document.querySelectorAll("#order .row-select :checked");
  document
    .getElementById("selection-form")
    ?.toggleAttribute("hidden", length === 0);
  document
    .getElementById("selection-count")
    ?.replaceChildren(`${length} selected`);
}

/**
 * @param {HTMLElement} handle
 * @param {Destination} destination
 */
function moveRow(handle, { row, placement }) {
  const movedId = handle.closest(ROW_SELECTOR)?.getAttribute("data-id");
  const otherId = row?.getAttribute("data-id");
  if (otherId && otherId !== movedId) {
    runCommand(handle, `move ${movedId} ${placement} ${otherId}`);
  }
}

/**
 * @param {HTMLElement} handle
 * @param {KeyboardEvent} event
 */
function handleArrowKey(handle, event) {
  const row = handle.closest(ROW_SELECTOR);
  if (event.key === "ArrowUp") {
    event.preventDefault();
    moveRow(handle, { row: row?.previousElementSibling, placement: "before" });
  } else if (event.key === "ArrowDown") {
    event.preventDefault();
    moveRow(handle, { row: row?.nextElementSibling, placement: "after" });
  }
}

/**
 * Tracks a drag with pointer events, because the drag and drop API does not support touch.
 * @param {HTMLElement} handle
 * @param {PointerEvent} event
 */
function startDrag(handle, { pointerId }) {
  handle.setPointerCapture(pointerId);
  handle.onpointermove = (event) => {
    clearDropMarker();
    const { row, placement } = findDestination(handle, event);
    row?.setAttribute("data-drop", placement);
  };
  handle.onpointerup = (event) => {
    endDrag(handle);
    moveRow(handle, findDestination(handle, event));
  };
  handle.onpointercancel = () => endDrag(handle);
}

/** @param {HTMLElement} handle */
function endDrag(handle) {
  clearDropMarker();
  handle.onpointermove = null;
  handle.onpointerup = null;
  handle.onpointercancel = null;
  handle.blur();
}

function clearDropMarker() {
  document.querySelector("[data-drop]")?.removeAttribute("data-drop");
}

/**
 * Returns the position under the pointer. The row of `handle` itself is not a destination.
 * @param {HTMLElement} handle
 * @param {PointerEvent} event
 * @returns {Destination}
 */
function findDestination(handle, { x, y }) {
  const row = document.elementFromPoint(x, y)?.closest(ROW_SELECTOR);
  const rect = row?.getBoundingClientRect();
  return {
    row: row?.contains(handle) ? null : row,
    placement: rect && y > rect.top + rect.height / 2 ? "after" : "before",
  };
}

function detectTurnChange() {
  const turn = findElement("[data-turn]", HTMLElement)?.dataset.turn ?? "";
  if (turn !== currentTurn) {
    currentTurn = turn;
    turnStartMs = Date.now();
    requestAnimationFrame(scrollToActiveRow);
  }
  renderTimer();
}

function scrollToActiveRow() {
  // On a small screen these do not stay in view, and they matter more than the row.
  const details = document.querySelector("#checks, #active-details");
  if (details && matchMedia(SMALL_SCREEN_QUERY).matches) {
    return;
  }
  // The sticky panel's height depends on what the turn brings.
  const panelHeight = document.getElementById("turn-panel")?.offsetHeight ?? 0;
  document.documentElement.style.scrollPaddingTop = `${panelHeight + PANEL_GAP_PX}px`;
  document
    .querySelector(".order-row.is-active")
    ?.scrollIntoView({ block: "nearest" });
}

function renderTimer() {
  const limitSeconds = Number(localStorage.getItem("timer"));
  const elapsedSeconds = Math.floor((Date.now() - turnStartMs) / 1000);
  const remainingSeconds = limitSeconds - elapsedSeconds;
  const isRunning = limitSeconds && currentTurn;
  const timer = document.getElementById("timer");
  timer?.replaceChildren(isRunning ? formatCountdown(remainingSeconds) : "");
  timer?.classList.toggle("is-expired", remainingSeconds < 0);
}

/**
 * Formats 65 as "1:05", and -5 as "0:05 over".
 * @param {number} remainingSeconds
 * @returns {string}
 */
function formatCountdown(remainingSeconds) {
  const totalSeconds = Math.abs(remainingSeconds);
  const minutes = Math.floor(totalSeconds / 60);
  const seconds = String(totalSeconds % 60).padStart(2, "0");
  return `${minutes}:${seconds}${remainingSeconds < 0 ? " over" : ""}`;
}

delegateEvent("change", "[name=picked]", Element, updateSelectionForm);
// The reset event fires before the checkboxes are cleared.
delegateEvent("reset", "#selection-form", Element, () => {
  setTimeout(updateSelectionForm);
});
observePage(updateSelectionForm);

delegateEvent("keydown", "[data-drag]", HTMLElement, handleArrowKey);
delegateEvent("pointerdown", "[data-drag]", HTMLElement, startDrag);

observePage(detectTurnChange);
setInterval(renderTimer, TIMER_INTERVAL_MS);
