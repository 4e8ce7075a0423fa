// Keeping a form's view in the address, so that it can be linked to.

export function readAddress() {
  return Object.fromEntries(new URLSearchParams(location.search));
}

export function writeAddress(view) {
  history.replaceState(null, "", addressOf(view));
}

export function addressOf(view) {
  const query = new URLSearchParams(Object.entries(view).filter(([, value]) => value));
  return location.pathname + (query.size ? `?${query}` : "");
}

export function readForm(form) {
  return Object.fromEntries(new FormData(form));
}

// A value that a list doesn't offer leaves that list on its first option.
export function fillForm(form, view) {
  for (const control of form.elements) {
    if (control.type === "checkbox") control.checked = view[control.name] === control.value;
    else control.value = view[control.name] ?? "";
    if (control.selectedIndex < 0) control.selectedIndex = 0;
  }
}
