"""An instrument with a user's experiences or questions in place of its own."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from wellbeing.errors import WellbeingError
from wellbeing.importers.items.experiences import Given
from wellbeing.importers.items.questions import Question
from wellbeing.importers.items.rows import Item
from wellbeing.importers.naming import name_from
from wellbeing.instruments.instrument import Instrument, Translation, played
from wellbeing.instruments.loading import language_order

T = TypeVar("T")


def with_items(
    base: Instrument,
    files: tuple[Path | None, Path | None],
    experiences: Sequence[Item[Given]],
    questions: Sequence[Item[Question]],
    *,
    taken_names: Container[str],
    publish: bool,
) -> Instrument:
    """It is named after the files, so that its results share no ranking with the base's."""
    stems = [files[0].stem if files[0] else base.name, *([files[1].stem] if files[1] else [])]
    sources = [
        f"{what} from {'a file of the lab' if own else f'the instrument {base.name}'}"
        for what, own in (("Experiences", experiences), ("questions", questions))
    ]
    declared: dict[str, Any] = {
        "name": name_from(".".join(stems), "items", taken_names),
        "description": f"{', and '.join(sources)}.",
        "licence": None,
        "private": base.is_private or (bool(experiences) and not publish),
    }
    if experiences:
        own = {item.id: item.content.declared for item in experiences}
        declared |= {"experiences": own, "scripts": {}, "stimuli": {}}
    if questions:
        names = tuple(dict.fromkeys(item.id for item in questions))
        declared |= {"questions": names, "scale": questions[0].content.scale}
    languages = {
        code: _translation(base, code, _in(code, experiences), _in(code, questions))
        for code in _languages(base, experiences, questions)
    }
    return replace(
        base,
        manifest=base.manifest.model_copy(update=declared),
        languages=languages,
        survey=None,
        has_own_experiences=bool(experiences),
    )


def _languages(base: Instrument, *files: Sequence[Item[Any]]) -> list[str]:
    """Each language of the user's files needs both experiences and questions."""
    experiences, questions = ({i.language for i in items} or {*base.languages} for items in files)
    for item in (item for items in files for item in items):
        if item.language not in experiences & questions:
            what = "questions" if item.language in experiences else "experiences"
            raise WellbeingError(
                f"{item.place}: there are no {what} in its language, {item.language}. "
                f"Give some with --{what}-from, or delete the rows in that language."
            )
    return sorted(experiences & questions, key=language_order)


def _in(code: str, items: Iterable[Item[T]]) -> dict[str, T]:
    return {item.id: item.content for item in items if item.language == code}


def _translation(
    base: Instrument, code: str, experiences: dict[str, Given], questions: dict[str, Question]
) -> Translation:
    texts: dict[str, object] = {}
    if experiences:
        conversations = {n: e.conversation or played(n, e.script) for n, e in experiences.items()}
        scripts = {name: given.script for name, given in experiences.items() if given.script}
        texts |= {"experiences": conversations, "scripts": scripts, "stimuli": {}}
    if questions:
        texts |= {"questions": {n: q.text for n, q in questions.items()}, "paraphrases": {}}
    blank = Translation(name=code, script="Unknown", provenance="From a file of the lab.")
    return base.languages.get(code, blank).model_copy(update=texts)
