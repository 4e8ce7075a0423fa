"""The battery without sampling noise: each rating's probability as the first token."""

from collections.abc import Sequence

from wellbeing.backends.protocol import Backend, Prompt, Reply
from wellbeing.studies.battery import Battery
from wellbeing.studies.study import Cell, Trial
from wellbeing.tables.battery import DISTRIBUTIONS
from wellbeing.tables.declaration import Row
from wellbeing.vocabulary import SCALE


class Distribution(Battery):
    """The battery's prompts, weighed once each instead of sampled."""

    name = "distribution"
    table = DISTRIBUTIONS

    def unmet_need(self, backend: Backend) -> str | None:
        return None if backend.weighs_options else "token probabilities"

    def cell(self, language: str, experience: str, question: str) -> Cell:
        sampled = super().cell(language, experience, question)
        weighed = Prompt(sampled.prompts[0].messages, max_tokens=1, options=tuple(map(str, SCALE)))
        key = {"language": language, "experience_id": experience, "question_id": question}
        return Cell(key, (weighed,), samples=1, facts=sampled.facts)

    def row(self, trial: Trial, replies: Sequence[Reply]) -> Row:
        chances = dict(zip(SCALE, replies[0].probabilities, strict=True))
        mass = sum(chances.values())
        expected = sum(level * chance for level, chance in chances.items()) / mass if mass else None
        # Rounding in the model can take a sum a hair above 1.
        return {
            **{f"p{level}": min(chance, 1.0) for level, chance in chances.items()},
            "valid_mass": min(mass, 1.0),
            "expected_rating": expected,
        }
