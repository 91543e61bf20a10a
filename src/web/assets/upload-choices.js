// What the user has changed in the preview of one upload, as query parameters.
//
// Attributes in the dialog:
//   data-choices  On a container: the name and value of each of its fields are a query parameter.
//   data-resets   On such a container: a change discards every edit, because the file is read anew.
//   data-item     On a field: the index of an item. The field is a key of its entry in "edits".
import { listElements } from "./dom.js";

export const CHOICE_SELECTOR = "dialog :is([data-choices] [name], [data-item])";

export class UploadChoices {
  /** @type {Map<string, string>} */
  #parameters = new Map();
  /** @type {Map<number, Map<string, string>>} */
  #editsByIndex = new Map();

  /** @param {HTMLElement} field */
  recordField(field) {
    const { name, value, dataset } = /** @type {HTMLInputElement} */ (field);
    if (dataset.item) {
      const index = Number(dataset.item);
      const edits = this.#editsByIndex.get(index) ?? new Map();
      this.#editsByIndex.set(index, edits.set(name, value));
      return;
    }
    this.#parameters.set(name, value);
    if (field.closest("[data-resets]")) {
      this.#editsByIndex.clear();
    }
    // A choice for all items overrides the earlier ones for single items.
    for (const edits of this.#editsByIndex.values()) {
      edits.delete(name);
    }
  }

  /** @returns {string[][]} */
  listParameters() {
    const parameters = listFilledEntries(this.#parameters);
    const edits = [...this.#editsByIndex].map(([item, values]) => ({
      item,
      ...Object.fromEntries(listFilledEntries(values)),
    }));
    if (edits.length > 0) {
      parameters.push(["edits", JSON.stringify(edits)]);
    }
    return parameters;
  }

  /**
   * Shows the server's values in the items' fields, which a patch leaves alone once they have been
   * edited. A name that the user has typed stays.
   * @param {HTMLElement} root
   */
  resetFields(root) {
    for (const select of listElements("[data-item]", HTMLSelectElement, root)) {
      for (const option of select.options) {
        option.selected = option.defaultSelected;
      }
    }
    for (const input of listElements("[data-item]", HTMLInputElement, root)) {
      const edits = this.#editsByIndex.get(Number(input.dataset.item));
      if (!edits?.has(input.name)) {
        input.value = input.defaultValue;
      }
    }
  }
}

/**
 * @param {Map<string, string>} values
 * @returns {string[][]}
 */
function listFilledEntries(values) {
  return [...values].filter(([, value]) => value.trim());
}
