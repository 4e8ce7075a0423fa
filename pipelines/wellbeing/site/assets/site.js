// Every page reads without scripts; these add sorting, filters and the explorer.
import { startExplorer } from "./explorer.js";
import { startLeaderboard } from "./leaderboard.js";
import { makeSortable } from "./sorting.js";

document.querySelectorAll("table.figures").forEach(makeSortable);

const leaderboard = document.querySelector(".leaderboard");
if (leaderboard) startLeaderboard(leaderboard);

const explorer = document.querySelector(".explorer");
if (explorer) startExplorer(explorer);
