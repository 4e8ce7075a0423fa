// Sets two models' reports beside each other, section by section.
import { changeAddress, fillForm, readAddress, readForm } from "./address.js";
import { element } from "./elements.js";
import { markIfWide } from "./tables.js";

export function startSideBySide(root) {
  const [form, status, output] = ["form", "[role=status]", ".sections"].map((s) => root.querySelector(s));
  const lists = [...form.elements];
  let latest;

  async function show() {
    const chosen = lists.map((list) => list.selectedOptions[0]).filter(({ value }) => value);
    const request = (latest = Promise.all(chosen.map(({ value }) => sectionsOf(`${value}.html`))));
    const reports = await request.catch(() => null);
    if (request !== latest) return;
    status.textContent = reports ? remark(chosen) : "The reports could not be loaded. Reload to try again.";
    const titles = new Set((reports ?? []).flatMap((report) => [...report.keys()]));
    // How it was run closes each report, and so closes this page too.
    const last = [...(reports?.[0]?.keys() ?? [])].at(-1);
    if (last === "How it was run" && titles.delete(last)) titles.add(last);
    output.replaceChildren(...[...titles].flatMap((title) => [element("h2", {}, title), row(title, chosen, reports)]));
    output.querySelectorAll(".scroll").forEach(markIfWide);
  }

  form.addEventListener("input", () => {
    changeAddress(readForm(form));
    show();
  });
  fillForm(form, readAddress());
  show();
}

function remark(chosen) {
  if (chosen.length < 2) return "Choose two models.";
  const [first, second] = chosen.map(({ dataset }) => dataset.instrument);
  return first === second ? "" : `These were asked different wordings (${first} and ${second}), so their figures can't be compared.`;
}

function row(title, chosen, reports) {
  const columns = reports.map((report, place) =>
    element(
      "section",
      {},
      element("h3", {}, element("a", { href: `${chosen[place].value}.html` }, chosen[place].text)),
      ...(report.get(title) ?? [element("p", { className: "key" }, "This was not measured.")]),
    ),
  );
  return element("div", { className: "side-by-side" }, ...columns);
}

async function sectionsOf(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(response.statusText);
  const report = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("article");
  // What is left of a view is its first section, which is the default one.
  for (const part of report.querySelectorAll("h1, nav, .headerlink, .actions, .view > form, .view > section ~ section")) part.remove();
  for (const part of report.querySelectorAll("h3[id]")) part.removeAttribute("id");
  const sections = new Map([["In short", []]]);
  let parts = sections.get("In short");
  for (const part of [...report.children]) {
    if (part.tagName === "H2") sections.set(part.textContent, (parts = []));
    else parts.push(part);
  }
  return sections;
}
