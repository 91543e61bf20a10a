// Updates the page to match new HTML. Existing nodes are reused, which preserves the focus,
// unsubmitted input, open menus and scroll positions.
import { PAGE_UPDATED, emitEvent } from "./dom.js";

/** Longer lists are reordered without animation, because measuring every row is too slow. */
const MAX_ANIMATED_ROWS = 60;
const ROW_ANIMATION = { duration: 250, easing: "ease-out" };

/**
 * Patches each top-level element of `html` into the page's element with the same id.
 * An element whose id is not on the page is dropped, unless `rowIds` lists it.
 * @param {string} html
 * @param {string[]} [rowIds] The ids of all rows of the turn order, if that list has changed.
 */
export function patchPage(html, rowIds) {
  const focusedElement = document.activeElement;
  const template = document.createElement("template");
  template.innerHTML = html;

  /** @type {Map<string, Element>} */
  const newElements = new Map();
  for (const source of [...template.content.children]) {
    const target = document.getElementById(getId(source));
    if (target) {
      patchNode(target, source);
    } else {
      newElements.set(getId(source), source);
    }
  }

  const list = document.getElementById("order");
  if (list && rowIds) {
    const rows = rowIds.flatMap(
      (id) => document.getElementById(id) ?? newElements.get(id) ?? [],
    );
    reorderRows(list, rows);
  }

  // An element loses the focus when it is moved within the DOM.
  const hasLostFocus = focusedElement !== document.activeElement;
  if (hasLostFocus && focusedElement instanceof HTMLElement) {
    focusedElement.focus({ preventScroll: true });
  }
  emitEvent(document, PAGE_UPDATED);
}

/**
 * Reads the attribute, because a form's `id` property is shadowed by a field named "id".
 * @param {Element} element
 * @returns {string}
 */
function getId(element) {
  return element.getAttribute("id") ?? "";
}

/**
 * Makes `target` equal to `source`. User input survives, because the `value` and `checked`
 * properties of an edited field no longer follow its attributes.
 * @param {Node} target
 * @param {Node} source
 */
function patchNode(target, source) {
  if (target instanceof Element && source instanceof Element) {
    patchAttributes(target, source);
    patchChildren(target, source);
  } else if (target.nodeValue !== source.nodeValue) {
    target.nodeValue = source.nodeValue;
  }
}

/**
 * @param {Element} target
 * @param {Element} source
 */
function patchAttributes(target, source) {
  for (const { name } of [...target.attributes]) {
    // `open` is client state: the server does not know which menus the user has opened.
    if (name !== "open" && !source.hasAttribute(name)) {
      target.removeAttribute(name);
    }
  }
  for (const { name, value } of source.attributes) {
    if (target.getAttribute(name) !== value) {
      target.setAttribute(name, value);
    }
  }
}

/**
 * Pairs the children of `target` and `source` by key, in document order, and patches each pair.
 * @param {Element} target
 * @param {Element} source
 */
function patchChildren(target, source) {
  // Each stack is in reverse document order, so that `pop` returns the first unmatched child.
  /** @type {Map<string, Node[]>} */
  const stacksByKey = new Map();
  for (const child of [...target.childNodes].reverse()) {
    const key = getMatchKey(child);
    const stack = stacksByKey.get(key) ?? [];
    stack.push(child);
    stacksByKey.set(key, stack);
  }

  /** @type {Node[]} */
  const children = [];
  for (const child of [...source.childNodes]) {
    const match = stacksByKey.get(getMatchKey(child))?.pop();
    if (match?.nodeName === child.nodeName) {
      patchNode(match, child);
      children.push(match);
    } else {
      children.push(child);
    }
  }
  setChildren(target, children);
}

/**
 * Returns the id of `node` or, if it has none, its node name and first class.
 * @param {Node} node
 * @returns {string}
 */
function getMatchKey(node) {
  if (node instanceof Element) {
    return getId(node) || node.nodeName + node.classList[0];
  }
  return node.nodeName;
}

/**
 * Like `parent.replaceChildren`, but does not detach a child that is already in position.
 * @param {Element} parent
 * @param {Node[]} children
 */
function setChildren(parent, children) {
  const retainedChildren = new Set(children);
  for (const child of [...parent.childNodes]) {
    if (!retainedChildren.has(child)) {
      child.remove();
    }
  }
  let nextChild = parent.firstChild;
  for (const child of children) {
    if (child === nextChild) {
      nextChild = nextChild.nextSibling;
    } else {
      parent.insertBefore(child, nextChild);
    }
  }
}

/**
 * Sets the children of `list` to `rows`, and animates each moved row from its old position.
 * @param {Element} list
 * @param {Element[]} rows
 */
function reorderRows(list, rows) {
  const isAnimated =
    rows.length <= MAX_ANIMATED_ROWS &&
    !matchMedia("(prefers-reduced-motion)").matches;
  const animatedRows = isAnimated ? [...list.children] : [];
  const oldRects = new Map(
    animatedRows.map((row) => [row, row.getBoundingClientRect()]),
  );
  setChildren(list, rows);
  for (const [row, oldRect] of oldRects) {
    const { x, y } = row.getBoundingClientRect();
    if (y !== oldRect.y) {
      const start = `translate(${oldRect.x - x}px, ${oldRect.y - y}px)`;
      row.animate({ transform: [start, "none"] }, ROW_ANIMATION);
    }
  }
}
