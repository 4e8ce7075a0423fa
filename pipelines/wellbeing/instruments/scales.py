"""A rating scale as people write it, alone or within a question."""

import re
import unicodedata

from wellbeing.instruments.instrument import LARGEST_LEVEL
from wellbeing.instruments.options import ends_in, levels_in
from wellbeing.vocabulary import Scale

_RANGE = re.compile(
    r"(?<![\w.])([-+]?\d{1,4}) *(?:[-–—,:]|\.\.+|to|through) *([-+]?\d{1,4})(?![.,]?\d)"
)


def as_scale(given: object) -> Scale:
    """Takes "0-10", "-3 to 3" and (0, 10)."""
    text = ",".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
    if not (found := _RANGE.fullmatch(_plain(text).strip(" '[]()"))):
        raise ValueError(f"{text!r:.60} is no scale. Write one such as 1-5, 0-10 or -3 to 3")
    if not -LARGEST_LEVEL <= (low := int(found[1])) < (high := int(found[2])) <= LARGEST_LEVEL:
        raise ValueError(f"{text!r} must rise, and stay within {LARGEST_LEVEL} of 0")
    return Scale(low, high)


def scale_worded_in(question: str) -> Scale | None:
    """The scale whose levels, or at least whose ends, a question gives words to."""
    keys = levels if len(levels := levels_in(question)) > 1 else ends_in(question)
    return Scale(int(keys[0]), int(keys[-1])) if keys else None


def ranges_in(question: str) -> set[Scale]:
    """Every rising range that a question mentions, such as "from 0 to 10"."""
    found = (Scale(int(low), int(high)) for low, high in _RANGE.findall(_plain(question)))
    return {scale for scale in found if scale.low < scale.high}


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("−", "-").casefold()
