"""Keeping names and other stored text as text, in LaTeX and in Markdown."""

import re
import unicodedata

_LATEX = {
    **{char: f"\\{char}" for char in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\texttt{\char18}",
    # At the start of a row, these would be read as arguments of the line break before it.
    **{char: f"{{{char}}}" for char in "[]*"},
    "–": "--",
    "—": "---",
    "−": "$-$",
    "±": r"$\pm$",
    "×": r"$\times$",
    "…": r"\dots{}",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "Ø": r"\O{}",
    "æ": r"\ae{}",
    "ł": r"\l{}",
    "Ł": r"\L{}",
}
# The combining accents that every LaTeX engine can set without a package.
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030c\u0327",
        "`'^~=u.\"rvc",
        strict=True,
    )
)
_MINUS = re.compile(r"(?:^|(?<=[ (]))-(?=\d)")
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=')(?=')|(?<=,)(?=,)")
_MARKDOWN = re.compile(r"[\\`*_\[\]|#!]|(?<=www)\.|^[-+](?= )|(?<=^\d)\.(?= )")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "~": "&#126;", "$": "&#36;", "@": "&#64;"}


def one_line(text: object) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in str(text)).split())


def latex(text: object) -> str:
    """It compiles under any engine. A character that pdfLaTeX lacks is written as [U+4E2D]."""
    plain = _MINUS.sub("−", unicodedata.normalize("NFC", one_line(text)))
    return "{}".join("".join(map(_in_latex, part)) for part in _LIGATURE.split(plain))


def markdown(text: object) -> str:
    escaped = _MARKDOWN.sub(r"\\\g<0>", one_line(text))
    escaped = "".join(_ENTITIES.get(char, char) for char in escaped)
    return escaped.replace("://", "&#58;//").replace("{", "&#123;")


def _in_latex(char: str) -> str:
    if char in _LATEX or char.isascii():
        return _LATEX.get(char, char)
    parts = unicodedata.normalize("NFD", char)
    if parts[0].isascii() and parts[0].isalpha() and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return f"{{[}}U+{ord(char):04X}{{]}}"
