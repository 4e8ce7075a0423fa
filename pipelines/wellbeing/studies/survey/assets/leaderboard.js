// Shows one of the rankings that the page already holds, and filters its rows.
import { fillForm, readAddress, readForm, writeAddress } from "./address.js";
import { drawTopFirst, sortBy } from "./sorting.js";

const FILTERS = ["q", "provider", "band"];

function startLeaderboard(root) {
  const form = root.querySelector("form");
  const status = root.querySelector("[role=status]");
  const sections = [...root.querySelectorAll("section")];
  const linked = readAddress();
  let sorting = { sort: linked.sort, order: linked.order };
  let shown = null;

  function update() {
    const view = readForm(form);
    const section = sections.find(
      ({ dataset }) => dataset.instrument === view.instrument && dataset.policy === view.policy,
    );
    if (section !== shown) {
      for (const other of sections) other.hidden = other !== section;
      if (section) sortAsAsked(section, sorting);
      shown = section;
    }
    const rows = section ? [...section.querySelectorAll("tbody tr")] : [];
    for (const row of rows) row.hidden = !matches(row.dataset, view);
    for (const part of section?.querySelectorAll(".unranked") ?? []) {
      part.hidden = !part.querySelector("tbody tr:not([hidden])");
    }
    status.textContent = `Showing ${rows.filter((row) => !row.hidden).length} of ${rows.length} models.`;
  }

  function remember() {
    writeAddress({ ...readForm(form), ...sorting });
  }

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", (event) => {
    const table = shown?.querySelector("table");
    if (table && FILTERS.includes(event.target.name)) drawTopFirst(table);
    update();
    remember();
  });
  root.addEventListener("sorted", (event) => {
    if (event.target.closest(".unranked")) return;
    sorting = event.detail;
    remember();
  });

  root.classList.add("live");
  fillForm(form, linked);
  update();
}

function matches({ model, provider, band }, view) {
  const name = `${model} ${provider}`.toLowerCase();
  return (
    (!view.provider || provider === view.provider) &&
    (!view.band || band === view.band) &&
    view.q.toLowerCase().split(/\s+/).every((word) => name.includes(word))
  );
}

function sortAsAsked(section, { sort, order }) {
  const table = section.querySelector("table");
  const head = [...table.tHead.rows[0].cells].find((cell) => sort && cell.dataset.field === sort);
  sortBy(table, head, order === "descending" ? order : "ascending");
}

document.querySelectorAll(".leaderboard").forEach(startLeaderboard);
