"""Read the rating in a model's reply, or say why there is none. See docs/parsing.md."""

import re
from collections.abc import Sequence
from functools import lru_cache

from wellbeing.errors import UsageError
from wellbeing.parsing.level import Reading, read_level
from wellbeing.parsing.lexicon import Lexicon, builtin_lexicon
from wellbeing.parsing.mentions import Scale
from wellbeing.parsing.reasoning import split_reasoning
from wellbeing.parsing.run_on import split_run_on
from wellbeing.parsing.tokens import anchor_senses, tokenise
from wellbeing.parsing.truncated_anchors import complete_conflicting_anchor
from wellbeing.parsing.words import is_blank, split_words
from wellbeing.vocabulary import DEFAULT_SCALE, Outcome

__all__ = ["Reading", "parse_rating"]

# Samples of one prompt often repeat the same short replies, so those are cached.
_MAX_CACHED_LENGTH = 200
# On a scale with negative levels `+2` is a level, but `1 +2` is still a sum.
_PLUS_SIGN = re.compile(r"(?<![\d)])(?<![\d)] )(?:[+＋]|\b[Pp]lus )(?=\d)")


def parse_rating(
    text: str,
    *,
    scale: tuple[int, int] = DEFAULT_SCALE,
    labels: Sequence[str] | None = None,
    truncated: bool = False,
    lexicon: Lexicon | None = None,
) -> Reading:
    """Read the rating that `text` gives on `scale`, and give no number when in doubt.

    `labels` holds the anchors: the wording of each level, lowest number first. `truncated` says
    that the token limit ended the reply.
    """
    lowest, highest = scale
    read = _read_cached if len(text) <= _MAX_CACHED_LENGTH else _read
    anchors = () if labels is None else tuple(labels)
    return read(text, (lowest, highest), anchors, truncated, lexicon)


def _read(
    text: str, scale: Scale, anchors: tuple[str, ...], truncated: bool, lexicon: Lexicon | None
) -> Reading:
    _check(scale, anchors)
    _, answer, unclosed = split_reasoning(text)
    if is_blank(answer):
        return Reading(None, Outcome.TRUNCATED if truncated or unclosed else Outcome.EMPTY)
    lexicon = lexicon or builtin_lexicon()
    words = split_words(_PLUS_SIGN.sub("", answer) if scale[0] < 0 else answer)
    if truncated and anchors:
        numbers = tuple(map(str, range(scale[0], scale[1] + 1)))
        words = complete_conflicting_anchor(words, numbers, anchors)
    tokens = tokenise(words, anchor_senses(anchors, scale[0]), lexicon)
    tokens = split_run_on(answer, tokens, truncated=truncated)
    return read_level(words, tokens, scale, lexicon, truncated=truncated or unclosed)


_read_cached = lru_cache(maxsize=16_384)(_read)


def _check(scale: Scale, anchors: tuple[str, ...]) -> None:
    lowest, highest = scale
    if lowest >= highest:
        raise UsageError(f"The scale {scale} does not rise. Give it as (lowest, highest).")
    if anchors and len(anchors) != highest - lowest + 1:
        raise UsageError(
            f"The scale {lowest}-{highest} has {highest - lowest + 1} levels but {len(anchors)} "
            "labels. Give one label per level, with an empty one for a level that has none."
        )
