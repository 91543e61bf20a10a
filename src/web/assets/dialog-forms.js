// The forms of the dialogs that deal damage, ask for saves, and add effects and combatants. It is
// loaded when the first of them opens.
//
// Attributes:
//   data-continues  On a form: the id of a form on the page. The edited fields of that form are
//                   copied in, and it is reset when this form's command is accepted.
//   data-selects    On a button: toggles the targets whose `data-team` has the same value.
//   data-suggests   On an effect's radio button: the values of other fields, by name, as JSON.
//                   `{target}` in a value stands for the effect's first target.
//   data-amounts    On such a button: the duration for each effect value from 1, if it varies.
import { isEdited, listFields } from "./command-line.js";
import {
  DIALOG_OPENED,
  FORM_ACCEPTED,
  delegateEvent,
  findElement,
  listElements,
} from "./dom.js";

/** @import { Field } from "./command-line.js" */

const EFFECT_FORM_SELECTOR = "#effect-form";
const TARGET_SELECTOR = ".target-list [name=picked]";
const DURATION_FIELD_NAMES = ["duration", "unit", "until"];
const SUGGESTED_FIELD_NAMES = [
  "value",
  "concentration",
  ...DURATION_FIELD_NAMES,
];

/**
 * The fields that the user has changed. A suggestion never overwrites them.
 * @type {WeakSet<EventTarget>}
 */
const userEditedFields = new WeakSet();

/** @returns {{form: HTMLFormElement, source: HTMLFormElement} | undefined} */
function findContinuedForm() {
  const form = findElement("dialog [data-continues]", HTMLFormElement);
  const source = document.getElementById(form?.dataset.continues ?? "");
  return form && source instanceof HTMLFormElement
    ? { form, source }
    : undefined;
}

function copyContinuedFields() {
  const forms = findContinuedForm();
  if (!forms) {
    return;
  }
  const fields = listFields(forms.form);
  for (const sourceField of listFields(forms.source)) {
    const { name, type, value } = sourceField;
    const isChoice = type === "checkbox" || type === "radio";
    const field = fields.find(
      (other) => other.name === name && (!isChoice || other.value === value),
    );
    if (field instanceof HTMLInputElement && isChoice) {
      field.checked ||= sourceField.matches(":checked");
    } else if (field && isEdited(sourceField)) {
      field.value = value;
    }
  }
}

/** @param {Event} event */
function resetContinuedForm({ target }) {
  const forms = findContinuedForm();
  if (!forms || forms.form !== target) {
    return;
  }
  const keptFields = listElements(
    "[data-kept]:checked",
    HTMLInputElement,
    forms.source,
  );
  forms.source.reset();
  for (const field of keptFields) {
    field.checked = true;
  }
}

/** @param {HTMLButtonElement} button */
function toggleTeam(button) {
  const selector = `${TARGET_SELECTOR}[data-team=${button.dataset.selects}]`;
  const checkboxes = listElements(selector, HTMLInputElement);
  const isSelected = checkboxes.every((checkbox) => checkbox.checked);
  for (const checkbox of checkboxes) {
    checkbox.checked = !isSelected;
  }
  updateSuggestions();
}

/**
 * @param {string} name
 * @returns {Field | undefined}
 */
function findEffectField(name) {
  const form = findElement(EFFECT_FORM_SELECTOR, HTMLFormElement);
  return form && listFields(form).find((field) => field.name === name);
}

/**
 * Shows the effects whose label contains `text`, and selects the one that it names.
 * @param {string} text
 */
function filterEffects(text) {
  const query = text.trim().toLowerCase();
  for (const radio of listElements("[data-suggests]", HTMLInputElement)) {
    const label = radio.value.toLowerCase();
    radio.checked = label === query;
    radio.parentElement?.toggleAttribute("hidden", !label.includes(query));
  }
}

/** Fills in what is usual for the selected effect, and empties what was usual for the last. */
function updateSuggestions() {
  const radio = findElement("[data-suggests]:checked", HTMLInputElement);
  /** @type {Record<string, string>} */
  const values = JSON.parse(radio?.dataset.suggests ?? "{}");
  const effectValue = findEffectField("value");
  const isUserValue = effectValue && userEditedFields.has(effectValue);
  const amounts = radio?.dataset.amounts?.split(" ");
  if (amounts) {
    const value = (isUserValue && effectValue.value) || values.defaultValue;
    values.duration = amounts[Number(value ?? 1) - 1] ?? "";
  }
  const target = findElement(`${TARGET_SELECTOR}:checked`, HTMLInputElement);
  values.until =
    (target && values.until?.replace("{target}", target.value)) ?? "";
  values.unit ??= "rounds";

  // A duration is one choice, although it has three fields.
  const hasUserDuration = DURATION_FIELD_NAMES.map(findEffectField).some(
    (field) => field && userEditedFields.has(field),
  );
  for (const name of SUGGESTED_FIELD_NAMES) {
    const field = findEffectField(name);
    const isKept = hasUserDuration && DURATION_FIELD_NAMES.includes(name);
    if (field && !userEditedFields.has(field) && !isKept) {
      setFieldValue(field, values[name] ?? "");
    }
  }
  effectValue?.setAttribute("placeholder", values.defaultValue ?? "");
  const valueLabel = effectValue?.previousElementSibling;
  valueLabel?.replaceChildren(values.valueLabel ?? "Value");
}

/**
 * @param {Field} field
 * @param {string} value
 */
function setFieldValue(field, value) {
  if (field instanceof HTMLInputElement && field.type === "checkbox") {
    field.checked = Boolean(value);
  } else {
    field.value = value;
  }
}

/**
 * Empties the suggested half of the duration when the user fills in the other half.
 * @param {string} editedName
 */
function clearSuggestedDuration(editedName) {
  const otherName = { duration: "until", until: "duration" }[editedName];
  const otherField = otherName && findEffectField(otherName);
  if (otherField && !userEditedFields.has(otherField)) {
    otherField.value = "";
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {Event} event
 */
function handleEffectInput(form, { target }) {
  const field = listFields(form).find((other) => other === target);
  const labelField = findEffectField("label");
  if (!field || !labelField) {
    return;
  }
  userEditedFields.add(field);
  if (field === labelField) {
    filterEffects(field.value);
  } else if (field.matches("[data-suggests]")) {
    labelField.value = field.value;
  }
  clearSuggestedDuration(field.name);
  updateSuggestions();
}

document.addEventListener(DIALOG_OPENED, copyContinuedFields);
document.addEventListener(FORM_ACCEPTED, resetContinuedForm);
delegateEvent("click", "[data-selects]", HTMLButtonElement, toggleTeam);
delegateEvent(
  "input",
  EFFECT_FORM_SELECTOR,
  HTMLFormElement,
  handleEffectInput,
);
