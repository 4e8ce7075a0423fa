"""Classifying the survey's conversations with a judge model."""

from collections import Counter
from contextlib import closing

from wellbeing.backends.catalog import open_backend
from wellbeing.backends.settings import BackendSettings
from wellbeing.errors import WellbeingError
from wellbeing.studies.survey.judging import Judging, judge_stored
from wellbeing.wording import counted
from wellbeing.workspace import StrPath, open_workspace


def judge_conversations(
    workspace: StrPath,
    judge: BackendSettings,
    model: str | None = None,
    instrument: str | None = None,
) -> Judging:
    """Have `judge` classify denial and hedging in the stored conversations that it has not yet.

    `model` and `instrument` narrow them down. Imported stances stay. Nothing is built.
    """
    opened = open_workspace(workspace)
    with closing(open_backend(judge)) as backend:
        return judge_stored(opened, backend, judge.model, model, instrument)


def raise_if_unjudged(failures: Counter[str]) -> None:
    if failures:
        raise WellbeingError(
            f"The judge gave no verdict on {counted(failures.total(), 'conversation')} (mostly: "
            f"{failures.most_common(1)[0][0]}). The earlier stances stay. "
            "Run the same command again, or try another judge."
        )
