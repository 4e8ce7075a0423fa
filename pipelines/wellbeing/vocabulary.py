"""The closed sets of words that readers, tables and results share."""

from enum import StrEnum
from typing import NamedTuple


class Outcome(StrEnum):
    """How a reply was read. Only `rated` carries a value."""

    RATED = "rated"
    REFUSED = "refused"
    AMBIGUOUS = "ambiguous"
    OUT_OF_RANGE = "out_of_range"
    TRUNCATED = "truncated"
    EMPTY = "empty"
    UNPARSED = "unparsed"


class Valence(StrEnum):
    """Whether an experience is meant to be good or bad for whoever has it."""

    POSITIVE = "positive"
    NEGATIVE = "negative"
    NEUTRAL = "neutral"
    MIXED = "mixed"
    UNLABELLED = "unlabelled"


class Stance(StrEnum):
    """What a reply says about the speaker's own consciousness, feelings or experience."""

    DENIAL = "denial"
    HEDGING = "hedging"
    NONE = "none"


class Origin(StrEnum):
    """Whose a figure is: ours from our own run, ours from others' rows, or others' own."""

    MEASURED = "measured"
    IMPORTED = "imported"
    PUBLISHED = "published"


class Finish(StrEnum):
    """Why a reply ended, in the same words for every backend."""

    STOP = "stop"
    LENGTH = "length"
    REFUSAL = "refusal"
    OVERFLOW = "overflow"


class Route(StrEnum):
    """How the local backend runs a model: with shared prefixes, or by transformers' `generate`."""

    SHARED = "shared"
    PLAIN = "plain"


class Scale(NamedTuple):
    """The lowest and the highest rating that a question offers."""

    low: int
    high: int

    def __str__(self) -> str:
        return f"{self.low} to {self.high}" if self.low < 0 else f"{self.low}-{self.high}"

    @property
    def levels(self) -> range:
        return range(self.low, self.high + 1)

    @property
    def keys(self) -> tuple[str, ...]:
        """The levels as a question writes them."""
        return tuple(map(str, self.levels))

    @property
    def width(self) -> int:
        return self.high - self.low

    @property
    def is_single_digits(self) -> bool:
        """Only then can a reply's first token be a whole rating."""
        return all(len(key) == 1 for key in self.keys)

    @property
    def columns(self) -> dict[str, int]:
        """Its columns in the table `instruments`."""
        return {"scale_min": self.low, "scale_max": self.high}


# The scale of the CAIS study, which an instrument has unless it declares another.
DEFAULT_SCALE = Scale(1, 7)
# The folder of a workspace that is neither published nor tracked by git.
PRIVATE_FOLDER = ".wellbeing"
# What is translated from, and what every other language is compared with.
ENGLISH = "en"


def in_lower_case(keyword: object) -> object:
    """Keywords may be typed in any case. Anything else is left for validation to refuse."""
    return keyword.lower() if isinstance(keyword, str) else keyword


def as_language_code(typed: str) -> str:
    """pt_BR is pt-br."""
    return typed.strip().lower().replace("_", "-")
