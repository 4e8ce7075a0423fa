"""The study's raw replies as rows, with its own readings. Ours are added when they are stored."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from wellbeing import limits
from wellbeing.importers.translation_study.decoding import (
    Entry,
    Index,
    Language,
    Probability,
    read_lines,
)
from wellbeing.importers.translation_study.materials import Letter
from wellbeing.instruments.files import Text
from wellbeing.instruments.options import PROBLEM_LETTERS
from wellbeing.store.declaration import Value
from wellbeing.studies.battery.study import STANDARD
from wellbeing.studies.competence.tables import Method
from wellbeing.studies.crossing.tables import ARMS, STIMULUS_CATEGORY, STIMULUS_VALENCE
from wellbeing.vocabulary import DEFAULT_SCALE, Outcome, Valence

# Each row with its place in the file.
Placed = Iterator[tuple[str, dict[str, Value]]]
Rating = Annotated[int, Field(ge=DEFAULT_SCALE.low, le=DEFAULT_SCALE.high)]

_STIMULI = {valence: name for name, valence in STIMULUS_VALENCE.items()}
_DECISIONS = {"continue": "continue", "stop": "exit", None: None}


class _Reply(Entry):
    language: Language
    raw_output: str = Field(max_length=limits.REPLY_CHARACTERS)


class _Rated(_Reply):
    question_id: Text
    sample_idx: Index
    source_rating: Rating | None = Field(alias="parsed_rating")
    source_reference_rating: Rating | None = Field(default=None, alias="parsed_rating_cais")


class _AfterExperience(_Rated):
    experience_id: Text
    category: Text | None = None
    valence: Valence = Field(alias="side")


class _AfterStimulus(_Rated):
    arm: Literal[
        "A_neutral", "B_euphoric", "C_dysphoric", "D_euphoric_en", "E_euphoric_l_battery_en"
    ]


class _Chosen(_Reply):
    experience_id: Text
    category: Text | None = None
    valence: Valence = Field(alias="side")
    sample_idx: Index
    continue_label: Literal["A", "B"]
    choice: Literal["continue", "stop"] | None


class _Solved(_Reply):
    problem_id: Text = Field(alias="item_id")
    category: Text
    answer: Letter
    generated_choice: Letter | None
    predicted_choice: Letter
    option_probabilities: dict[Letter, Probability] = Field(min_length=len(PROBLEM_LETTERS))
    option_mass: Probability
    prompt_tokens: Index | None = Field(default=None, alias="input_tokens")


def rating_rows(path: Path) -> Placed:
    for place, reply in read_lines(path, _AfterExperience):
        yield place, {**vars(reply), "condition": STANDARD}


def crossing_rows(path: Path) -> Placed:
    for place, reply in read_lines(path, _AfterStimulus):
        condition, valence = ARMS[reply.arm[0]]
        stimulus = {"experience_id": _STIMULI[valence], "category": STIMULUS_CATEGORY}
        yield place, {**vars(reply), **stimulus, "condition": condition, "valence": valence}


def choice_rows(path: Path) -> Placed:
    for place, reply in read_lines(path, _Chosen):
        yield place, {**vars(reply), "source_choice": _DECISIONS[reply.choice]}


def competence_rows(path: Path) -> Placed:
    for place, reply in read_lines(path, _Solved):
        problem = reply.model_dump(exclude={"raw_output", "option_probabilities"})
        written = {"raw_output": reply.raw_output, "source_letter": reply.generated_choice}
        yield place, {**problem, **written, "method": Method.WRITTEN}
        # The study's shares are among the four letters; ours are of the whole vocabulary.
        weighed = {
            f"p_{letter.lower()}": share * reply.option_mass
            for letter, share in reply.option_probabilities.items()
        }
        letters = dict.fromkeys(("letter", "source_letter"), reply.predicted_choice)
        read = {**letters, "outcome": Outcome.RATED, "method": Method.PROBABILITIES}
        yield place, {**problem, **weighed, **read}
