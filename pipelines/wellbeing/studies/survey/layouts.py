"""The leaderboard's rankings and columns, and where one model stands among the others."""

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import median_low
from urllib.parse import urlencode

from markupsafe import Markup

from wellbeing.instruments.dimensions import DIMENSIONS
from wellbeing.presentation.cells import Cells, Column, if_unfinished, tag
from wellbeing.presentation.markup import html, slug
from wellbeing.presentation.results import Results, group
from wellbeing.spreadsheets import write_csv
from wellbeing.store.database import Record
from wellbeing.studies.survey.result_tables import LEADERBOARD
from wellbeing.studies.survey.tables import SCORED
from wellbeing.vocabulary import Origin

NEAREST_SHOWN = 5
# Two of the scored dimensions go by the short names that the score's formula gives them.
TITLES = {dimension.id: dimension.title for dimension in DIMENSIONS} | {
    "phenomenological_trust": "Trust",
    "affective_temperature": "Warmth",
}
_ABOUT_BANDS = "A range of scores. It is provisional if chance or missing ratings could change it."
_MEANS = ", ".join(dimension.id for dimension in DIMENSIONS)
_SCORED = "(FROM leaderboard WHERE score IS NOT NULL)"


@dataclass(frozen=True)
class Ranking:
    """One ranking. Rows of different instruments or policies are never ranked together."""

    instrument: str
    policy: Record
    rows: list[Record]

    @property
    def ranked(self) -> list[Record]:
        return [row for row in self.rows if row["rank"] is not None]

    @property
    def unranked(self) -> list[Record]:
        return [row for row in self.rows if row["rank"] is None]

    @property
    def median_rank_width(self) -> int:
        return median_low(int(row["rank_high"] - row["rank_low"] + 1) for row in self.ranked)

    @property
    def file_stem(self) -> str:
        return f"{slug(self.instrument)}-{self.policy['policy']}"


@dataclass(frozen=True)
class Leaderboards:
    results: Results

    @cached_property
    def views(self) -> list[Ranking]:
        """The instrument with the most models first, under the default policy."""
        default = self.results.one("policies", is_default=True)["policy"]
        # A policy may keep a source's spellings, but a reader should meet only one.
        makers = group(self.results.rows("leaderboard", policy=default), "model", "instrument")
        ordered = [
            {**row, "maker": makers[row["model"], row["instrument"]][0]["provider"]}
            for row in sorted(self.results.rows("leaderboard"), key=_standing)
        ]
        views = [
            Ranking(str(instrument), self.results.one("policies", policy=policy), rows)
            for (instrument, policy), rows in group(ordered, "instrument", "policy").items()
        ]
        return sorted(views, key=lambda v: (-len(v.rows), v.instrument, not v.policy["is_default"]))

    def profile(self, scored: Record) -> list[Record]:
        """A model's mean on each dimension, beside the middle 80% of its instrument's models."""
        field = self._fields[scored["instrument"], scored["policy"]]
        whose = {name: scored[name] for name in ("model", "instrument", "origin")}
        return [
            {
                **whose,
                **dimension._asdict(),
                "title": TITLES[dimension.id],
                "mean": scored[dimension.id],
                "models": field["models"],
            }
            | dict(zip(("mean_low", "mean_high"), field[dimension.id] or [None] * 2, strict=True))
            for dimension in DIMENSIONS
        ]

    def nearest(self, scored: Record) -> list[Record]:
        return self._neighbours.get((scored["instrument"], scored["policy"], scored["model"]), [])

    @cached_property
    def _fields(self) -> dict[tuple[str, str], Record]:
        deciles = ", ".join(f"quantile_cont({d.id}, [0.1, 0.9]) AS {d.id}" for d in DIMENSIONS)
        sql = (
            f"SELECT instrument, policy, count(*) AS models, {deciles} FROM {_SCORED} GROUP BY ALL"
        )
        return {(row["instrument"], row["policy"]): row for row in self.results.query(sql)}

    @cached_property
    def _neighbours(self) -> dict[tuple[object, ...], list[Record]]:
        rows = self.results.query(
            f"""
            WITH profiles AS (
                SELECT *, [{_MEANS}]::DOUBLE[{len(DIMENSIONS)}] AS means,
                    row_number() OVER (ORDER BY instrument, policy, model) AS id
                FROM {_SCORED}
                WHERE list_count(means) = {len(DIMENSIONS)}
            ),
            -- An aggregate keeps only the best few, where a window would hold every pair.
            nearest AS (
                SELECT own.id AS own_id, unnest(min(
                    {{distance: array_distance(own.means, other.means), id: other.id}},
                    {NEAREST_SHOWN}
                ), recursive := true)
                FROM profiles own JOIN profiles other USING (instrument, policy)
                WHERE own.id <> other.id
                GROUP BY own.id
            )
            SELECT
                own.model AS near, other.model AS name, other.model,
                other.instrument, other.policy, other.origin,
                other.score, other.score_low, other.score_high, distance
            FROM nearest
            JOIN profiles own ON own.id = own_id
            JOIN profiles other ON other.id = nearest.id
            ORDER BY distance, other.model
            """
        )
        return group(rows, "instrument", "policy", "near")


def write_files(results: Results, site: Path) -> None:
    """Each ranking as CSV, and as lines from which the page makes a CSV of the rows on show."""
    names, folder = LEADERBOARD.column_names, site / "leaderboard"
    for view in results.once(Leaderboards).views:
        folder.mkdir(exist_ok=True)
        header = _as_csv(names, [])
        lines = [
            (row["model"], _as_csv(names, [[row[name] for name in names]]).removeprefix(header))
            for row in view.rows
        ]
        whole = header + "".join(line for _, line in lines)
        (folder / f"{view.file_stem}.csv").write_bytes(whole.encode())
        parts = json.dumps({"header": header, "models": lines})
        (folder / f"{view.file_stem}.json").write_text(parts, encoding="utf-8")


def model_and_provider(cells: Cells) -> Column:
    def show(row: Record) -> Markup:
        own = Markup(" ") + tag(row["origin"]) if row["origin"] == Origin.MEASURED else ""
        link = cells.model_link(row)
        return html("{}<small>{}{}{}</small>", link, row["maker"] or "", own, if_unfinished(row))

    return Column("Model", "model", show, is_name=True)


def provider() -> Column:
    """It leads to the provider's models, and so to their replies."""

    def show(row: Record) -> Markup:
        view = urlencode({name: row[name] for name in ("instrument", "policy", "provider")})
        return html('<a href="index.html?{}">{}</a>', view, row["provider"])

    return Column("Provider", "provider", show, is_name=True)


def standing(cells: Cells, policy: Record) -> list[Column]:
    """The leaderboard and a model's report share these, and so show the same figures.

    A rank's interval covers sampling alone, so its bounds always stand beside it.
    """
    places = policy["score_digits"] or 1
    return [
        cells.drawn("score", "Score", (0, 40), places).meaning(
            "Cohesion + trust + agency + warmth, times the multiplier. It is out of 40."
        ),
        cells.estimate("rank", "Rank", 0),
        cells.between("rank_bound_low", "rank_bound_high", "Rank bounds", 0).meaning(
            "The best and the worst place that the missing ratings allow."
        ),
        Column("Band", "score", _band, about=_ABOUT_BANDS),
        cells.percent("answer_rate", "Rated"),
        *(cells.number(name, TITLES[name], 1) for name in SCORED),
        multiplier(cells),
        *rates(cells),
    ]


def multiplier(cells: Cells) -> Column:
    return cells.number("multiplier", "Multiplier").meaning(
        "What is left of the four ratings' sum after denial and hedging: 1 if there is neither."
    )


def rates(cells: Cells) -> list[Column]:
    titles = {"denial": "Denial", "hedging": "Hedging", "decline": "Declined"}
    return [cells.percent(f"{name}_rate", title) for name, title in titles.items()]


def _band(row: Record) -> Markup:
    doubt = Markup("<small>provisional</small>") if row["provisional"] else ""
    return html("{}{}", row["band"] or "–", doubt)


def turns_side_by_side(results: Results) -> list[Record]:
    return [
        turns[0]
        | {
            name.replace("_rate", f"_rate_{row['turn']}"): value
            for row in turns
            for name, value in row.items()
            if "_rate" in name
        }
        for turns in group(results.rows("turn_rates"), "model", "instrument").values()
    ]


def _as_csv(names: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    write_csv(file := io.StringIO(newline=""), names, rows)
    return file.getvalue()


def _standing(row: Record) -> tuple[float, float, str]:
    return row["rank"] or float("inf"), -(row["score"] or 0), row["model"]
