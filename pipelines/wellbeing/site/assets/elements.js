// Building the page. Strings become text nodes, so no model's text can turn into markup.

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function asWords(name) {
  const words = name.replace(/_idx?$/, "").replaceAll("_", " ");
  return words[0].toUpperCase() + words.slice(1);
}

export function counted(number, one, many = `${one}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? one : many}`;
}
