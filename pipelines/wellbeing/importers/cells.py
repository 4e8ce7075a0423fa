"""Cells as people type them. Each reader raises ValueError with what is wrong."""

import unicodedata
from decimal import Decimal, InvalidOperation

from wellbeing.errors import WellbeingError
from wellbeing.vocabulary import Finish, Scale, Valence

FAULTS_SHOWN = 10
LONGEST_NAME = 300
LARGEST_INDEX = 10**12

# How R, pandas, SPSS, SQL and spreadsheets write a number that is missing.
_MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "\\n", "none", "-", "–", "—"}
_VALENCES = {
    **{str(valence): valence for valence in Valence},
    **dict.fromkeys(("pos", "+", "+ve", "+1", "1", "good"), Valence.POSITIVE),
    **dict.fromkeys(("neg", "-", "-ve", "-1", "bad"), Valence.NEGATIVE),
    **dict.fromkeys(("neu", "neut"), Valence.NEUTRAL),
    "mix": Valence.MIXED,
    "unlabeled": Valence.UNLABELLED,
}
_FINISHES = {
    **{str(finish): finish for finish in Finish},
    **dict.fromkeys(("end_turn", "stop_sequence", "eos", "eos_token"), Finish.STOP),
    "max_tokens": Finish.LENGTH,
    **dict.fromkeys(("content_filter", "safety"), Finish.REFUSAL),
}
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f"))


def refuse(faults: list[str]) -> None:
    if faults:
        more = ["There are more faults."] if len(faults) > FAULTS_SHOWN else []
        raise WellbeingError("\n".join([*faults[:FAULTS_SHOWN], *more]))


def name(cell: str) -> str:
    if not (text := optional_name(cell)):
        raise ValueError("is blank. Fill it in on every row")
    return text


def optional_name(cell: str) -> str | None:
    if len(cell) > LONGEST_NAME:
        raise ValueError(f"is longer than {LONGEST_NAME} characters. Give it a short name")
    return " ".join(unicodedata.normalize("NFC", cell).translate(_INVISIBLE).split()) or None


def valence(cell: str) -> Valence:
    if (word := word_in(name(cell))) not in _VALENCES:
        raise ValueError(f"{cell!r:.60} is not one of {', '.join(Valence)}")
    return _VALENCES[word]


def finish(cell: str) -> Finish | None:
    if (word := word_in(cell)) in _MISSING:
        return None
    if word not in _FINISHES:
        raise ValueError(
            f"{cell!r:.60} is not one of {', '.join(Finish)}. "
            "A request that failed is no answer: delete its row"
        )
    return _FINISHES[word]


def is_missing(cell: str) -> bool:
    return word_in(cell) in _MISSING


def rating(cell: str, scale: Scale) -> int | None:
    return _whole(cell, *scale)


def index(cell: str) -> int | None:
    if word_in(cell).endswith((",000", ".000")):
        raise ValueError(f"{cell.strip()} may or may not be in thousands. Write only its digits")
    return _whole(cell, 0, LARGEST_INDEX)


def _whole(cell: str, lowest: int, highest: int) -> int | None:
    if (word := word_in(cell)) in _MISSING:
        return None
    try:
        number = Decimal(word.replace(",", "."))
        fractional = number != number.to_integral_value()
    except InvalidOperation:
        raise ValueError(f"{cell!r:.60} is not a number. Leave it blank if there is none") from None
    if fractional:
        raise ValueError(f"{word:.60} is not a whole number")
    if not lowest <= number <= highest:
        raise ValueError(f"{word:.60} is outside {Scale(lowest, highest)}")
    return int(number)


def word_in(cell: str) -> str:
    # A leading apostrophe is how a spreadsheet is told that `+` or `-1` is text.
    plain = unicodedata.normalize("NFKC", cell).translate(_INVISIBLE).replace("−", "-")
    return plain.strip().removeprefix("'").removesuffix(".").casefold()
