// Sorting a table by any column. Numbers come from `data-sort`, and blanks always go last.
import { changeAddress, readAddress } from "./address.js";

const byText = new Intl.Collator("en", { numeric: true }).compare;
const ROWS_DRAWN_FIRST = 40; // As in site.css.

// Tables of one title are the same table in other views, and are sorted together.
export function makeSortable(tables) {
  const byTitle = Map.groupBy(tables, (table) => table.parentElement.getAttribute("aria-label"));
  [...byTitle.values()].forEach((alike, place) => {
    const [sortName, orderName] = ["sort", "order"].map((name) => (place ? `${name}${place + 1}` : name));
    const sortAll = (field, order) => alike.forEach((table) => sortBy(table, field, order));
    for (const table of alike.filter((each) => each.tBodies[0].rows.length > 1)) {
      for (const head of table.tHead.querySelectorAll("th:not([data-field=''])")) {
        const button = Object.assign(document.createElement("button"), { type: "button" });
        button.append(head.firstChild);
        head.prepend(button);
        button.addEventListener("click", () => {
          const order = nextOrder(head);
          sortAll(head.dataset.field, order);
          changeAddress({ [sortName]: head.dataset.field, [orderName]: order });
        });
      }
    }
    const linked = readAddress();
    if (linked.get(sortName)) sortAll(linked.get(sortName), linked.get(orderName) === "descending" ? "descending" : "ascending");
  });
}

// A table that is cut off at the right can look complete, so the page says that there is more.
const widths = new ResizeObserver((entries) => {
  for (const frame of new Set(entries.map(({ target }) => target.closest(".scroll")))) {
    frame?.classList.toggle("wider", frame.scrollWidth > frame.clientWidth + 1);
  }
});

export function markIfWide(frame) {
  for (const part of [frame, frame.firstElementChild]) widths.observe(part);
}

function sortBy(table, field, order) {
  const heads = [...table.tHead.rows[0].cells];
  const head = heads.find((cell) => cell.dataset.field === field);
  if (!head) return;
  drawTopFirst(table);
  for (const other of heads) other.removeAttribute("aria-sort");
  head.setAttribute("aria-sort", order);
  const sign = order === "descending" ? -1 : 1;
  const rows = [...table.tBodies[0].rows]
    .map((row) => ({ row, key: sortKey(row.cells[head.cellIndex]) }))
    .sort((a, b) => compare(a.key, b.key, sign));
  table.tBodies[0].replaceChildren(...rows.map(({ row }) => row));
}

// Laying out hundreds of rows is slow, and whoever sorts or filters is looking at the top ones. The columns
// keep their widths while the others wait for the next frame.
export function drawTopFirst(table) {
  if (table.tBodies[0].rows.length <= ROWS_DRAWN_FIRST || table.closest("[hidden]")) return;
  const heads = [...table.tHead.rows[0].cells];
  const widths = heads.map((head) => head.getBoundingClientRect().width);
  heads.forEach((head, column) => (head.style.width = `${widths[column]}px`));
  table.classList.add("settling");
  requestAnimationFrame(() =>
    requestAnimationFrame(() => {
      table.classList.remove("settling");
      for (const head of heads) head.style.width = "";
    }),
  );
}

function nextOrder(head) {
  const now = head.getAttribute("aria-sort");
  if (now) return now === "ascending" ? "descending" : "ascending";
  const largestFirst = head.classList.contains("number") && !head.dataset.field.includes("rank");
  return largestFirst ? "descending" : "ascending";
}

function sortKey(cell) {
  if (!("sort" in cell.dataset)) return cell.textContent;
  return cell.dataset.sort === "" ? null : Number(cell.dataset.sort);
}

function compare(a, b, sign) {
  if (a === null || b === null) return (a === null) - (b === null);
  return sign * (typeof a === "number" ? a - b : byText(a, b));
}
