// Fits the turn order to the TV, in the number of columns that allows the largest font.
import { observePage } from "./dom.js";

const MAX_COLUMN_COUNT = 6;
/** A shorter list is laid out as if it had this many rows, which limits the font size. */
const MIN_ROW_COUNT = 4;
const ROW_HEIGHT_EM = 2.8;
const ROW_WIDTH_EM = 19;
const SHRINK_FACTOR = 0.93;
const MAX_SHRINK_COUNT = 12;

/**
 * @param {HTMLElement} list
 * @param {number} columnCount
 * @returns {{rowsPerColumn: number, fontSizePx: number}}
 */
function calculateLayout(list, columnCount) {
  const rowCount = Math.max(list.children.length, MIN_ROW_COUNT);
  const rowsPerColumn = Math.ceil(rowCount / columnCount);
  const fontSizePx = Math.min(
    list.clientHeight / rowsPerColumn / ROW_HEIGHT_EM,
    list.clientWidth / columnCount / ROW_WIDTH_EM,
  );
  return { rowsPerColumn, fontSizePx };
}

/**
 * Sets the largest font size up to `maxFontSizePx` at which `list` does not overflow. Long names
 * and many conditions make a row taller than `ROW_HEIGHT_EM`.
 * @param {HTMLElement} list
 * @param {number} maxFontSizePx
 */
function fitFontSize(list, maxFontSizePx) {
  for (let shrinkCount = 0; shrinkCount <= MAX_SHRINK_COUNT; shrinkCount++) {
    list.style.fontSize = `${maxFontSizePx * SHRINK_FACTOR ** shrinkCount}px`;
    if (list.scrollHeight <= list.clientHeight) {
      return;
    }
  }
}

function updateLayout() {
  const list = document.getElementById("order");
  if (!list) {
    return;
  }
  let bestLayout = calculateLayout(list, 1);
  for (let columnCount = 2; columnCount <= MAX_COLUMN_COUNT; columnCount++) {
    const layout = calculateLayout(list, columnCount);
    if (layout.fontSizePx > bestLayout.fontSizePx) {
      bestLayout = layout;
    }
  }
  list.style.setProperty("--row-count", String(bestLayout.rowsPerColumn));
  fitFontSize(list, bestLayout.fontSizePx);
}

observePage(updateLayout);
addEventListener("resize", updateLayout);
