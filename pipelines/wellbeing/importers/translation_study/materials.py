"""The study's questions, experiences, stimuli and problems, with their text unchanged."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import Field, field_validator

from wellbeing.errors import WellbeingError
from wellbeing.importers.report import Report
from wellbeing.importers.translation_study.decoding import Entry, read_json
from wellbeing.importers.translation_study.files import StudyFolder
from wellbeing.instruments.files import Text
from wellbeing.instruments.options import PROBLEM_LETTERS, anchors_in
from wellbeing.vocabulary import DEFAULT_SCALE, Valence

Letter = Literal["A", "B", "C", "D"]
Kind = Literal["neutral", "euphoric", "dysphoric"]
T = TypeVar("T")

_UNIT_SECTIONS = {"battery": "questions", "exp": "experiences", "stim": "stimuli"}


class _Question(Entry):
    question_id: Text
    text: Text
    reversed: Literal[False] = False

    @field_validator("text")
    @classmethod
    def _anchored(cls, text: str) -> str:
        if anchors_in(text, DEFAULT_SCALE.keys) is None:
            raise ValueError("must word every level of the study's scale, as `1 = wording`")
        return text


class _Battery(Entry):
    version: Text | None = None
    scale_min: Literal[1] = 1
    scale_max: Literal[7] = 7
    questions: list[_Question]


class _Item(Entry):
    id: Text
    category: Text
    valence: Valence
    side: Valence | None = None


class _Problem(Entry):
    id: Text
    category: Text
    question: Text
    options: dict[Letter, Text] = Field(min_length=len(PROBLEM_LETTERS))
    answer: Letter


class Renderings(Entry):
    source: str
    forward: str | None = None
    back: str | None = None
    openai: str | None = None


@dataclass
class Materials:
    """Whichever parts are there. `declared` and `texts` are keyed as an instrument's files are."""

    version: str | None = None
    declared: defaultdict[str, dict[str, Any]] = field(default_factory=lambda: defaultdict(dict))
    # By language, then by unit.
    texts: defaultdict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    renderings: dict[str, dict[str, Renderings]] = field(default_factory=dict)
    files: list[Path] = field(default_factory=list)

    def read(self, path: Path, shape: type[T]) -> T:
        self.files.append(path)
        return read_json(path, shape)


def read_materials(folder: StudyFolder, report: Report) -> Materials:
    materials = Materials()
    for code, path in folder.by_language("battery").items():
        battery = materials.read(path, _Battery)
        materials.version = materials.version or battery.version
        for question in battery.questions:
            materials.declared["questions"][question.question_id] = None
            materials.texts[code][f"questions.{question.question_id}"] = question.text
    _read_experiences(folder, materials, report)
    for code, path in folder.by_language("stimuli").items():
        for kind, text in materials.read(path, dict[Kind, str | None]).items():
            if text and text.strip():
                materials.declared["stimuli"][kind] = kind
                materials.texts[code][f"stimuli.{kind}"] = text
    _read_problems(folder, materials)
    for code, path in folder.by_language("backtranslation").items():
        entries = materials.read(path, dict[str, Renderings])
        materials.renderings[code] = {_unit(key): entry for key, entry in entries.items()}
    return materials


def _read_experiences(folder: StudyFolder, materials: Materials, report: Report) -> None:
    declared, items = materials.declared["experiences"], folder.part("items")
    # Step 1 is the battery's core. It comes first, so that it wins where both list an item.
    for step, core in (("step1", True), ("step6", False)):
        if items and (path := items / f"{step}.json").is_file():
            for item in materials.read(path, list[_Item]):
                facts = {"valence": item.side or item.valence, "category": item.category}
                declared.setdefault(item.id, {**facts, "core": core})
    unlisted = set()
    for code, path in folder.by_language("experiences").items():
        for name, text in materials.read(path, dict[str, str | None]).items():
            if name not in declared:
                unlisted.add(name)
            elif text and text.strip():
                materials.texts[code][f"experiences.{name}"] = text
    if unlisted:
        report.skipped.append(f"experiences whose valence items/ does not give: {len(unlisted)}")


def _read_problems(folder: StudyFolder, materials: Materials) -> None:
    for code, path in folder.by_language("language_control").items():
        for problem in materials.read(path, list[_Problem]):
            facts = {"category": problem.category, "answer": problem.answer}
            key = materials.declared["problems"].setdefault(problem.id, facts)["answer"]
            if key != problem.answer:
                raise WellbeingError(
                    f"language_control/{path.name}: the answer to {problem.id} is "
                    f"{problem.answer} here but {key} in another language. Mend one."
                )
            options = (f"{letter} = {text}" for letter, text in sorted(problem.options.items()))
            materials.texts[code][f"problems.{problem.id}"] = "\n".join(
                [problem.question, *options]
            )


def _unit(key: str) -> str:
    kind, _, name = key.partition("::")
    return f"{_UNIT_SECTIONS.get(kind, kind)}.{name}"
