// Keeps a form in the page's address, so that reload, back and a copied link show the same thing.

/** @param {HTMLFormElement} form @param {object} [more] what the address should hold besides, or instead */
export function addressOf(form, more = {}) {
  const entries = Object.entries({ ...Object.fromEntries(new FormData(form)), ...more });
  return `#${new URLSearchParams(entries.filter(([, value]) => value !== null))}`;
}

/**
 * Fills the form from the address, and where that is silent from `first`.
 * @param {HTMLFormElement} form @param {object} first @returns {URLSearchParams} all that the address holds
 */
export function fillFromAddress(form, first) {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const [name, value] of Object.entries(first)) {
    const field = form.elements[name];
    field.value = given.get(name) ?? value ?? "";
    if (field.selectedIndex < 0) field.value = value ?? "";
  }
  return given;
}
