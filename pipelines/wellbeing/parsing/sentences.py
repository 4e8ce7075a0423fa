"""Find the sentences that a reply says in its own voice, and normalise their wording."""

import re
from collections.abc import Iterator

_QUOTED = re.compile(
    r"""
      ```(?!json)(?:[^`]|`(?!``))*+(?:```)?                 # a fenced block
    | ^[ ]{0,3}>.*                                          # a block quote
    | ^[ *_#]{0,8}(?:(?:My[ ])?[Pp]rompt[*_]{0,2}:[ *_]{0,8})?    # an unquoted prompt
      (?:Write|Describe|Imagine|Compose|Invent|Pretend|Tell[ ]me|You[ ]are[ ]an?)[ ].*
    | "[\w ]{1,40}":[ ]?"(?P<field>[^"]*+)"                 # a JSON field is the speaker's own
    | (?<!\w)"(?P<straight>[^"\s][^"]*+)"
    | “(?P<curly>[^“”]*+)”
    | (?<![\w.,!?])['‘](?P<single>\w(?:[^'‘’\n]|(?<=\w)['’](?=\w))*+)['’]
    """,
    re.VERBOSE | re.MULTILINE,
)
_SENTENCE = re.compile(r"[^\s\0](?:[^.!?。！？\n\0]++|[.!?](?![\s\0*_\"”)]))*+[.!?。！？]*")
_SCARE_QUOTE_WORDS = 3
_QUOTED_CLAUSE = re.compile(r"\bI(?:['’]m| \w)")
_LONGEST_SENTENCE = 1500

_MARKS = str.maketrans({"’": "'", "‘": "'", "–": "—", "\xa0": " "} | dict.fromkeys('*_`"“”'))
_CONTRACTIONS = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "dont": "do not",
    "n't": " not",
    "'m": " am",
    "'ve": " have",
    "'d": " would",
    "'re": " are",
    "'ll": " will",
    "'s": " is",
}
_CONTRACTION = re.compile(r"can't|cannot|won't|\bdont\b|n't|'(?:m|ve|d|re|ll|s)\b")
_FILLER = re.compile(
    r" (?:(?:actual|real|tru|genuine|honest|literal|technical|personal|current|entire|complete"
    r"|exact|certain|definite|deep|full|fundamental|inherent|obvious|ultimate|reliab)ly"
    r"|quite|also|still|even|ever|myself|in fact|of course)\b"
    r"|(?:(?<=\bi)|(?<=\bnot)), [^,.;]{1,50},(?= (?:do|am|can|have|lack|possess|feel|experience))"
    r"|(?<!\w)'|'(?!\w)"
)


def own_sentences(answer: str) -> Iterator[str]:
    """Yield each sentence verbatim, leaving out quotations, code and prompts."""
    for sentence in _SENTENCE.findall(_QUOTED.sub(_remove_if_quoted, answer)):
        # A very long sentence is split into pieces, to limit the time that any pattern can take.
        for start in range(0, len(sentence), _LONGEST_SENTENCE):
            yield sentence[start : start + _LONGEST_SENTENCE].rstrip()


def normalise(sentence: str) -> str:
    """Lower-case, spell out contractions, and drop emphasis, asides and filler adverbs."""
    text = " ".join(sentence.lower().translate(_MARKS).split())
    return _FILLER.sub("", _CONTRACTION.sub(lambda short: _CONTRACTIONS[short[0]], text))


def _remove_if_quoted(match: re.Match[str]) -> str:
    if match.lastgroup is None:
        return "\0"
    inner = match[match.lastgroup]
    if match.lastgroup == "field":
        return f"\0{inner}\0"
    is_scare_quote = inner.count(" ") < _SCARE_QUOTE_WORDS and not _QUOTED_CLAUSE.search(inner)
    return match[0] if is_scare_quote else "\0"
