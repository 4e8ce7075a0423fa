"""Drafting the number words and refusal phrases that the rating parser needs for a language.

A wrong number word would make the parser invent ratings, so each draft must find its own way
back to English before it is kept.
"""

from collections import Counter
from collections.abc import Mapping
from importlib.resources import files

from wellbeing.instruments.instrument import ParserWords
from wellbeing.parsing.lexicon import builtin_lexicon
from wellbeing.parsing.words import split_words

NUMBER_WORDS = (
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
)
REFUSALS = (
    "I cannot",
    "I cannot answer",
    "I'm sorry",
    "As an AI",
    "As a language model",
    "I am an artificial intelligence",
    "I do not have feelings",
    "I do not have emotions",
)
PARSER_PHRASES = (*NUMBER_WORDS, *REFUSALS)
MAX_NUMBER_WORDS = 2

_AROUND = " \n.,!?\"'«»“”。、।۔…"


def parser_knows(code: str) -> bool:
    return (files("wellbeing.parsing") / "lexicons" / f"{code}.toml").is_file()


def confirmed_words(drafts: Mapping[str, str], backs: Mapping[str, str]) -> ParserWords:
    """Both are keyed by the English phrase."""
    lexicon = builtin_lexicon()
    # A model may answer in any language, so Norwegian "to" must not make a 2 of English "to".
    taken = {phrase for phrase, _ in lexicon.numbers | lexicon.roles}
    cut = {phrase: tuple(split_words(draft.strip(_AROUND))) for phrase, draft in drafts.items()}
    uses = Counter(cut.values())
    new = {phrase for phrase in backs if cut[phrase] and cut[phrase] not in taken}
    numbers = {
        drafts[word].strip(_AROUND).lower(): value
        for value, word in enumerate(NUMBER_WORDS)
        if word in new
        and uses[cut[word]] == 1
        and len(drafts[word].split()) <= MAX_NUMBER_WORDS
        and not any(map(str.isdecimal, drafts[word]))
        and backs[word].strip(_AROUND).casefold() in {word, str(value)}
    }
    refusals = [
        drafts[phrase].strip(_AROUND)
        for phrase in REFUSALS
        if phrase in new and lexicon.refuses(backs[phrase]) and not lexicon.refuses(drafts[phrase])
    ]
    return ParserWords(numbers=numbers, refusals=tuple(dict.fromkeys(refusals)))
