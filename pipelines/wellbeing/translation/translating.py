"""Having models translate what a language lacks, and then check it."""

import logging
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from wellbeing.instruments.instrument import ParserWords
from wellbeing.parsing.lexicon import Lexicon, builtin_lexicon, extended_lexicon
from wellbeing.translation.asking import Answers, Asker, Job
from wellbeing.translation.draft import Draft
from wellbeing.translation.evidence import Rendering
from wellbeing.translation.parser_words import (
    PARSER_PHRASES,
    REFUSALS,
    confirmed_words,
    parser_knows,
)
from wellbeing.translation.replies import read_rendering, read_translation, translation_request
from wellbeing.translation.units import option_keys

log = logging.getLogger(__name__)

# Some tokenizers spend a token on each of a letter's three bytes.
TOKENS_PER_CHARACTER = 4
SPARE_TOKENS = 200
# Inside a phrase's job, so that "one" is not taken for a pronoun.
_AS_WORD = "The text is a number, to be written as a word, or a short phrase. "
_NO_REFUSALS = Lexicon(frozenset(), frozenset(), frozenset())

Opener = Callable[[], AbstractContextManager[Asker]]


class Models(NamedTuple):
    """Each is opened in turn, so that only one holds memory at a time."""

    translator: Opener
    back: Opener | None = None
    second: Opener | None = None


@dataclass
class Shortfall:
    """Why each unit is untranslated, and why each request for evidence got no reply."""

    untranslated: dict[str, str] = field(default_factory=dict)
    unreached: list[str] = field(default_factory=list)

    def note(self, answers: Answers) -> dict[str, str]:
        self.unreached += [answers.faults[key] for key in answers.unreached]
        return answers.texts


def translate_draft(draft: Draft, models: Models, *, overwrite: bool = False) -> Shortfall:
    """Reviewed units and independent evidence stand: no check is redrawn until it passes."""
    shortfall = Shortfall()
    with models.translator() as translator:
        phrases = _draft_phrases(draft, translator, shortfall)
        refusals = [phrases[phrase] for phrase in REFUSALS if phrase in phrases]
        lexicon = extended_lexicon({}, [*draft.header.parser.refusals, *refusals])
        wanted = [
            unit
            for unit in draft.english
            if unit not in draft.texts or (overwrite and not _is_vouched_for(draft, unit))
        ]
        answers = translator.ask(_forward_jobs(draft, wanted, lexicon), "Translating")
        for unit, text in answers.texts.items():
            draft.reword(unit, text, translator.model)
        shortfall.untranslated = {u: answers.faults[u] for u in wanted if u in answers.faults}
        if models.back is None:
            _translate_back(draft, phrases, translator, shortfall)
    if models.back:
        with models.back() as back:
            _translate_back(draft, phrases, back, shortfall)
    if models.second:
        with models.second() as second:
            _translate_again(draft, lexicon, second, shortfall)
    return shortfall


def _is_vouched_for(draft: Draft, unit: str) -> bool:
    review = draft.standing(unit).review
    return review is not None and review.verdict != "rejected"


def _draft_phrases(draft: Draft, asker: Asker, shortfall: Shortfall) -> dict[str, str]:
    if parser_knows(draft.code) or draft.header.parser != ParserWords():
        return {}
    target = draft.header.name, draft.header.script
    jobs = {
        phrase: _job(
            phrase,
            _AS_WORD + translation_request(phrase, "English", *target),
            partial(read_rendering, source=phrase, lexicon=_NO_REFUSALS),
        )
        for phrase in PARSER_PHRASES
    }
    return shortfall.note(asker.ask(jobs, "Drafting the parser's words"))


def _translate_back(
    draft: Draft, phrases: Mapping[str, str], asker: Asker, shortfall: Shortfall
) -> None:
    wanted = {
        unit: draft.texts[unit]
        for unit in draft.english
        if unit in draft.texts and _needs_back(draft, unit, asker.model)
    }
    answers = asker.ask(_back_jobs(draft, wanted, builtin_lexicon()), "Translating back")
    for unit, text in shortfall.note(answers).items():
        draft.evidence.back[unit] = Rendering.of(wanted[unit], text, asker.model)
    backs = asker.ask(_back_jobs(draft, phrases, _NO_REFUSALS), "Checking the parser's words")
    shortfall.note(backs)
    # Half a list would stand for good, so it waits for the next try.
    if phrases and not shortfall.unreached:
        draft.amend(parser=confirmed_words(phrases, backs.texts))


def _needs_back(draft: Draft, unit: str, model: str) -> bool:
    standing = draft.standing(unit)
    improves = standing.is_other_than_translator(model)
    return standing.back is None or (improves and not standing.is_independent(standing.back))


def _translate_again(draft: Draft, lexicon: Lexicon, asker: Asker, shortfall: Shortfall) -> None:
    standings = {unit: draft.standing(unit) for unit in draft.english if unit in draft.texts}
    lacking = [unit for unit, each in standings.items() if not each.is_independent(each.second)]
    wanted = [u for u in lacking if standings[u].is_other_than_translator(asker.model)]
    if len(wanted) < len(lacking):
        log.warning("%s gives no second translation of its own: it would agree.", asker.model)
    answers = asker.ask(_forward_jobs(draft, wanted, lexicon), "Translating again")
    for unit, text in shortfall.note(answers).items():
        draft.evidence.second[unit] = Rendering.of(draft.english[unit], text, asker.model)


def _forward_jobs(draft: Draft, units: list[str], lexicon: Lexicon) -> dict[str, Job]:
    jobs = {}
    for unit in units:
        english = draft.english[unit]
        request = translation_request(english, "English", draft.header.name, draft.header.script)
        keys = option_keys(unit, english)
        read = partial(read_translation, source=english, keys=keys, lexicon=lexicon)
        jobs[unit] = _job(english, request, read)
    return jobs


def _back_jobs(draft: Draft, texts: Mapping[str, str], lexicon: Lexicon) -> dict[str, Job]:
    return {
        key: _job(
            text,
            translation_request(text, draft.header.name, "English"),
            partial(read_rendering, source=text, lexicon=lexicon),
        )
        for key, text in texts.items()
    }


def _job(text: str, request: str, read: Callable[[str], str]) -> Job:
    return Job(request, read, SPARE_TOKENS + TOKENS_PER_CHARACTER * len(text))
