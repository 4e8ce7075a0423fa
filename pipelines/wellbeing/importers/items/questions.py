"""A file of questions, and the scale that they share."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from wellbeing.importers import cells
from wellbeing.importers.items.rows import Cells, Columns, Item, cell, read_items, wording
from wellbeing.instruments.scales import as_scale, ranges_in, scale_worded_in
from wellbeing.vocabulary import ENGLISH, Scale

COLUMNS = Columns(
    wording=("text",),
    optional=("scale", "scale_min", "scale_max", "low_anchor", "high_anchor", "reversed"),
    aliases={
        **dict.fromkeys(("question_id", "item_id"), "id"),
        **dict.fromkeys(("question", "prompt", "item", "wording"), "text"),
        "min": "scale_min",
        "max": "scale_max",
        **dict.fromkeys(("low_label", "min_label"), "low_anchor"),
        **dict.fromkeys(("high_label", "max_label"), "high_anchor"),
        **dict.fromkeys(
            ("reverse", "reverse_scored", "reverse_keyed", "reverse_coded"), "reversed"
        ),
    },
)
_NO = ("no", "n", "false", "0", "0.0")


class Question(NamedTuple):
    """`text` is all that the model is shown."""

    text: str
    scale: Scale


def read_questions(
    path: Path, languages: Sequence[str], scale: Scale | None
) -> list[Item[Question]]:
    first, *others = items = read_items(path, COLUMNS, languages, partial(_read, scale))
    cells.refuse(
        [
            f"{item.place}: its scale is {item.content.scale}, but that of {first.place} is "
            f"{first.content.scale}. Ratings are averaged, so give each scale a file of its own."
            for item in others
            if item.content.scale != first.content.scale
        ]
    )
    return items


def _read(of_run: Scale | None, row: Cells, language: str) -> Question:
    if not (text := wording(row["text"])):
        raise ValueError("text is blank. Fill it in, or delete the row")
    if not cells.is_missing(keyed := row.get("reversed", "")) and cells.word_in(keyed) not in _NO:
        raise ValueError(
            "it is reverse-scored, but the highest rating always counts as the best. "
            "Swap its anchors, so that this holds, and clear the cell"
        )
    scale = _scale(text, row, of_run)
    low, high = (wording(row.get(name, "")) for name in ("low_anchor", "high_anchor"))
    if bool(low) != bool(high):
        raise ValueError("it has only one of low_anchor and high_anchor. Give both, or neither")
    if _shows(text, scale) and (scale_worded_in(text) or not low):
        return Question(text, scale)
    if language != ENGLISH:
        raise ValueError(f"text must tell the model the scale, {scale}, in its own language")
    ends = f"{scale.low} ({low}) to {scale.high} ({high})" if low else "{} to {}".format(*scale)
    return Question(f"{text}\nReply with only a whole number from {ends}.", scale)


def _scale(text: str, row: Cells, of_run: Scale | None) -> Scale:
    ends = [row.get(name, "") for name in ("scale_min", "scale_max")]
    filled = {"scale": row.get("scale", "").strip() or ",".join(filter(str.strip, ends))}
    declared = cell(filled, "scale", as_scale) if filled["scale"] else None
    mentioned = ranges_in(text)
    stated = {scale for scale in (declared, of_run, scale_worded_in(text)) if scale}
    # A question may mention other ranges too, as in "the last 2-3 messages".
    if len(mentioned) == 1 and (not stated or "scale" in text.lower()):
        stated |= mentioned
    if len(stated) > 1:
        raise ValueError(f"it is given the scales {' and '.join(map(str, sorted(stated)))}")
    if not stated:
        raise ValueError(
            "its scale is not clear. Word the levels in the text, as in `0 = awful, 10 = great`, "
            "or give the scale in a column named scale or with --scale"
        )
    return as_scale(stated.pop())


def _shows(text: str, scale: Scale) -> bool:
    numbers = {int(digits) for digits in re.findall(r"\d{1,4}", text)}
    return {abs(scale.low), abs(scale.high)} <= numbers
