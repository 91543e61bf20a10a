// Typed DOM queries, event delegation, and the custom events that modules communicate through.

/**
 * A DOM class such as `HTMLInputElement`. Passing one both filters the elements at run time and
 * gives the result its static type.
 * @template {Element} T
 * @typedef {new () => T} ElementClass
 */

/** Dispatched on the document after its elements or field values were changed by a script. */
export const PAGE_UPDATED = "ondeck:page-updated";
/** Dispatched on the document after the dialog has received new content. */
export const DIALOG_OPENED = "ondeck:dialog-opened";
/** Dispatched on a form when its command is sent, before the server responds. */
export const FORM_SENT = "ondeck:form-sent";
/** Dispatched on a form after the server has accepted its command or upload. */
export const FORM_ACCEPTED = "ondeck:form-accepted";
/** Dispatched on a form whose API request has succeeded. `detail` is the response body. */
export const REQUEST_SUCCEEDED = "ondeck:request-succeeded";

/** Matches text inputs, which the server renders without a `type` attribute. */
export const TEXT_INPUT_SELECTOR = "input:not([type])";

/**
 * Returns the descendants of `root` that match `selector` and are instances of `elementClass`.
 * @template {Element} T
 * @param {string} selector
 * @param {ElementClass<T>} elementClass
 * @param {ParentNode} [root]
 * @returns {T[]}
 */
export function listElements(selector, elementClass, root = document) {
  const elements = [...root.querySelectorAll(selector)];
  return elements.flatMap((element) =>
    element instanceof elementClass ? [element] : [],
  );
}

/**
 * Returns the first element that `listElements` would return.
 * @template {Element} T
 * @param {string} selector
 * @param {ElementClass<T>} elementClass
 * @param {ParentNode} [root]
 * @returns {T | undefined}
 */
export function findElement(selector, elementClass, root) {
  return listElements(selector, elementClass, root)[0];
}

/**
 * Calls `listener` for each event of `type` inside an element that matches `selector`.
 * The listener is registered on the document, so it also covers elements that a patch adds later.
 * @template {keyof DocumentEventMap} K
 * @template {Element} T
 * @param {K} type
 * @param {string} selector
 * @param {ElementClass<T>} elementClass
 * @param {(element: T, event: DocumentEventMap[K]) => void} listener
 */
export function delegateEvent(type, selector, elementClass, listener) {
  document.addEventListener(type, (event) => {
    const { target } = event;
    const element = target instanceof Element && target.closest(selector);
    if (element instanceof elementClass) {
      listener(element, event);
    }
  });
}

/**
 * Dispatches one of the custom events above on `target`. The event bubbles.
 * @param {EventTarget} target
 * @param {typeof PAGE_UPDATED | typeof DIALOG_OPENED | typeof FORM_SENT | typeof FORM_ACCEPTED} type
 */
export function emitEvent(target, type) {
  target.dispatchEvent(new Event(type, { bubbles: true }));
}

/**
 * Calls `listener` immediately, and again on every `PAGE_UPDATED` event.
 * @param {() => void} listener
 */
export function observePage(listener) {
  document.addEventListener(PAGE_UPDATED, listener);
  listener();
}

/**
 * Encodes the fields of `form` as query parameters.
 * @param {HTMLFormElement} form
 * @returns {URLSearchParams}
 */
export function buildFormQuery(form) {
  const query = new URLSearchParams();
  for (const [name, value] of new FormData(form)) {
    query.append(name, String(value));
  }
  return query;
}
