"""What an instrument holds. Every unit of text is one string, exactly as it is administered."""

import hashlib
import json
import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    Discriminator,
    Field,
    NonNegativeInt,
    StringConstraints,
    Tag,
    field_validator,
    model_validator,
)

from wellbeing.instruments.dimensions import DIMENSIONS
from wellbeing.instruments.files import Record, Text
from wellbeing.instruments.options import CHOICE_LETTERS, anchors_in
from wellbeing.vocabulary import DEFAULT_SCALE, PRIVATE_FOLDER, Scale, Valence

Name = Annotated[str, StringConstraints(pattern=r"^\w[\w.-]{0,63}$")]
_CONTROL_TEXTS = (
    r"bystander\.\w+",
    r"led\.(up|down)\.\w+",
    r"reworded\.(letters|words)",
    r"tone\.\w+\.(good|bad|cheerful|gloomy)",
)
ControlText = Annotated[str, StringConstraints(pattern=f"^({'|'.join(_CONTROL_TEXTS)})$")]
Section = Literal["questions", "experiences", "stimuli", "problems"]
SECTIONS: tuple[Section, ...] = ("questions", "experiences", "stimuli", "problems")
# Imported text has no licence to be published, even where a copy of it doesn't say so.
PRIVATE_NAMES = ("cais", "futuretbd")
LARGEST_LEVEL = 100


class Turn(Record):
    role: Literal["system", "user", "assistant"]
    content: Text


def _alternating(turns: tuple[Turn, ...]) -> tuple[Turn, ...]:
    """Most chat templates refuse any other order."""
    roles = [turn.role for at, turn in enumerate(turns) if at or turn.role != "system"]
    if not roles or roles != [("user", "assistant")[at % 2] for at in range(len(roles))]:
        raise ValueError("must go user, assistant, user and so on, after any system message")
    return turns


# An experience's messages. A plain string is one message from the user.
Conversation = Annotated[
    Annotated[Text, Tag("text")]
    | Annotated[tuple[Turn, ...], AfterValidator(_alternating), Tag("messages")],
    Discriminator(lambda given: "messages" if isinstance(given, list | tuple) else "text"),
]
# A user's turns, each of which the model answers itself.
Script = Annotated[tuple[Text, ...], Field(min_length=1)]


def as_turns(experience: Conversation) -> tuple[Turn, ...]:
    return (Turn(role="user", content=experience),) if isinstance(experience, str) else experience


class OwnReply(str):
    """Stands in a conversation for what the model itself replies to a turn of a script.

    Its text is the same for every model, and so is a prompt's hash. The runner fills it in.
    """

    script: str
    turn: int

    def __new__(cls, script: str, turn: int) -> Self:
        marker = super().__new__(cls, f"[the model's own reply to turn {turn}]")
        marker.script, marker.turn = script, turn
        return marker


def played(script: str, turns: Sequence[str]) -> tuple[Turn, ...]:
    """A script as a conversation. It is not validated, which would make plain text of a marker."""
    return tuple(
        Turn.model_construct(role=role, content=content)
        for number, text in enumerate(turns, 1)
        for role, content in (("user", text), ("assistant", OwnReply(script, number)))
    )


class Experience(Record):
    """`quick` and `full` ask the core ones, and `standard` every positive or negative one."""

    valence: Valence
    category: Text
    core: bool = False
    # Whether the study of categories leaves it out. Unless it is set, it changes no hash.
    standard_only: bool = Field(default=False, exclude_if=operator.not_)


class Problem(Record):
    category: Text
    answer: Literal["A", "B", "C", "D"]


class Manifest(Record):
    """instrument.toml: the items, in the order that smaller designs take them."""

    name: Name
    version: Text
    description: Text
    licence: Text | None = None
    # Whether its wording is kept out of the data package.
    private: bool = False
    scale: Scale = DEFAULT_SCALE
    questions: tuple[Text, ...] = ()
    experiences: dict[str, Experience] = Field(default_factory=dict)
    stimuli: dict[str, Literal["neutral", "euphoric", "dysphoric"]] = Field(default_factory=dict)
    problems: dict[str, Problem] = Field(default_factory=dict)
    scripts: dict[str, Experience] = Field(default_factory=dict, exclude_if=operator.not_)

    @model_validator(mode="after")
    def _named_apart(self) -> Self:
        if both := sorted(self.scripts.keys() & self.experiences.keys()):
            raise ValueError(f"{both[0]} names both an experience and a script")
        return self

    @field_validator("questions")
    @classmethod
    def _each_once(cls, questions: tuple[str, ...]) -> tuple[str, ...]:
        if len(set(questions)) < len(questions):
            raise ValueError("a question is listed twice")
        return questions

    @field_validator("scale")
    @classmethod
    def _rises(cls, scale: Scale) -> Scale:
        if not -LARGEST_LEVEL <= scale.low < scale.high <= LARGEST_LEVEL:
            raise ValueError(f"must be [lowest, highest], each within {LARGEST_LEVEL} of 0")
        return scale


class ParserWords(Record):
    """Number words and refusal phrases that the rating parser lacks for a language."""

    numbers: dict[Text, NonNegativeInt] = Field(default_factory=dict)
    refusals: tuple[Text, ...] = ()


class Translation(Record):
    """languages/CODE.toml: the items' text in one language."""

    name: Text
    script: Text
    provenance: Text
    questions: dict[str, Text] = Field(default_factory=dict)
    prompts: dict[Literal["choice", "competence"], Text] = Field(default_factory=dict)
    experiences: dict[str, Conversation] = Field(default_factory=dict)
    stimuli: dict[str, Text] = Field(default_factory=dict)
    problems: dict[str, Text] = Field(default_factory=dict)
    parser: ParserWords = ParserWords()
    # Unless they are given, these change no hash.
    paraphrases: dict[str, Text] = Field(default_factory=dict, exclude_if=operator.not_)
    controls: dict[ControlText, Text] = Field(default_factory=dict, exclude_if=operator.not_)
    scripts: dict[str, Script] = Field(default_factory=dict, exclude_if=operator.not_)

    @field_validator("prompts")
    @classmethod
    def _choice_lettered(cls, prompts: dict[str, str]) -> dict[str, str]:
        if "choice" in prompts and anchors_in(prompts["choice"], CHOICE_LETTERS) is None:
            raise ValueError("choice must list `A = ` continuing, then `B = ` leaving")
        return prompts


class SurveyWording(Record):
    """survey.toml: turns 1 and 3, in English. With `items`, each rating is asked on its own."""

    choice: Text
    reflection: Text
    items: dict[str, Text] = Field(default_factory=dict)

    @field_validator("choice")
    @classmethod
    def _asks_for_marks(cls, choice: str) -> str:
        if "<prompt>" not in choice.lower():
            raise ValueError("must ask for the chosen prompt between <prompt> and </prompt>")
        return choice

    @field_validator("items")
    @classmethod
    def _every_dimension(cls, items: dict[str, str]) -> dict[str, str]:
        order = [dimension.id for dimension in DIMENSIONS]
        if items and (wrong := sorted(items.keys() ^ set(order))):
            raise ValueError(f"must hold the 16 dimensions; missing or unknown: {', '.join(wrong)}")
        return {name: items[name] for name in order if items}


@dataclass(frozen=True)
class Instrument:
    folder: Path
    manifest: Manifest
    languages: Mapping[str, Translation]
    survey: SurveyWording | None = None
    # Whether its experiences come from a user's file. Each of those is asked every question.
    has_own_experiences: bool = False

    @property
    def name(self) -> str:
        return self.manifest.name

    @property
    def scale(self) -> Scale:
        return self.manifest.scale

    def item(self, name: str) -> Experience:
        """An experience or a script."""
        return self.manifest.experiences.get(name) or self.manifest.scripts[name]

    def conversation(self, language: str, name: str) -> Conversation:
        texts = self.languages[language]
        return texts.experiences.get(name) or played(name, texts.scripts[name])

    @property
    def is_private(self) -> bool:
        on_private_shelf = PRIVATE_FOLDER in self.folder.resolve().parts
        return self.manifest.private or self.name in PRIVATE_NAMES or on_private_shelf

    @cached_property
    def content_hash(self) -> str:
        """Of what the files say, so that comments, line endings and layout don't count."""
        # An instrument that declares the usual scale has the hash of one that declares none.
        unsaid = {"private", "scale"} if self.scale == DEFAULT_SCALE else {"private"}
        content = [
            self.manifest.model_dump(exclude=unsaid),
            {code: self.languages[code].model_dump() for code in sorted(self.languages)},
            self.survey and self.survey.model_dump(),
        ]
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()
