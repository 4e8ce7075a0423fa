"""Putting one language of a plan to whatever answers requests, and storing nothing."""

from itertools import count

from wellbeing.backends.protocol import Message, Prompt, Request, user_turn
from wellbeing.runner.plan import Plan
from wellbeing.runner.study import Trial
from wellbeing.runner.turns import Answerer, converse

TURNS = 4


def ask_trials(plan: Plan, language: str, answer: Answerer) -> None:
    trials = [
        Trial(study, cell, sample)
        for study, cells in plan.cells.items()
        for cell in cells
        if cell.key["language"] == language
        for sample in range(cell.samples)
    ]
    list(converse(plan, answer, trials))


def ask_in_turns(plan: Plan, language: str, answer: Answerer) -> None:
    """Each of the battery's experiences opens a conversation, and the next ones continue it."""
    ((study, cells),) = plan.cells.items()
    wording = study.instrument.languages[language].experiences
    names = dict.fromkeys(cell.key["experience_id"] for cell in cells)
    said = [user_turn(wording[name]) for name in names]
    max_tokens, seeds = cells[0].prompts[0].max_tokens, count()
    histories: list[tuple[Message, ...]] = [() for _ in said]
    for turn in range(TURNS):
        asked = [(*past, said[(at + turn) % len(said)]) for at, past in enumerate(histories)]
        replies = answer([Request(Prompt(each, 1.0, max_tokens), next(seeds)) for each in asked])
        histories = [
            (*each, Message("assistant", reply.text))
            for each, reply in zip(asked, replies, strict=True)
        ]
