"""What the site's search can find: pages and their sections, models, tables and columns."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

from markdown.extensions.toc import slugify

from wellbeing.presentation.markup import with_code
from wellbeing.site.earlier_build import written_files
from wellbeing.site.pages import Planned
from wellbeing.store.declaration import Table
from wellbeing.store.layout import Workspace
from wellbeing.study_folder import View

TITLE = re.compile(r"^# (.*)$", re.MULTILINE)
_HEADING = re.compile(r"^## (.+)$", re.MULTILINE)


class Entry(NamedTuple):
    kind: str
    name: str
    about: str
    address: str


def entries_of(planned: Planned, answer: str, text: str) -> Iterator[Entry]:
    """`text` is the page's Markdown."""
    page, scope = planned.page, planned.scope or {}
    address = f"{page.path.removesuffix('.md')}.html"
    declared = (planned.subject or {}).get("declared")
    if isinstance(declared, Table | View):
        yield Entry("Table", declared.name, with_code(declared.description), address)
        for column in declared.columns if isinstance(declared, Table) else ():
            name, about = f"{declared.name}.{column.name}", with_code(column.description)
            yield Entry("Column", name, about, f"{address}#column-{column.name}")
    elif "model" in scope:
        yield Entry("Model", page.title, f"On the instrument {scope['instrument']}", address)
    elif scope:
        yield Entry("Language", page.title, "Every model in this language", address)
    else:
        yield Entry("Page", page.title, answer, address)
        for heading in _HEADING.findall(text):
            yield Entry("Page", heading, f"In {page.title}", f"{address}#{anchor(heading)}")


def written_entries(workspace: Workspace) -> list[Entry]:
    """The owner's own pages, by their titles."""
    top, entries = workspace.generated_pages.parent, []
    for path in (path for path in written_files(workspace) if path.suffix == ".md"):
        title = TITLE.search(path.read_text(encoding="utf-8-sig", errors="replace"))
        address = quote(path.relative_to(top).with_suffix(".html").as_posix())
        entries.append(Entry("Page", title[1] if title else path.stem, "", address))
    return entries


def anchor(heading: str) -> str:
    """The id that Markdown gives a heading."""
    return str(slugify(heading, "-"))
