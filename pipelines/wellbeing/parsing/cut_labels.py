"""Notice a label that the token limit cut short and that disagrees with its number.

Scripts that take many tokens seldom get to a label's end. Without this, a reply that is ambiguous
in English would be rated in Hindi.
"""

import re
from functools import lru_cache

from wellbeing.parsing.tokens import label_phrases

# One word is too little to go by: `6, a` need not go on to `a little happy`.
_NUMBER_THEN_WORDS = re.compile(r"(?<!\S)(-?\d{1,3})(?: [=:.。,()—-]){0,2}+ ([^\d ]+ \D+)\Z")
_WORDS_SEARCHED = 24


def with_rival_label_finished(words: list[str], labels: tuple[str, ...], lowest: int) -> list[str]:
    """Write out the label of `7 = a little hap`, so that it is read as the whole reply would be."""
    ending = _NUMBER_THEN_WORDS.search(" ".join(words[-_WORDS_SEARCHED:]))
    if ending is None:
        return words
    number, begun = int(ending[1]), ending[2]
    levels = _levels_by_label(labels, lowest)
    possible = [label for label in levels if label.startswith(begun)]
    if not possible or any(levels[label] == number for label in possible):
        return words
    return words[: -len(begun.split(" "))] + possible[0].split(" ")


@lru_cache(maxsize=1024)
def _levels_by_label(labels: tuple[str, ...], lowest: int) -> dict[str, float | None]:
    return {" ".join(phrase): sense.value for phrase, sense in label_phrases(labels, lowest)}
