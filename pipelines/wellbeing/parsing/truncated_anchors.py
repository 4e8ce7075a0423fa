"""Complete an anchor that the token limit cut short, if it contradicts its number or letter.

Scripts that take many tokens rarely reach the end of an anchor. Without this step, a reply that is
ambiguous in English would get a rating in Hindi.
"""

import re
from functools import lru_cache

from wellbeing.parsing.tokens import anchor_phrases

# At least two words are needed, since `6, a` need not continue as `a little happy`.
_WORDS_AFTER_MARKS = re.compile(r"(?:[=:.。,()—-] ){0,2}+(\S+ .+)")
_WORDS_SEARCHED = 24


def complete_conflicting_anchor(
    words: list[str], markers: tuple[str, ...], anchors: tuple[str, ...]
) -> list[str]:
    """Complete `7 = a little hap`, so that the contradiction is found as in an uncut reply.

    `markers` holds the number or letter of each anchor.
    """
    ending = words[-_WORDS_SEARCHED:]
    last = max((place for place, word in enumerate(ending) if word in markers), default=None)
    if last is None or not (after := _WORDS_AFTER_MARKS.fullmatch(" ".join(ending[last + 1 :]))):
        return words
    prefix, indexes = after[1], _index_by_anchor(anchors)
    candidates = [anchor for anchor in indexes if anchor.startswith(prefix)]
    if not candidates or markers.index(ending[last]) in map(indexes.get, candidates):
        return words
    return words[: -len(prefix.split(" "))] + candidates[0].split(" ")


@lru_cache(maxsize=1024)
def _index_by_anchor(anchors: tuple[str, ...]) -> dict[str, float | None]:
    return {" ".join(phrase): sense.value for phrase, sense in anchor_phrases(anchors, 0)}
