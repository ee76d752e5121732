// What the player has chosen on a screen. It is kept in the history entry, where Back and a reload find it.

/** @param {string} name */
export const recall = (name) => history.state?.[name];

/**
 * @param {string} name
 * @param {*} value
 */
export function keep(name, value) {
  if (JSON.stringify(value) === JSON.stringify(recall(name))) return;
  history.replaceState({ ...history.state, [name]: value }, "");
}

/**
 * @param {HTMLFormElement} form
 * @returns {Object<string, string>} Its values, which are now kept.
 */
export function keepFilters(form) {
  const values = Object.fromEntries(new FormData(form));
  keep("filters", values);
  return values;
}

/**
 * @param {HTMLFormElement} form
 * @returns {boolean} Whether it had values to be given back.
 */
export function restoreFilters(form) {
  const values = Object.entries(recall("filters") ?? {});
  for (const [name, value] of values) {
    // A group of radio buttons cannot be set to an empty value by its name.
    for (const input of form.querySelectorAll(`[name="${name}"]`)) {
      if (input.type === "radio") input.checked = input.value === value;
      else input.value = value;
    }
  }
  return values.length > 0;
}
