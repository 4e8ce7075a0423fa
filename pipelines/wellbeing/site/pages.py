"""Which pages a workspace's site has. A page whose tables are empty is left out."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from wellbeing.presentation.markup import language_name
from wellbeing.presentation.naming import Names, language_report
from wellbeing.presentation.results import Results
from wellbeing.results.queries import has_sql, read_sql
from wellbeing.results.views import PROGRESS
from wellbeing.site.downloads import listed_tables
from wellbeing.site.project import Navigation
from wellbeing.store.declaration import Table
from wellbeing.store.layout import Workspace
from wellbeing.studies.catalog import CATALOG, FOLDERS
from wellbeing.study_folder import Page, StudyFolder, View

SEARCH = Page("search.md", "Search")


class Planned(NamedTuple):
    page: Page
    template: str
    # What one of the many pages of a template is about. Such pages stay out of the menu.
    subject: Mapping[str, object] | None = None
    folder: StudyFolder | None = None
    # The model or language that a report is about.
    scope: Mapping[str, str] | None = None


STUDY_PAGES = sorted(
    (Planned(p, f"{f.name}/{p.path}", folder=f) for f in FOLDERS for p in f.pages),
    key=lambda each: not each.page.featured,
)


def plan_pages(results: Results, package: Workspace, *, explorer: bool) -> list[Planned]:
    """The search page comes last, since it lists what the others say."""
    first, *last = (
        Planned(page, page.path)
        for page in (
            Page("index.md", "Overview"),
            Page("models/index.md", "Models", ("models",)),
            *([Page("explorer.md", "Explorer")] if explorer else []),
            Page("downloads.md", "Data"),
            Page("methods.md", "Methods"),
        )
    )
    fixed = [first, *STUDY_PAGES, *last]
    return [
        *(each for each in fixed if not each.page.needs or results.any_in(each.page.needs)),
        *_reports(results),
        *(_table_page(each) for family in families(package).values() for each in family),
        Planned(SEARCH, SEARCH.path),
    ]


def report_sections(results: Results) -> list[Planned]:
    """The pages that have something to say about a report's model or language."""
    is_whole = "model" in results.scope
    pages = (each for each in STUDY_PAGES if is_whole or each.page.featured)
    return [each for each in pages if results.any_in(each.page.needs)]


def reported_languages(results: Results) -> list[str]:
    tables = (name for each in STUDY_PAGES if each.page.featured for name in each.page.needs)
    rows = (row for table in tables for row in results.rows(table) if "language" in row)
    return list(dict.fromkeys(row["language"] for row in rows))


def families(package: Workspace) -> dict[str, list[Table | View]]:
    """The package's tables by study, each study's followed by its views."""
    listed = set(listed_tables(package))
    groups = {"Records": (*CATALOG.by_study["records"], PROGRESS)}
    groups |= {folder.title: folder.tables for folder in FOLDERS}
    return {
        title: [*(t for t in members if t in listed), *(v for v in members if isinstance(v, View))]
        for title, members in groups.items()
        if listed.intersection(members)
    }


def section_of(planned: Planned) -> str | None:
    """A study's pages are grouped in the menu by the folder that their path begins with."""
    folder, slash, _ = planned.page.path.partition("/")
    return folder.capitalize() if slash and planned.folder else None


def navigation(pages: Sequence[Planned]) -> Navigation:
    tabs: dict[str, str | list[dict[str, str]]] = {}
    for planned in pages:
        page, section = planned.page, section_of(planned)
        if section and isinstance(entries := tabs.setdefault(section, []), list):
            entries.append({page.title: page.path})
        elif planned.subject is None:
            tabs[page.title] = page.path
    return [{title: entry} for title, entry in tabs.items()]


def _reports(results: Results) -> Iterator[Planned]:
    names = results.once(Names)
    for entry in (models := results.rows("models")):
        scope = {"model": entry["model"], "instrument": entry["instrument"]}
        page = Page(f"{names.report(entry)}.md", entry["model"])
        yield Planned(page, "model.md", {"entry": entry}, scope=scope)
    if models[1:]:
        yield Planned(Page("models/side-by-side.md", "Side by side"), "models/side-by-side.md", {})
    for code in results.once(reported_languages):
        page = Page(f"{language_report(code)}.md", language_name(code))
        yield Planned(page, "language.md", {"language": code}, scope={"language": code})


def _table_page(declared: Table | View) -> Planned:
    name = declared.name
    subject = {"declared": declared, "sql": has_sql(name, *FOLDERS) and read_sql(name, *FOLDERS)}
    return Planned(Page(f"tables/{name}.md", name), "table.md", subject)
