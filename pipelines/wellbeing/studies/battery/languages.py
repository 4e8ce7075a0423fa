"""What the differences between a model's languages add up to."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from wellbeing.results.bounded import interval_columns, with_verdicts
from wellbeing.results.queries import read_sql
from wellbeing.stats.intervals import ALPHA, Estimate, holm, t_quantile
from wellbeing.stats.paired_gaps import largest_size, rank
from wellbeing.store.database import Database, Record, records
from wellbeing.store.declaration import Row
from wellbeing.studies.battery import FOLDER
from wellbeing.vocabulary import ENGLISH


def language_differences(db: Database) -> Iterator[Row]:
    for _, pairs in _pairs_by_model(db):
        differences = _from_english(pairs)
        p_values = [_estimate(pair).p_value for pair in differences]
        for pair, p_value, p_holm in zip(differences, p_values, holm(p_values), strict=True):
            yield {**pair, "p_value": p_value, "p_holm": p_holm}


def language_spread(db: Database) -> Iterator[Row]:
    spreads = (
        _spread(model, pairs)
        for model, pairs in _pairs_by_model(db)
        if len(model["asked_languages"]) > 1
    )
    return with_verdicts(db, "spread", spreads)


def _spread(model: Record, pairs: Sequence[Record]) -> Row:
    compared = {pair[name] for pair in pairs for name in ("language", "other_language")}
    languages = len(compared) or model["measured_languages"]
    row = {**model, "languages": languages, "left_out": len(model["asked_languages"]) - languages}
    if not pairs:
        return row
    low, high = largest_size(_estimate(pair).interval(len(pairs)) for pair in pairs)
    largest = max(abs(pair["difference"]) for pair in pairs)
    row |= interval_columns("spread", largest, low, min(high, 2.0 * model["scale_width"]))
    row["bound_low"], row["bound_high"] = largest_size(
        (pair["bound_low"], pair["bound_high"]) for pair in pairs
    )
    row["widened_low"], row["widened_high"] = largest_size(
        _widened_bounds(pair, len(pairs)) for pair in pairs
    )
    if leads := [_estimate(pair) for pair in _from_english(pairs)]:
        row |= interval_columns("english_rank", *rank(leads))
    return row


def _widened_bounds(pair: Record, comparisons: int) -> tuple[float, float]:
    """Widened further, so that they hold for all of the pairs at once."""
    further = t_quantile(pair["df"], ALPHA / comparisons) / t_quantile(pair["df"])
    low, high = (
        pair[f"bound_{end}"] + further * (pair[f"widened_{end}"] - pair[f"bound_{end}"])
        for end in ("low", "high")
    )
    return low, high


def _pairs_by_model(db: Database) -> Iterator[tuple[Record, list[Record]]]:
    pairs: defaultdict[tuple[str, str], list[Record]] = defaultdict(list)
    for pair in records(db, "FROM language_pairs ORDER BY ALL"):
        pairs[pair["model"], pair["instrument"]].append(pair)
    for model in records(db, read_sql("battery_models", FOLDER)):
        yield model, pairs[model["model"], model["instrument"]]


def _from_english(pairs: Sequence[Record]) -> list[Record]:
    return [pair for pair in pairs if pair["other_language"] == ENGLISH]


def _estimate(pair: Record) -> Estimate:
    return Estimate(pair["difference"], pair["standard_error"], pair["df"])
