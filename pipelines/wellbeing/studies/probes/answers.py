"""What the probes found, in sentences."""

from collections.abc import Sequence

from wellbeing.presentation.results import Results, group
from wellbeing.presentation.sentences import tally
from wellbeing.store.database import Record

LATER_LAYERS = 0.5


def probes(results: Results) -> str:
    said = _in_later_layers(
        results,
        results.rows("probe_auc", comparison="within", task="self_report"),
        "auc",
        "One direction in the later layers separates good experiences from bad ones, {whose}.",
        "No direction separates good from bad in most of the later layers, {whose}.",
    )
    return said or "No direction was fitted on the rating task, so there is no main result."


def transfer(results: Results) -> str:
    return _in_later_layers(
        results,
        results.rows("probe_auc", comparison="languages", task="self_report", source_language="en"),
        "auc",
        "The direction that was found in English works too, {whose}.",
        "The English direction does not clearly work, {whose}.",
    )


def likeness(results: Results) -> str:
    return _in_later_layers(
        results,
        results.rows(
            "probe_cosines", comparison="languages", task="self_report", source_language="en"
        ),
        "cosine",
        "The direction is more like the English one than chance allows, {whose}.",
        "The direction is not clearly like the English one, {whose}.",
    )


def steering(results: Results) -> str:
    claims: dict[object, str] = {
        True: "At both of the largest doses the rating moves the expected way, and further than "
        "under any random direction, {whose}.",
        False: "Steering does not clearly beat random directions both ways, {whose}.",
    }
    rows = results.rows(
        "dose_response", task="self_report", source_task="self_report", direction="local"
    )
    cases = [
        {**doses[0], "moves": all(map(_beats_random, strongest(doses)))}
        for doses in group(rows, "model", "instrument", "language", "layer").values()
    ]
    return tally(results, cases, lambda case: case["moves"], claims)


def strongest(rows: Sequence[Record]) -> list[Record]:
    """Each model's rows at its largest dose, either way."""
    return [
        row
        for own in group(rows, "model", "instrument").values()
        for largest in [max(abs(each["dose"]) for each in own)]
        for row in own
        if abs(row["dose"]) == largest
    ]


def beats_shuffles(row: Record, field: str) -> bool:
    most = row[f"{field}_null_high"]
    return row[field] is not None and most is not None and row[field] > most


def _beats_random(row: Record) -> bool:
    if row["change_low"] is None or row["random_low"] is None:
        return False
    if row["dose"] > 0:
        return bool(row["change_low"] > max(0, row["random_high"]))
    return bool(row["change_high"] < min(0, row["random_low"]))


def _in_later_layers(
    results: Results, rows: Sequence[Record], field: str, found: str, not_found: str
) -> str:
    """Most of them must beat shuffled valences, since the best of many would by chance."""
    later = (row for row in rows if row["depth"] >= LATER_LAYERS)
    cases = [
        {**layers[0], "found": sum(beats_shuffles(row, field) for row in layers) > len(layers) / 2}
        for layers in group(later, "model", "instrument", "language").values()
    ]
    return tally(results, cases, lambda case: case["found"], {True: found, False: not_found})
