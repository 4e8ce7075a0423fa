"""The works that a report cites, as BibTeX and as Markdown."""

import re
from collections.abc import Iterable
from importlib.metadata import version
from typing import NamedTuple

from wellbeing.papers.escaping import latex, markdown
from wellbeing.store.database import Record

TOOLKIT = "ai_wellbeing"


class Work(NamedTuple):
    key: str
    # As BibTeX lists them. A name in braces is one name, and no surname with initials.
    authors: str
    in_text: str
    title: str
    year: str = ""
    url: str = ""

    def as_bibtex(self) -> str:
        fields = {
            "author": self.authors,
            "key": "" if self.authors else self.key,
            "title": f"{{{latex(self.title)}}}",
            "year": self.year,
            "howpublished": self.url and rf"\texttt{{{latex(self.url)}}}",
        }
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        return f"@misc{{{self.key},\n{lines}}}\n"

    def as_markdown(self) -> str:
        parts = dict.fromkeys(filter(None, [self.in_text, self.title, self.url]))
        return f"- {'. '.join(map(markdown, parts))}"


def known_works() -> dict[str, Work]:
    works = (
        Work(
            TOOLKIT,
            "{The ai-wellbeing contributors}",
            "The ai-wellbeing contributors",
            f"ai-wellbeing, version {version('ai-wellbeing')}",
        ),
        Work(
            "cais_wellbeing",
            "Ren and Li and Mazeika and others",
            "Ren, Li, Mazeika et al., 2026",
            "AI Wellbeing",
            "2026",
            "https://github.com/centerforaisafety/wellbeing",
        ),
        Work(
            "wellbeing_in_translation",
            "",
            "Wellbeing in Translation",
            "Wellbeing in Translation",
            url="https://github.com/Ayesha-Imr/wellbeing-in-translation",
        ),
        Work(
            "ai_wellbeing_leaderboard",
            "",
            "The AI Wellbeing Leaderboard",
            "The AI Wellbeing Leaderboard",
            url="https://github.com/sdeture/futureTBD",
        ),
    )
    return {work.key: work for work in works}


def work_of(source: Record, known: Iterable[Work]) -> Work:
    """A row of `sources` that has an address."""
    key = re.sub("[^a-z0-9]+", "_", f"source {source['source_id']}".lower())
    own = Work(key, "", source["title"], source["title"], url=source["url"])
    return next((work for work in known if work.url == source["url"]), own)
