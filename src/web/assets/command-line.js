// Builds a command line from a form's template and fields.
//
// In a template, `{x}` is the quoted value of field x, and `{x*}` the unquoted value. An empty
// `:{x}` is dropped with its colon. The form's other edited fields follow as KEY=VALUE.
//
// Attributes:
//   data-argument  On a group of fields: the template of one more argument, which is sent if any
//                  of those fields is edited.
//   data-changes   On a form that edits existing values: a cleared field is sent too, and nothing
//                  is sent if no field was edited.
//   data-prefix    On a field: replaces `KEY=` before the value.
//   data-list      On a field: each of its comma-separated values is an argument.
//   data-unit      On a field of an argument: editing it alone does not send the argument.
//   data-local     On a field that is never sent.
//   data-missing   On a field of an argument, or on a group of checkboxes: the error if it is
//                  left empty.
//   data-either    On a group of fields: the error if more than one of them is filled in.
import { listElements } from "./dom.js";

/** @typedef {HTMLInputElement | HTMLSelectElement} Field */

const PLACEHOLDER_PATTERN = /(:?)\{([\w-]+)(\*?)\}/g;

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter Its own template and value, if any, are used.
 * @returns {string} The command line, or "" if there is nothing to send.
 */
export function buildCommandLine(form, submitter) {
  const formData = new FormData(form);
  if (submitter instanceof HTMLButtonElement && submitter.name) {
    formData.set(submitter.name, submitter.value);
  }
  /** @type {Set<string>} */
  const placeholderNames = new Set();
  /** @type {(match: string, colon: string, name: string, rawMarker: string) => string} */
  const expandPlaceholder = (_match, colon, name, rawMarker) => {
    placeholderNames.add(name);
    const values = formData.getAll(name).map(String);
    if (colon && !values.join("").trim()) {
      return "";
    }
    return colon + (rawMarker ? values : values.map(quoteValue)).join(" ");
  };
  /** @type {(template?: string) => string} */
  const expandTemplate = (template = "") =>
    template.replace(PLACEHOLDER_PATTERN, expandPlaceholder);

  const command = expandTemplate(submitter?.dataset.line ?? form.dataset.line);
  const keyArguments = listEditedArguments(form).map((group) =>
    expandTemplate(group.dataset.argument),
  );
  const isEditor = "changes" in form.dataset;
  for (const field of listFields(form)) {
    const isIncluded =
      isEdited(field) &&
      (getFieldValue(field) || isEditor) &&
      !field.closest("[data-local], [data-argument]") &&
      !placeholderNames.has(field.name) &&
      isDisplayed(field);
    if (isIncluded) {
      keyArguments.push(...formatKeyArguments(field));
    }
  }
  if (isEditor && keyArguments.length === 0) {
    return "";
  }
  return [command, ...keyArguments].join(" ");
}

/**
 * Finds the first element of `form` that breaks its `data-missing` or `data-either` rule.
 * @param {HTMLFormElement} form
 * @returns {{element: HTMLElement, message: string} | undefined}
 */
export function findFormError(form) {
  const editedArguments = listEditedArguments(form);
  const selector = "[data-missing], [data-either]";
  for (const element of listElements(selector, HTMLElement, form)) {
    const { missing, either } = element.dataset;
    const filledCount = listFields(form).filter(
      (field) => element.contains(field) && isFilled(field),
    ).length;
    const group = element.closest("[data-argument]");
    const isNeeded = !group || editedArguments.some((other) => other === group);
    if (missing && isNeeded && filledCount === 0) {
      return { element, message: missing };
    }
    if (either && filledCount > 1) {
      return { element, message: either };
    }
  }
  return undefined;
}

/**
 * Returns the fields of `form`, including those outside it that have a `form` attribute.
 * @param {HTMLFormElement} form
 * @returns {Field[]}
 */
export function listFields(form) {
  return [...form.elements].filter(
    (field) =>
      field instanceof HTMLInputElement || field instanceof HTMLSelectElement,
  );
}

/**
 * Returns whether the value of `field` differs from the one that the server rendered.
 * @param {Field} field
 * @returns {boolean}
 */
export function isEdited(field) {
  if (field instanceof HTMLSelectElement) {
    return field.selectedIndex !== getDefaultIndex(field);
  }
  if (field.type === "checkbox") {
    return field.checked !== field.defaultChecked;
  }
  return field.value !== field.defaultValue;
}

/**
 * @param {HTMLSelectElement} select
 * @returns {number}
 */
export function getDefaultIndex({ options }) {
  const index = [...options].findIndex((option) => option.defaultSelected);
  return Math.max(0, index);
}

/**
 * @param {HTMLFormElement} form
 * @returns {HTMLElement[]}
 */
function listEditedArguments(form) {
  const editedFields = listFields(form).filter(
    (field) => isEdited(field) && !field.matches("[data-unit]"),
  );
  return listElements("[data-argument]", HTMLElement, form).filter((group) =>
    editedFields.some((field) => group.contains(field)),
  );
}

/**
 * @param {Field} field
 * @returns {boolean}
 */
function isFilled(field) {
  if (field.type === "checkbox") {
    return field.checked && isDisplayed(field);
  }
  return !field.matches("[data-unit]") && Boolean(field.value.trim());
}

/**
 * Returns false if a style hides `element`. The content of a closed `<details>` counts as
 * displayed, so that what was typed there is sent.
 * @param {Element | null} element
 * @returns {boolean}
 */
function isDisplayed(element) {
  return (
    !element ||
    (getComputedStyle(element).display !== "none" &&
      isDisplayed(element.parentElement))
  );
}

/**
 * @param {Field} field
 * @returns {string[]}
 */
function formatKeyArguments(field) {
  const prefix = field.dataset.prefix ?? `${field.name}=`;
  const value = getFieldValue(field);
  const values =
    "list" in field.dataset
      ? value.split(",").filter((item) => item.trim())
      : [value];
  return values.map((item) => prefix + quoteValue(item));
}

/**
 * @param {Field} field
 * @returns {string}
 */
function getFieldValue(field) {
  if (field.type === "checkbox" && !field.hasAttribute("value")) {
    return field.checked ? "yes" : "no";
  }
  return field.value.trim();
}

/**
 * Trims `value`, and formats it as one quoted token of the command language.
 * @param {string} value
 * @returns {string}
 */
function quoteValue(value) {
  return `"${value.trim().replace(/["\\]/g, "\\$&")}"`;
}
