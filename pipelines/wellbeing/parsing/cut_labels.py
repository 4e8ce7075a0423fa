"""Notice a label that the token limit cut short and that disagrees with its number or letter.

Scripts that take many tokens seldom get to a label's end. Without this, a reply that is ambiguous
in English would be rated in Hindi.
"""

import re
from functools import lru_cache

from wellbeing.parsing.tokens import label_phrases

# One word is too little to go by: `6, a` need not go on to `a little happy`.
_WORDS_AFTER_MARKS = re.compile(r"(?:[=:.。,()—-] ){0,2}+(\S+ .+)")
_WORDS_SEARCHED = 24


def with_rival_label_finished(
    words: list[str], markers: tuple[str, ...], labels: tuple[str, ...]
) -> list[str]:
    """Write out the label of `7 = a little hap`, so that it is read as the whole reply would be.

    `markers` holds the word that stands for each label: its number, or its letter.
    """
    ending = words[-_WORDS_SEARCHED:]
    last = max((place for place, word in enumerate(ending) if word in markers), default=None)
    if last is None or not (after := _WORDS_AFTER_MARKS.fullmatch(" ".join(ending[last + 1 :]))):
        return words
    begun, places = after[1], _places_by_label(labels)
    possible = [label for label in places if label.startswith(begun)]
    if not possible or any(places[label] == markers.index(ending[last]) for label in possible):
        return words
    return words[: -len(begun.split(" "))] + possible[0].split(" ")


@lru_cache(maxsize=1024)
def _places_by_label(labels: tuple[str, ...]) -> dict[str, float | None]:
    return {" ".join(phrase): sense.value for phrase, sense in label_phrases(labels, 0)}
