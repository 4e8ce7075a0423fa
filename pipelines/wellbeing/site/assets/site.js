// Every page reads without scripts; these add search, sorting, filters and the explorer.
import { element } from "./elements.js";
import { startExplorer } from "./explorer.js";
import { startView } from "./filtering.js";
import { startSideBySide } from "./side-by-side.js";
import { makeSortable, markIfWide } from "./tables.js";

const action = new URL("../search.html", import.meta.url);
const box = element("input", { type: "search", name: "q", placeholder: "Search", ariaLabel: "Search the site" });
document.querySelector(".md-header__inner")?.append(element("form", { action, role: "search", className: "site-search" }, box));

makeSortable([...document.querySelectorAll("table.figures")]);
document.querySelectorAll(".scroll").forEach(markIfWide);
document.querySelectorAll(".view").forEach(startView);
document.querySelectorAll(".explorer").forEach(startExplorer);
document.querySelectorAll(".pair").forEach(startSideBySide);
