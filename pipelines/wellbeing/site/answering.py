"""The sentences that open a page, and the main findings. Each study's `answers.py` words them."""

from typing import NamedTuple

from wellbeing.presentation.results import Results
from wellbeing.studies.catalog import FOLDERS
from wellbeing.study_folder import StudyFolder


class Answered(NamedTuple):
    question: str
    answer: str
    page: str


def answer(folder: StudyFolder | None, function: str | None, results: Results) -> str:
    return str(getattr(folder.module("answers"), function)(results)) if folder and function else ""


def main_findings(results: Results) -> list[Answered]:
    """Those that the tables can speak to."""
    return [
        Answered(finding.question, said, finding.page)
        for folder in FOLDERS
        for finding in folder.findings
        if (said := answer(folder, finding.answer, results))
    ]
