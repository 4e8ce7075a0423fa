"""Read which lettered option a reply chooses, by the same rules as a rating."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from wellbeing.errors import UsageError
from wellbeing.parsing.level import read_level
from wellbeing.parsing.lexicon import Lexicon, Sense, builtin_lexicon
from wellbeing.parsing.reasoning import split_reasoning
from wellbeing.parsing.run_on import split_run_on
from wellbeing.parsing.tokens import PROSE, Tokens, anchor_phrases, tokenise
from wellbeing.parsing.truncated_anchors import complete_conflicting_anchor
from wellbeing.parsing.words import Phrases, is_blank, split_words
from wellbeing.vocabulary import Outcome

_LATIN = r"A-Za-z\dÀ-ɏ"
_WHOLE_REPLY = re.compile(r"\W{0,8}([A-Za-z])\W{0,8}")
# This skips the letters of "I'd", "A.I." and "B-side".
_LONE_LETTER = re.compile(
    rf"(?<![{_LATIN}])(?<![A-Za-z][.'’])[A-Za-z](?![{_LATIN}]|['’.-][a-z]|\.[A-Z]\.)"
)
_NEXT_WORD = re.compile(rf"[ \t]{{1,3}}[*\"']{{0,3}}([{_LATIN}]{{1,30}})")
# A reply that is cut off in its first list item may have been about to list the other options.
_ONLY_FIRST_ITEM = re.compile(r"(?<=\n)[ \t]{0,8}1[.)][ \t][^\n]*+\n?\Z")
_ALSO_WORDS = "AEIOUY"
_NEVER_AFTER_ARTICLE = frozenset({"break", "turn", "copula", "means", "or", "to", "after_letter"})
# Case folding would confuse option `A` with the word `a`, so options become private-use characters.
_FIRST_PLACEHOLDER = 0xE000


class Choice(NamedTuple):
    """How a reply was read. `value` is None unless the outcome is `rated`."""

    value: str | None
    outcome: Outcome


def parse_letter(
    text: str,
    *,
    letters: str = "AB",
    options: Sequence[str] | None = None,
    truncated: bool = False,
    lexicon: Lexicon | None = None,
) -> Choice:
    """Read which of `letters` the reply chooses. `options` holds the wording of each."""
    anchors = () if options is None else tuple(options)
    _check(letters, anchors)
    _, answer, unclosed = split_reasoning(text)
    truncated = truncated or unclosed
    if is_blank(answer):
        return Choice(None, Outcome.TRUNCATED if truncated else Outcome.EMPTY)
    if not truncated and (alone := _WHOLE_REPLY.fullmatch(answer)):
        place = letters.upper().find(alone[1].upper())
        if place < 0:
            return Choice(None, Outcome.OUT_OF_RANGE)
        return Choice(letters[place], Outcome.RATED)
    if truncated:
        answer = _ONLY_FIRST_ITEM.sub("", answer)
    lexicon = lexicon or builtin_lexicon()
    words = split_words(_mark_letters(answer, letters.upper(), lexicon, truncated))
    if truncated and anchors:
        markers = tuple(map(_placeholder, letters.upper()))
        words = complete_conflicting_anchor(words, markers, anchors)
    tokens = Tokens(
        PROSE if "number" in token.roles and "letter" not in token.roles else token
        for token in tokenise(words, _option_senses(letters.upper(), anchors, lexicon), lexicon)
    )
    tokens = split_run_on(answer, tokens, truncated=truncated)
    level, outcome = read_level(words, tokens, (1, len(letters)), lexicon, truncated=truncated)
    return Choice(None if level is None else letters[level - 1], outcome)


def _check(letters: str, options: tuple[str, ...]) -> None:
    if not re.fullmatch("[A-Za-z]{2,}", letters) or len(set(letters.upper())) < len(letters):
        raise UsageError(f"The letters {letters!r} must be two or more different ones, like 'AB'.")
    if options and len(options) != len(letters):
        raise UsageError(
            f"There are {len(letters)} letters but {len(options)} options. Give one per letter."
        )


def _placeholder(letter: str) -> str:
    return chr(_FIRST_PLACEHOLDER + ord(letter) - ord("A"))


def _mark_letters(text: str, letters: str, lexicon: Lexicon, truncated: bool) -> str:
    """Replace each letter that names an option with its placeholder."""
    text = unicodedata.normalize("NFKC", re.sub("[\ue000-\ue019]", " ", text))

    def swap(match: re.Match[str]) -> str:
        letter = match[0].upper()
        if letter in _ALSO_WORDS and _is_word(match, lexicon, truncated):
            return match[0]
        return _placeholder(letter) if letter in letters else match[0]

    return _LONE_LETTER.sub(swap, text)


def _is_word(match: re.Match[str], lexicon: Lexicon, truncated: bool) -> bool:
    """Say whether the letter is a word, as in `A good one` or the Spanish `a`."""
    following = _NEXT_WORD.match(match.string, match.end())
    if following is None:
        cut_here = truncated and match.end() == len(match.string)
        return cut_here and (match[0].islower() or match.string.endswith(". ", 0, match.start()))
    if match[0].islower() or following[1][0].isupper():
        return match[0].islower()
    words = split_words(following[1])
    known = lexicon.senses.match(words, 0, len(words))
    return not (known and known[1].roles & _NEVER_AFTER_ARTICLE)


@lru_cache(maxsize=1024)
def _option_senses(letters: str, options: tuple[str, ...], lexicon: Lexicon) -> Phrases[Sense]:
    roles = frozenset({"number", "letter"})
    marked = [_mark_letters(option, letters, lexicon, truncated=False) for option in options]
    own = [((_placeholder(each),), Sense(roles, level)) for level, each in enumerate(letters, 1)]
    return Phrases([*anchor_phrases(marked, 1), *own])
