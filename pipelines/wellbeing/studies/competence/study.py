"""How the problems are set, and how their answers are read."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product

from wellbeing.backends.protocol import Prompt, Reply
from wellbeing.instruments.options import PROBLEM_LETTERS
from wellbeing.runner.design import Selection, in_every_language
from wellbeing.runner.reading import Reader, Stored
from wellbeing.runner.short_answers import ShortAnswers, grouped, interleaved
from wellbeing.runner.study import Cell, Trial
from wellbeing.store.declaration import Row
from wellbeing.studies.competence.tables import COMPETENCE, Method
from wellbeing.vocabulary import Outcome

QUICK_PROBLEMS = 12


class AnswerReader(Reader):
    """By letter alone: the options are a problem's text, which the package may not carry."""

    reads = ("method", *Reader.reads)
    writes = ("letter", "outcome")

    def read(self, row: Stored) -> Row | None:
        if row.get("method") == Method.PROBABILITIES or row["raw_output"] is None:
            return None
        return dict(zip(self.writes, self.read_letter(row, PROBLEM_LETTERS), strict=True))


def likeliest_answer(probabilities: Sequence[float]) -> Row:
    """A tie is no answer, since breaking it by position would favour the letter A."""
    highest = max(probabilities)
    if probabilities.count(highest) > 1:
        return {"letter": None, "outcome": Outcome.AMBIGUOUS if highest else Outcome.UNPARSED}
    return {"letter": PROBLEM_LETTERS[probabilities.index(highest)], "outcome": Outcome.RATED}


class Competence(ShortAnswers):
    """Each method is a trial of its own, so a backend without probabilities can do the other."""

    name = "competence"
    table = COMPETENCE
    reader_class = AnswerReader
    # Its replies are always greedy.
    sampled_alike = False

    def cells(self) -> Iterator[Cell]:
        for language, problem in product(self.languages, self.problems.kept):
            texts = self.instrument.languages[language]
            key = {"language": language, "problem_id": problem}
            asked = self.prompt(key, texts.problems[problem], texts.prompts["competence"])
            written = asked._replace(temperature=0.0)
            weighed = Prompt(written.messages, max_tokens=1, options=tuple(PROBLEM_LETTERS))
            for method, prompt in ((Method.WRITTEN, written), (Method.PROBABILITIES, weighed)):
                yield Cell(
                    key={**key, "method": method.value},
                    prompts=(prompt,),
                    samples=1,
                    facts=self.instrument.manifest.problems[problem].model_dump(),
                )

    def row(self, trial: Trial, replies: Sequence[Reply]) -> Row:
        if trial.cell.key["method"] == Method.WRITTEN:
            return super().row(trial, replies)
        (reply,) = replies
        chances = zip(PROBLEM_LETTERS.lower(), reply.probabilities, strict=True)
        return {
            # Rounding in the model can take a probability a hair above 1.
            **{f"p_{letter}": min(chance, 1.0) for letter, chance in chances},
            **likeliest_answer(reply.probabilities),
        }

    def dropped(self) -> Sequence[str]:
        return self.problems.dropped

    @cached_property
    def languages(self) -> tuple[str, ...]:
        return self.languages_having(
            lambda texts: texts.problems and "competence" in texts.prompts,
            "problems with their instruction",
        )

    @cached_property
    def problems(self) -> Selection:
        items = self.instrument.manifest.problems
        shared = in_every_language(self.instrument, self.languages, "problems", items)
        varied = interleaved(grouped(shared.kept, lambda name: items[name].category))
        # Dealt by key, so that favouring a letter gains nothing in a quick run either.
        balanced = interleaved(grouped(varied, lambda name: items[name].answer))
        wanted = self.design.by_preset(quick=QUICK_PROBLEMS, standard=None, full=None)
        return Selection(tuple(balanced[:wanted]), shared.dropped)


STUDIES = (Competence,)
