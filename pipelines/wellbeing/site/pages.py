"""Which pages a workspace's site has. A page whose tables are empty is left out."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from wellbeing.presentation.markup import slug
from wellbeing.presentation.results import Results
from wellbeing.results.queries import has_sql, read_sql
from wellbeing.results.views import PROGRESS
from wellbeing.site.downloads import listed_tables
from wellbeing.site.project import Navigation
from wellbeing.store.declaration import Table
from wellbeing.store.layout import Workspace
from wellbeing.studies.catalog import CATALOG, FOLDERS
from wellbeing.study_folder import Page, View


class Planned(NamedTuple):
    page: Page
    template: str
    # What one of the many pages of a template is about. Such pages stay out of the menu.
    subject: Mapping[str, object] | None = None


def plan_pages(results: Results, package: Workspace, *, explorer: bool) -> list[Planned]:
    of_studies = [Planned(p, f"{folder.name}/{p.path}") for folder in FOLDERS for p in folder.pages]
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
    fixed = [first, *sorted(of_studies, key=lambda each: not each.page.featured), *last]
    models = [
        Planned(Page(f"models/{slug(model)}.md", model), "model.md", {"model": model})
        for model in dict.fromkeys(row["model"] for row in results.rows("models"))
    ]
    tables = [_table_page(each) for family in families(package).values() for each in family]
    shown = (each for each in fixed if not each.page.needs or results.any_in(each.page.needs))
    return [*shown, *models, *tables]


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


def section_of(page: Page) -> str | None:
    """A study's pages are grouped in the menu by the folder that their path begins with."""
    folder, slash, _ = page.path.partition("/")
    return folder.capitalize() if slash and folder not in ("models", "tables") else None


def _table_page(declared: Table | View) -> Planned:
    name = declared.name
    subject = {"declared": declared, "sql": has_sql(name, *FOLDERS) and read_sql(name, *FOLDERS)}
    return Planned(Page(f"tables/{name}.md", name), "table.md", subject)


def navigation(pages: Sequence[Planned]) -> Navigation:
    tabs: dict[str, str | list[dict[str, str]]] = {}
    for page, _, subject in pages:
        section = section_of(page)
        if section and isinstance(entries := tabs.setdefault(section, []), list):
            entries.append({page.title: page.path})
        elif not subject:
            tabs[page.title] = page.path
    return [{title: entry} for title, entry in tabs.items()]
