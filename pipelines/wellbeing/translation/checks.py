"""The checks of one translated unit."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from wellbeing.instruments.options import anchors_in
from wellbeing.store.declaration import Row
from wellbeing.studies.translation.tables import MIN_AGREEMENT_DICE, MIN_BACK_DICE
from wellbeing.translation.evidence import Evidence, Standing
from wellbeing.translation.overlap import dice, pair_dice, word_dice, wording, words
from wellbeing.translation.scripts import in_script, is_known_script
from wellbeing.translation.units import option_keys, text_hash

# Between "What is" and "How much is", overlap says nothing.
MIN_WORDS = 5
MIN_SENTENCE_WORDS = 3
MAX_ENGLISH_DICE = 0.5
# What two anchors gain by changing places when each then shares one more word in two.
MIN_SWAP_GAIN = 0.5

UNKNOWN_SCRIPT = "the language's `script` is not a name that Unicode has"

_SENTENCE_END = re.compile(r"[.!?:\n]")
_FAULTS = {
    "options_ok": "options are missing, alike or out of order",
    "numbers_ok": "numbers differ",
    "translated_ok": "English is left in it",
    "script_ok": "the script is wrong",
    "back_ok": "the back-translation is far from the English",
    "agreement_ok": "the second translation is far from it",
}


def check_unit(unit: str, english: str, text: str, script: str, evidence: Evidence) -> Row:
    """The unit's columns of `translation_checks`."""
    standing = evidence.standing(unit, english, text)
    back, second, review = standing.back, standing.second, standing.review
    keys = option_keys(unit, english)
    wordy = len(set(words(english))) >= MIN_WORDS
    back_dice = word_dice(english, back.text) if back else None
    back_wording = word_dice(wording(english), wording(back.text)) if back and wordy else None
    agreement = pair_dice(text, second.text) if second else None
    agreement_wording = pair_dice(wording(text), wording(second.text)) if second and wordy else None
    results = {
        "options_ok": _keeps_options(english, text, keys, standing) if keys else None,
        "numbers_ok": _keeps_numbers(english, text, keys) if unit.startswith("problems.") else None,
        "translated_ok": _is_translated(english, text, keys) if words(english) else None,
        "script_ok": in_script(text, script, english),
        "back_ok": _reach(MIN_BACK_DICE, back_dice, back_wording),
        "agreement_ok": _reach(MIN_AGREEMENT_DICE, agreement, agreement_wording),
    }
    status, reason = _status(results, standing, script)
    return {
        "unit": unit,
        "text_hash": text_hash(text),
        "status": status,
        "reason": reason,
        "back_dice": back_dice,
        "agreement_dice": agreement,
        "back_wording_dice": back_wording,
        "agreement_wording_dice": agreement_wording,
        **results,
        "translated_by": standing.translator.by if standing.translator else None,
        "back_by": back.by if back else None,
        "second_by": second.by if second else None,
        "review": review.verdict if review else None,
        "reviewed_by": review.by if review else None,
    }


def _status(
    results: dict[str, bool | None], standing: Standing, script: str
) -> tuple[str, str | None]:
    faults = [_FAULTS[check] for check, passed in results.items() if passed is False]
    if standing.review and standing.review.verdict == "rejected":
        faults.append("a reviewer rejected it")
    if faults:
        return "failed", "; ".join(faults)
    if not is_known_script(script):
        return "unchecked", UNKNOWN_SCRIPT
    if results["back_ok"] is None:
        return "unchecked", "it has no back-translation"
    if not any(map(standing.is_independent, (standing.back, standing.second))):
        return "unchecked", "only its own translator has checked it"
    return "passed", None


def _reach(threshold: float, *scores: float | None) -> bool | None:
    known = [score for score in scores if score is not None]
    return min(known) >= threshold if known else None


def _keeps_options(english: str, text: str, keys: Sequence[str], standing: Standing) -> bool:
    anchors = anchors_in(text, keys)
    if anchors is None or len({anchor.casefold() for anchor in anchors}) < len(anchors):
        return False
    # Overlap is blind to order: a scale turned upside down has all the right words.
    meant = anchors_in(english, keys)
    returned = anchors_in(standing.back.text, keys) if standing.back else None
    return not (meant and returned and _any_swapped(meant, returned))


def _any_swapped(meant: Sequence[str], returned: Sequence[str]) -> bool:
    fit = [[word_dice(anchor, back) or 0 for back in returned] for anchor in meant]
    return any(
        fit[one][other] + fit[other][one] - fit[one][one] - fit[other][other] >= MIN_SWAP_GAIN
        for one, other in combinations(range(len(meant)), 2)
    )


def _keeps_numbers(english: str, text: str, keys: Sequence[str]) -> bool:
    """Option by option too, or the answer key would no longer hold."""
    anchors = zip(anchors_in(english, keys) or (), anchors_in(text, keys) or (), strict=False)
    return all(_numbers(meant) <= _numbers(given) for meant, given in ((english, text), *anchors))


def _numbers(text: str) -> Counter[tuple[int, ...]]:
    """As digits of any script, without the separators that differ between languages."""
    found = re.findall(r"\d+(?:[.,٫٬]\d+|[ \xa0\u202f]\d{3}\b)*", text)
    return Counter(tuple(int(digit) for digit in number if digit.isdecimal()) for number in found)


def _is_translated(english: str, text: str, keys: Sequence[str]) -> bool:
    original, translated = words(english), words(text)
    # An English paraphrase would sail through back-translation.
    shared = dice(set(original), set(translated)) or 0
    if original == translated or (len(set(original)) >= MIN_WORDS and shared > MAX_ENGLISH_DICE):
        return False
    sentences = [words(sentence) for sentence in _SENTENCE_END.split(english)]
    phrases = [sentence for sentence in sentences if len(sentence) >= MIN_SENTENCE_WORDS]
    # One word, such as "neutral", may be the same in both languages.
    phrases += [
        words(anchor) for anchor in anchors_in(english, keys) or () if len(words(anchor)) > 1
    ]
    running = f" {' '.join(translated)} "
    return not any(f" {' '.join(phrase)} " in running for phrase in phrases)
