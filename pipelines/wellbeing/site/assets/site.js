// Every page reads without scripts; these add sorting and the explorer.
import { startExplorer } from "./explorer.js";
import { makeSortable } from "./sorting.js";

document.querySelectorAll("table.figures").forEach(makeSortable);

const explorer = document.querySelector(".explorer");
if (explorer) startExplorer(explorer);
