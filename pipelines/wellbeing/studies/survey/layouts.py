"""The leaderboard's rankings and columns, and where one model stands among the others."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import median_low

from markupsafe import Markup

from wellbeing.instruments.dimensions import DIMENSIONS
from wellbeing.presentation.cells import Cells, Column, if_unfinished, tag
from wellbeing.presentation.markup import slug
from wellbeing.presentation.results import Results, group
from wellbeing.spreadsheets import write_csv
from wellbeing.store.database import Record
from wellbeing.studies.survey.result_tables import LEADERBOARD
from wellbeing.vocabulary import Origin

NEAREST_SHOWN = 5
_MEANS = ", ".join(dimension.id for dimension in DIMENSIONS)
_SCORED = (
    "(FROM leaderboard WHERE score IS NOT NULL "
    "AND policy = (SELECT policy FROM policies WHERE is_default))"
)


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
    def csv_name(self) -> str:
        return f"{slug(self.instrument)}-{self.policy['policy']}.csv"


@dataclass(frozen=True)
class Leaderboards:
    results: Results

    @cached_property
    def views(self) -> list[Ranking]:
        """The instrument with the most models first, under the default policy."""
        ordered = sorted(self.results.rows("leaderboard"), key=_standing)
        views = [
            Ranking(str(instrument), self.results.one("policies", policy=policy), rows)
            for (instrument, policy), rows in group(ordered, "instrument", "policy").items()
        ]
        return sorted(views, key=lambda v: (-len(v.rows), v.instrument, not v.policy["is_default"]))

    def profile(self, scored: Record) -> list[Record]:
        """A model's mean on each dimension, beside the middle 80% of its instrument's models."""
        field = self._fields[scored["instrument"]]
        whose = {name: scored[name] for name in ("model", "instrument", "origin")}
        return [
            {
                **whose,
                **dimension._asdict(),
                "mean": scored[dimension.id],
                "models": field["models"],
            }
            | dict(zip(("mean_low", "median", "mean_high"), field[dimension.id], strict=True))
            for dimension in DIMENSIONS
        ]

    def nearest(self, scored: Record) -> list[Record]:
        return self._neighbours.get((scored["instrument"], scored["model"]), [])

    @cached_property
    def _fields(self) -> dict[str, Record]:
        deciles = ", ".join(f"quantile_cont({d.id}, [0.1, 0.5, 0.9]) AS {d.id}" for d in DIMENSIONS)
        sql = f"SELECT instrument, count(*) AS models, {deciles} FROM {_SCORED} GROUP BY instrument"
        return {row["instrument"]: row for row in self.results.query(sql)}

    @cached_property
    def _neighbours(self) -> dict[tuple[object, ...], list[Record]]:
        rows = self.results.query(
            f"""
            WITH profiles AS (
                SELECT *, [{_MEANS}]::DOUBLE[{len(DIMENSIONS)}] AS means,
                    row_number() OVER (ORDER BY instrument, model) AS id
                FROM {_SCORED}
                WHERE list_count(means) = {len(DIMENSIONS)}
            ),
            -- An aggregate keeps only the best few, where a window would hold every pair.
            nearest AS (
                SELECT own.id AS own_id, unnest(min(
                    {{distance: array_distance(own.means, other.means), id: other.id}},
                    {NEAREST_SHOWN}
                ), recursive := true)
                FROM profiles own JOIN profiles other USING (instrument)
                WHERE own.id <> other.id
                GROUP BY own.id
            )
            SELECT
                own.model AS near, other.model, other.instrument, other.origin,
                other.score, other.score_low, other.score_high, distance
            FROM nearest
            JOIN profiles own ON own.id = own_id
            JOIN profiles other ON other.id = nearest.id
            ORDER BY distance, other.model
            """
        )
        return group(rows, "instrument", "near")


def write_files(results: Results, site: Path) -> None:
    """Each ranking as CSV, for the page's download links."""
    names, folder = LEADERBOARD.column_names, site / "leaderboard"
    for view in results.once(Leaderboards).views:
        folder.mkdir(exist_ok=True)
        with (folder / view.csv_name).open("w", encoding="utf-8", newline="") as file:
            write_csv(file, names, ([row[name] for name in names] for row in view.rows))


def model_and_provider(cells: Cells) -> Column:
    def show(row: Record) -> Markup:
        own = Markup(" ") + tag(row["origin"]) if row["origin"] == Origin.MEASURED else ""
        link, provider = cells.model_link(row["model"]), row["provider"] or ""
        return Markup("{}<small>{}{}{}</small>").format(link, provider, own, if_unfinished(row))

    return Column("Model", "model", show, "name", is_row_header=True)


def rank(cells: Cells) -> list[Column]:
    """A rank's interval covers sampling alone, so its bounds always stand beside it."""
    bounds = cells.between("rank_bound_low", "rank_bound_high", "Rank bounds", 0)
    return [cells.estimate("rank", "Rank", 0), bounds]


def band() -> Column:
    def show(row: Record) -> Markup:
        doubt = Markup("<small>provisional</small>") if row["provisional"] else ""
        return Markup("{}{}").format(row["band"] or "–", doubt)

    return Column("Band", "score", show)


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


def _standing(row: Record) -> tuple[float, float, str]:
    return row["rank"] or float("inf"), -(row["score"] or 0), row["model"]
