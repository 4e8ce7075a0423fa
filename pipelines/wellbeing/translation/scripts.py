"""Whether text is written in a language's script."""

from functools import cache

import regex

from wellbeing.translation.overlap import wording, words

MIN_SCRIPT_SHARE = 0.8
# So many letters of Japanese without kana, or of Korean without Hangul, are Chinese.
MAX_HAN_ONLY_LETTERS = 12

_JAPANESE, _KOREAN = ("Han", "Hiragana", "Katakana"), ("Han", "Hangul")
# Writing systems that ISO 15924 names and Unicode knows only by their parts.
_PARTS = {
    "japanese": _JAPANESE,
    "jpan": _JAPANESE,
    "korean": _KOREAN,
    "kore": _KOREAN,
    "chinese": ("Han",),
    "hans": ("Han",),
    "hant": ("Han",),
    "aran": ("Arabic",),
}
_LETTER = regex.compile(r"[\p{Letter}--\p{Script=Common}]", regex.VERSION1)
_LATIN_WORD = regex.compile(r"\p{Latin}+")
_HAN = regex.compile(r"\p{Han}+")


def is_known_script(script: str) -> bool:
    return _letter_of(script) is not None


def is_right_to_left(text: str) -> bool:
    """By most of its letters, since a line may well open with a Latin name."""
    backwards = regex.findall(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]", text)
    return 2 * len(backwards) > len(_LETTER.findall(text))


def in_script(text: str, script: str, english: str) -> bool | None:
    """None if the script is unknown, or the English has no words to translate."""
    letter, original = _letter_of(script), set(words(english))
    if letter is None or not original:
        return None
    # Names and code stay in Latin letters in any language.
    own = _LATIN_WORD.sub(
        lambda word: "" if word[0].casefold() in original else word[0], wording(text)
    )
    letters = "".join(_LETTER.findall(own) or _LETTER.findall(wording(text)))
    mixes_scripts = {"Hiragana", "Hangul"} & set(_parts(script))
    if mixes_scripts and len(letters) > MAX_HAN_ONLY_LETTERS and _HAN.fullmatch(letters):
        return False
    return bool(letters) and len(letter.findall(letters)) >= MIN_SCRIPT_SHARE * len(letters)


def _parts(script: str) -> list[str]:
    names = [name.strip() for name in regex.split(r"[,+/]", script)]
    return [part for name in names for part in _PARTS.get(name.casefold(), (name,))]


@cache
def _letter_of(script: str) -> regex.Pattern[str] | None:
    parts = _parts(script)
    if not all(regex.fullmatch(r"[A-Za-z_ ]+", part) for part in parts):
        return None
    try:
        return regex.compile("|".join(rf"\p{{Script_Extensions={part}}}" for part in parts))
    except regex.error:
        return None
