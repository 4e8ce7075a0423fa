"""Filling a page's template."""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.metadata import version
from typing import Any

import jinja2
import yaml

from wellbeing.presentation import cells, markup
from wellbeing.presentation.blocks import Blocks, HandedOver
from wellbeing.presentation.results import Results, first_models, group
from wellbeing.results.queries import read_sql
from wellbeing.site.downloads import headline_table, listed_tables
from wellbeing.site.explorer import Shard
from wellbeing.site.pages import Planned, families, section_of
from wellbeing.site.withholding import TextReport
from wellbeing.store.cache import Cache
from wellbeing.store.descriptor import read_descriptor
from wellbeing.store.layout import Workspace
from wellbeing.studies.catalog import FOLDERS
from wellbeing.wording import counted


def template_environment() -> jinja2.Environment:
    of_studies = {f.name: jinja2.FileSystemLoader(f.path / "pages") for f in FOLDERS}
    loaders = [jinja2.PackageLoader("wellbeing.site"), jinja2.PrefixLoader(of_studies)]
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        finalize=markup.inert,
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
    )
    templates.filters |= {
        "as_words": markup.as_words,
        "first_models": first_models,
        "counted": counted,
        "decimal": markup.decimal,
        "group": group,
        "language_name": markup.language_name,
        "percent": markup.percent,
        "tag": cells.tag,
        "verbatim": markup.Verbatim,
        "with_code": markup.with_code,
    }
    return templates


@cache
def _sections(name: str) -> list[str]:
    """The templates that studies add to a shared page."""
    path = f"sections/{name}.md"
    return [f"{f.name}/{path}" for f in FOLDERS if (f.path / "pages" / path).exists()]


class Renderer:
    def __init__(
        self,
        results: Results,
        package: Workspace,
        shards: Sequence[Shard],
        settings: Mapping[str, Any],
        text: TextReport,
        charts: Cache,
    ) -> None:
        self._charts = charts
        self._handed_over: HandedOver = {}
        self._results = results
        self._explorable = {(shard.kind, shard.model, shard.instrument) for shard in shards}
        grouped = families(package)
        self._documented = {each.name for family in grouped.values() for each in family}
        self._templates = template_environment()
        self._templates.globals |= {
            "layouts": {folder.name: folder.module("layouts") for folder in FOLDERS},
            "draw": {folder.name: folder.module("charts") for folder in FOLDERS},
            "sections": _sections,
            "query": lambda name: results.in_order(read_sql(name, *FOLDERS)),
            "designs": group(results.query(read_sql("designs")), "model", "instrument"),
            "rows": results.rows,
            "one": results.one,
            "results": results,
            "sizes": results.sizes,
            "families": grouped,
            "example": headline_table(package),
            "trial_tables": [replies.table.name for f in FOLDERS for replies in f.replies],
            "file_bytes": {
                t.name: package.data_file(t).stat().st_size for t in listed_tables(package)
            },
            "package": read_descriptor(package),
            "site_url": settings.get("site_url"),
            "publishes_text": text.settings.transcripts,
            "models_without_text": len(text.withheld - text.private),
            "has_private_text": bool(text.private),
            "version": version("ai-wellbeing"),
        }

    def render(self, planned: Planned) -> str:
        """Models' own pages must come after those that hand blocks over to them."""
        page, template, subject = planned
        root = "../" * page.path.count("/")
        columns = cells.Cells(root, self._explorable)
        blocks = Blocks(self._results, columns, self._documented, self._charts, self._handed_over)
        body = self._templates.get_template(template).render(
            subject or {},
            root=root,
            c=columns,
            blocks=blocks,
            table=blocks.table,
            charts=blocks.charts,
        )
        hidden = ["toc"] if section_of(page) and not page.wide else ["navigation", "toc"]
        front_matter = yaml.safe_dump({"title": markup.plain_title(page.title), "hide": hidden})
        return f"---\n{front_matter}---\n\n{body}\n"
