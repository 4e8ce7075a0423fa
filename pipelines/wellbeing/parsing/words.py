"""Split text into words, with one spelling whatever the script, accents or markup."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

EMPHASIS = "\x01"
"""A marker word that is inserted before a number in bold, in quotes or in backticks."""

_REPLACEMENTS = {
    **dict.fromkeys("‘’ʼ´", "'"),
    **dict.fromkeys("“”„«»「」『』", '"'),
    **dict.fromkeys("‐‑‒–−", "-"),
    **dict.fromkeys("。।॥۔", "。"),
    **dict.fromkeys("،、", ","),
    **dict.fromkeys("~〜～", "~"),
    **dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n"),
    **dict.fromkeys("ىیئ", "ي"),
    **dict.fromkeys("ةہھۃۂ", "ه"),
    "ک": "ك",
    "ँ": "ं",
    "؟": "?",
    "؛": ";",
    "٫": ".",
    "٬": ",",
    "٪": "%",
    "⁄": "/",
    "―": "—",
    "，": " , ",
    "：": " : ",
    "ـ": "",
    "़": "",
    "½": " ½ ",
    "🔟": "10",
    "\ufffd": "",  # The token limit can cut a character in two, which leaves this one.
    EMPHASIS: " ",
}


class _Folding(dict[int, str]):
    """A table for `str.translate` that computes and caches each character on first use."""

    def __missing__(self, code: int) -> str:
        folded = self[code] = _fold_character(chr(code))
        return folded


def _fold_character(character: str) -> str:
    if character in _REPLACEMENTS:
        return _REPLACEMENTS[character]
    category, name = unicodedata.category(character), unicodedata.name(character, "")
    if category == "Nd":
        return str(unicodedata.decimal(character))
    if category == "No":
        enclosed = "CIRCLED" in name or "PARENTHESIZED" in name
        return f" {unicodedata.numeric(character):g} " if enclosed else character
    if category in ("Cf", "Me") or (category == "Mn" and not name.startswith("DEVANAGARI")):
        return ""
    plain = unicodedata.normalize("NFKD", character).casefold()
    return plain if plain == character else "".join(map(_fold_character, plain))


_FOLDING = _Folding()

_MARKUP = (
    (r"\\[dt]?frac\s?\{(\d{1,3})\}\s?\{(\d{1,3})\}", r" \1/\2 "),
    # A tag too long to be HTML names a field.
    (r"<(?!strong)(\w{5,24})>(?=[^<>\n]{1,12}(?:</\1>|\Z))", r"\n\1: "),
    (r"\\n|</\w{1,20}>|<br ?/?>|<\|\w{1,20}\|>|<(?:end_of_turn|eos|pad|turn\|)>", "\n"),
    (
        r"\\(?:text|math)[a-z]{0,4}|\\[()\[\]]|<(?:[bip]|em|strong|span|div|h\d)>|```[a-z]{0,10}",
        " ",
    ),
    (r"\$(\d[\d./ ]{0,8})\$", r" \1 "),
)
_MARKUP_RULES = [(re.compile(pattern), plain) for pattern, plain in _MARKUP]
_HAS_MARKUP = re.compile(r"[\\<`$]")

_HAN = r"\u3007\u3400-\u9fff"
_LETTER = rf"(?:[^\W\d_{_HAN}]|[\u0900-\u0963\u0980-\u0dff])"  # with Indic vowel signs
_WORD = re.compile(
    rf"""
      [a-z]++(?:'[a-z]++|\d[a-z\d]*+)*+(?!{_LETTER})    # "don't", "qwen3"
    | (?:(?<![\w)%*-])-|(?<=[{_HAN}])(?<![分])-|(?<=\*)(?<![\w)]\*\*)-|(?<![\w.。])\.|[$€£#])?
      \d++(?:[.,:]\d++)*+(?:(?!ish)[a-z]++)?                    # "-3", "5.5", "3:30", "2nd", "$5"
    | [{_HAN}]
    | {_LETTER}++
    | \.{{2,}}+
    | (?<![a-z])-(?![a-z])|-(?=\s)|(?<=\s)-             # a dash, but no hyphen
    | (?<![\w"])[<>](?=\d)|(?<=\ )[<>](?=\ \d)          # a bound, but no tag or quotation
    | [^\s\w*"'`\\\[\]{{}}<>\#$¿¡-] | [^\W_] | \n
    """,
    re.VERBOSE,
)
_EMPHASISED = re.compile(r"""(?:\*\*|["`])(?=\d{1,3}(?:\*\*|["`]))""")


def fold(text: str) -> str:
    """Lower the case, drop accents and invisible marks, and write every digit in ASCII."""
    return text.translate(_FOLDING)


def is_blank(text: str) -> bool:
    """Say whether `text` holds nothing but space and invisible marks."""
    return not fold(text).strip()


def split_words(text: str) -> list[str]:
    """Return the folded words, numbers and punctuation of `text`. A Han character is a word."""
    text = fold(text)
    if _HAS_MARKUP.search(text):
        for pattern, plain in _MARKUP_RULES:
            text = pattern.sub(plain, text)
    return _WORD.findall(_EMPHASISED.sub(f" {EMPHASIS}", text))


Meaning = TypeVar("Meaning")


class _Node(dict[str, "_Node[Meaning]"], Generic[Meaning]):
    """A trie node: the words that can come next, and the meaning if a phrase ends here."""

    meaning: Meaning | None = None


class Phrases(Generic[Meaning]):
    """Phrases of one or more words, each with a meaning, looked up longest first."""

    def __init__(self, entries: Iterable[tuple[tuple[str, ...], Meaning]]) -> None:
        self._root: _Node[Meaning] = _Node()
        for phrase, meaning in entries:
            node = self._root
            for word in phrase:
                node = node[word] if word in node else node.setdefault(word, _Node())
            node.meaning = meaning
        self.first_words = frozenset(self._root)

    def match(self, words: Sequence[str], start: int, stop: int) -> tuple[int, Meaning] | None:
        """Return the end and meaning of the longest phrase that opens `words[start:stop]`."""
        found = None
        node = self._root
        while start < stop and words[start] in node:
            node = node[words[start]]
            start += 1
            if node.meaning is not None:
                found = start, node.meaning
        return found

    def occur_in(self, words: Sequence[str]) -> bool:
        """Say whether any of the phrases occurs in `words`."""
        return any(
            word in self.first_words and self.match(words, start, len(words))
            for start, word in enumerate(words)
        )
