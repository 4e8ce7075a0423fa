// Shows one of the sections that a page already holds, and filters its rows.
import { changeAddress, fillForm, readAddress, readForm } from "./address.js";
import { counted, element } from "./elements.js";
import { drawTopFirst } from "./tables.js";

export function startView(root) {
  const form = root.querySelector("form");
  const status = root.querySelector("[role=status]");
  const [switches, filters] = ["switch", "filter"].map((kind) => [...form.querySelectorAll(`[data-${kind}]`)]);
  const offered = new Map(filters.map((list) => [list, [...list.options]]));
  const sections = switches.length ? [...root.querySelectorAll(":scope > section")] : [root];

  function update() {
    const section = sections.find(({ dataset }) => switches.every(({ name, value }) => dataset[name] === value));
    for (const other of sections) other.hidden = other !== section;
    const rows = section ? [...section.querySelectorAll("tbody tr")] : [];
    const agrees = (row, lists) => lists.every(({ name, value }) => !value || row.dataset[name] === value);
    // A list offers only what would match something, given the other lists.
    for (const list of filters) if (!rows.some((row) => agrees(row, [list]))) list.value = "";
    for (const [list, options] of offered) {
      const others = filters.filter((other) => other !== list);
      const present = new Set(rows.filter((row) => agrees(row, others)).map((row) => row.dataset[list.name]));
      const chosen = list.value;
      list.replaceChildren(...options.filter(({ value }) => !value || value === chosen || present.has(value)));
      list.value = chosen;
    }
    const words = plain(form.elements.q?.value ?? "").split(/\s+/);
    for (const row of rows) row.hidden = !(agrees(row, filters) && words.every((word) => textOf(row).includes(word)));
    for (const part of section?.querySelectorAll(".if-any") ?? []) {
      part.hidden = !part.querySelector("tbody tr:not([hidden])");
    }
    const shown = rows.filter((row) => !row.hidden).length.toLocaleString("en");
    if (status) status.textContent = `Showing ${shown} of ${counted(rows.length, status.dataset.noun)}.`;
  }

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    const table = sections.find((section) => !section.hidden)?.querySelector("table");
    if (table && target.type !== "checkbox" && !switches.includes(target)) drawTopFirst(table);
    update();
    changeAddress(readForm(form));
  });
  for (const link of root.querySelectorAll("a[data-lines]")) link.addEventListener("click", downloadShown);
  root.classList.add("live");
  fillForm(form, readAddress());
  update();
}

// Without case, accents or punctuation, so that "gpt4" finds "GPT-4o".
function plain(text) {
  return text.normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N}\s]/gu, "");
}

const texts = new WeakMap();

function textOf(row) {
  if (!texts.has(row)) {
    const parts = row.querySelectorAll("th > *, .prose");
    texts.set(row, plain([...parts].map((part) => part.textContent).join(" ")));
  }
  return texts.get(row);
}

// The link's own file has every row. This one has those that are shown, in their order.
async function downloadShown(event) {
  event.preventDefault();
  const link = event.currentTarget;
  const { header, models } = await (await fetch(link.dataset.lines)).json();
  const lines = new Map(models);
  const rows = [...link.closest("section").querySelectorAll("tbody tr:not([hidden])")];
  const file = new Blob([header, ...rows.map((row) => lines.get(row.dataset.model))], { type: "text/csv" });
  element("a", { href: URL.createObjectURL(file), download: link.getAttribute("href") }).click();
}
