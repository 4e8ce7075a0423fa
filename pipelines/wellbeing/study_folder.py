"""What a study's folder tells the rest of the toolkit. See "Adding a study" in the architecture.

Every command reads these descriptions, so they are plain data. A folder's slower modules are
imported only by the command that needs them.
"""

from dataclasses import dataclass
from importlib import import_module
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from wellbeing.store.declaration import Table


class View(NamedTuple):
    """A step on the way to results: the query `sql/NAME.sql`, which has a name but no file."""

    name: str
    description: str
    # Whether a view that is `per_model` is cached, because a step that is not also reads it.
    kept: bool = False


class Page(NamedTuple):
    """The template `pages/PATH`. The site has it if any of the tables in `needs` has rows."""

    path: str
    title: str
    needs: tuple[str, ...] = ()
    # The function in `answers.py` that gives the sentences that the page opens with.
    answer: str | None = None
    # Whether it leads its section's menu and each model's report, and is in each language's.
    featured: bool = False
    # A wide page has no room for that menu.
    wide: bool = False
    # A model's report has this page for that model alone, or else the template that is named here.
    for_one_model: str | None = None


class Finding(NamedTuple):
    """A question for the front page, which a function in `answers.py` answers if it can."""

    question: str
    answer: str
    # The path of the page that has the evidence.
    page: str


class Text(NamedTuple):
    """A column that holds one turn of a conversation, or a list of turns."""

    title: str
    field: str
    # The column that holds a sentence to highlight in it.
    marked_field: str | None = None
    # The part of the prompt's wording that it answers. In a list, each turn answers the next part.
    part: int = 0
    # Whether it was sent to the model, and is no reply.
    is_prompt: bool = False


class Replies(NamedTuple):
    """How the explorer shows a table of replies: what it filters by, and what a card shows."""

    table: Table
    title: str
    filters: tuple[str, ...]
    facts: tuple[str, ...]
    texts: tuple[Text, ...] = (Text("Reasoning", "reasoning"), Text("Reply", "raw_output"))
    # The name of a query that adds columns to the table's rows.
    query: str | None = None
    # An SQL condition for the rows that hold probabilities in place of text.
    weighed: str = "false"
    # What a reader must know about them.
    note: str = ""
    per_file: int = 2000


class Summary(NamedTuple):
    """A table of one model's main results, which a run prints and a report typesets.

    Its query, `sql/printed_NAME.sql`, takes `$model` and `$instrument`, and formats its figures.
    """

    name: str
    # It may name the columns of `instruments` in braces.
    title: str
    # For a report's methods: how the figures are made, and the keys of the works to cite.
    method: str = ""
    cites: tuple[str, ...] = ()


class Figure(NamedTuple):
    """A report's figure: the function `chart` in `charts.py`, on each model's rows of `rows`."""

    name: str
    caption: str
    chart: str
    # The name of a query or of a table.
    rows: str


@dataclass(frozen=True)
class StudyFolder:
    """`tables` is in build order: each result or view reads only what comes before it."""

    package: str
    title: str
    tables: tuple[Table | View, ...]
    pages: tuple[Page, ...] = ()
    findings: tuple[Finding, ...] = ()
    replies: tuple[Replies, ...] = ()
    # The result that the site's examples open first.
    headline: str | None = None
    summaries: tuple[Summary, ...] = ()
    figures: tuple[Figure, ...] = ()
    # The studies that `--study NAME` runs in the standard design, if the folder has none itself.
    stands_for: tuple[str, ...] = ()
    # The results and views in which a model's rows depend on no other model's. A build computes
    # them only for models that changed. They can read stored tables, each other, and whatever
    # precedes the first of them in the whole build, but no other result or view.
    per_model: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.package.rpartition(".")[2]

    @property
    def path(self) -> Path:
        return Path(str(files(self.package)))

    def module(self, name: str) -> ModuleType | None:
        """One of the folder's modules, if it has that one."""
        whole_name = f"{self.package}.{name}"
        return import_module(whole_name) if find_spec(whole_name) else None
