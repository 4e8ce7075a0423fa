// Keeping a view in the address, so that it can be linked to and outlasts Back.

export function readAddress() {
  return new URLSearchParams(location.search);
}

// Other parts of the page keep theirs there too. A blank value removes its name.
export function changeAddress(changes) {
  const query = readAddress();
  for (const [name, value] of Object.entries(changes)) {
    if (value) query.set(name, value);
    else query.delete(name);
  }
  writeAddress(query);
}

export function writeAddress(query) {
  history.replaceState(null, "", location.pathname + (query.size ? `?${query}` : "") + location.hash);
}

// A value that a list doesn't offer leaves that list on its first option.
export function fillForm(form, query) {
  for (const control of form.elements) {
    if (control.type === "checkbox") control.checked = query.get(control.name) === control.value;
    else control.value = query.get(control.name) ?? "";
    if (control.selectedIndex < 0) control.selectedIndex = 0;
  }
}

export function readForm(form) {
  const valueOf = (control) => (control.type === "checkbox" && !control.checked ? "" : control.value);
  return Object.fromEntries([...form.elements].map((control) => [control.name, valueOf(control)]));
}
