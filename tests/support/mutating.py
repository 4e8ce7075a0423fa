"""Hypothesis strategies that damage a good input a little, which gets further than noise does."""

import copy
from collections.abc import Iterator, Sequence

from hypothesis import settings
from hypothesis import strategies as st

# For properties that are quick to check. It grows with the profile.
many = settings(max_examples=5 * settings.default.max_examples)

ODD_TEXT = [
    *"\0\r\n\t\x1b\ufeff\u202e\u200b\ud83d\ue000\"'\\,;|:=-./()[]{}<>*#&!%İß½²٣七十",
    *("", "NaN", "1e999", "-0", "9" * 5000, "<think>", "</think>", "```", "../..", "!!", "'; --"),
]
ODD_VALUES = [
    *(None, True, 0, -1, 0.5, 8, 2**31, 2**63, 10**30, 1e308, -1e308, float("nan"), float("inf")),
    *("", " ", "\0", "\ud83d", "x" * 400, "../x", "' OR 1", "7", "positive", [], {}, [[]], {"": 1}),
]


@st.composite
def _spliced(draw, originals, pieces):
    content = draw(st.sampled_from(originals))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(content)))
        stop = start + draw(st.sampled_from([0, 0, 1, 1, 4, 30, len(content)]))
        piece = draw(st.sampled_from([*pieces, content[start:stop] * 2]))
        content = content[:start] + piece + content[stop:]
    return content


def damaged_text(originals: Sequence[str]) -> st.SearchStrategy[str]:
    return _spliced(originals, ODD_TEXT)


def damaged_bytes(originals: Sequence[bytes]) -> st.SearchStrategy[bytes]:
    pieces = [piece.encode(errors="surrogatepass") for piece in ODD_TEXT]
    return _spliced(originals, [*pieces, b"\xff", b"\xff\xff\xff\x7f", b"\0" * 4])


@st.composite
def damaged_json(draw, original):
    """One value anywhere inside is replaced or removed."""
    document = copy.deepcopy(original)
    holder, key = draw(st.sampled_from(list(_places(document))))
    if (value := draw(st.sampled_from([*ODD_VALUES, ...]))) is ...:
        del holder[key]
    else:
        holder[key] = value
    return document


def _places(value: object) -> Iterator[tuple[object, object]]:
    if isinstance(value, dict | list):
        # The items of a list are alike, so its first two stand for the rest.
        for key in value if isinstance(value, dict) else range(min(2, len(value))):
            yield value, key
            yield from _places(value[key])
