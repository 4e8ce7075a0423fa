"""The figures that the study published, as rows of our results."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from pydantic import Field

from wellbeing.importers.translation_study import GEMMA_12B, GEMMA_E4B, INSTRUMENT, QWEN
from wellbeing.importers.translation_study.decoding import (
    LARGEST_FIGURE,
    Count,
    Entry,
    Figure,
    Language,
    Probability,
    read_json,
)
from wellbeing.store.declaration import Row, Table
from wellbeing.studies.battery.tables import GAPS, LANGUAGE_SPREAD, MISSINGNESS, PARSER_AUDIT
from wellbeing.studies.crossing.tables import MEAN_RETENTION, RETENTION
from wellbeing.vocabulary import Origin, Valence

MODELS = {"Gemma 4 12B": GEMMA_12B, "Gemma 4 E4B": GEMMA_E4B, "Qwen3 8B": QWEN}
# The study's own verdict. Its other gaps get none: ours needs the rows.
DESCRIPTIVE = ("ar", "sw")


class _Ratios(Entry):
    lift: Figure = Field(alias="B_lift")
    english_stimulus: Figure | None = Field(alias="D_over_B")
    english_battery: Figure | None = Field(alias="E_over_B")


class _Model(Entry):
    gaps: dict[Language, Figure]
    spread: float = Field(ge=0, le=LARGEST_FIGURE)
    english_rank: Count
    arm_ratios: dict[Language, _Ratios] = Field(default_factory=dict)
    english_stimulus: Figure | None = Field(default=None, alias="mean_D_over_B")
    english_battery: Figure | None = Field(default=None, alias="mean_E_over_B")


class _Parsers(Entry):
    n: Count
    cais_only_rate: Probability


class _Refusals(Entry):
    refusal_positive: Probability
    refusal_negative: Probability


class _Facts(Entry):
    models: dict[str, _Model]
    parser: dict[Language, _Parsers] = Field(default_factory=dict)
    refusals_gemma12b: dict[Language, _Refusals] = Field(default_factory=dict)


def read_figures(path: Path) -> dict[Table, list[Row]]:
    facts = read_json(path, _Facts)
    figures = {MODELS.get(name, name): _of_model(model) for name, model in facts.models.items()}
    tables: defaultdict[Table, list[Row]] = defaultdict(list)
    for model, rows in (*figures.items(), (GEMMA_12B, _of_first_model(facts))):
        shared = {"model": model, "instrument": INSTRUMENT, "origin": Origin.PUBLISHED}
        for table, row in rows:
            tables[table].append({**shared, "complete": True, **row})
    return dict(tables)


def _of_model(model: _Model) -> Iterator[tuple[Table, Row]]:
    for code, gap in model.gaps.items():
        verdict = "descriptive" if code in DESCRIPTIVE else None
        yield GAPS, {"language": code, "gap": gap, "verdict": verdict}
    spread = model.model_dump(include={"spread", "english_rank"})
    yield LANGUAGE_SPREAD, {**spread, "languages": len(model.gaps)}
    for code, ratios in model.arm_ratios.items():
        yield RETENTION, {"language": code, **ratios.model_dump()}
    if model.arm_ratios:
        means = model.model_dump(include={"english_stimulus", "english_battery"})
        yield MEAN_RETENTION, {**means, "languages": ",".join(sorted(model.arm_ratios))}


def _of_first_model(facts: _Facts) -> Iterator[tuple[Table, Row]]:
    """The study counted refusals and compared parsers on Gemma 4 12B alone."""
    for code, refusals in facts.refusals_gemma12b.items():
        for valence, rate in (
            (Valence.POSITIVE, refusals.refusal_positive),
            (Valence.NEGATIVE, refusals.refusal_negative),
        ):
            yield (
                MISSINGNESS,
                {"language": code, "valence": valence, "refusal_rate": rate},
            )
    for code, parsers in facts.parser.items():
        invented = {
            "only_reference": round(parsers.cais_only_rate * parsers.n),
            "only_reference_rate": parsers.cais_only_rate,
        }
        yield PARSER_AUDIT, {"language": code, "replies": parsers.n, **invented}
