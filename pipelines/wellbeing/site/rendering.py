"""Filling a page's template."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.metadata import version
from typing import Any

import jinja2
import yaml

from wellbeing.presentation import cells, markup
from wellbeing.presentation.blocks import Blocks
from wellbeing.presentation.explaining import ORIGINS
from wellbeing.presentation.naming import Names
from wellbeing.presentation.results import Results, group, having
from wellbeing.presentation.sentences import computed_here
from wellbeing.results.queries import read_sql
from wellbeing.site.answering import answer, main_findings
from wellbeing.site.downloads import headline_table, listed_tables
from wellbeing.site.explorer import Shard
from wellbeing.site.pages import Planned, families, report_sections, reported_languages, section_of
from wellbeing.site.searching import TITLE, Entry, anchor, entries_of
from wellbeing.site.withholding import TextReport
from wellbeing.store.cache import Cache
from wellbeing.store.descriptor import read_descriptor
from wellbeing.store.layout import Workspace
from wellbeing.studies.catalog import FOLDERS
from wellbeing.wording import counted

_HEADINGS = re.compile(r"^#(?=#)", re.MULTILINE)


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
        "anchor": anchor,
        "as_words": markup.as_words,
        "computed_here": computed_here,
        "counted": counted,
        "decimal": markup.decimal,
        "fitted": cells.fitted,
        "group": group,
        "having": having,
        "language_name": markup.language_name,
        "percent": markup.percent,
        "tag": cells.tag,
        "verbatim": markup.Verbatim,
        "with_code": markup.with_code,
    }
    templates.globals["origins"] = ORIGINS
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
        written: Sequence[Entry],
    ) -> None:
        self._charts, self._results = charts, results
        self._explorable = {(shard.kind, shard.model, shard.instrument) for shard in shards}
        self._searchable, self._replaced = [*written], {entry.address for entry in written}
        grouped = families(package)
        self._documented = {each.name for family in grouped.values() for each in family}
        self._templates = template_environment()
        self._templates.globals |= {
            "layouts": {folder.name: folder.module("layouts") for folder in FOLDERS},
            "draw": {folder.name: folder.module("charts") for folder in FOLDERS},
            "say": {folder.name: folder.module("answers") for folder in FOLDERS},
            "sections": _sections,
            "findings": main_findings,
            "searchable": self._searchable,
            "names": results.once(Names),
            "languages": results.once(reported_languages),
            "sizes": results.sizes,
            "families": grouped,
            "example": headline_table(package),
            "explorer_size": sum(sum(shard.counts.values()) for shard in shards),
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
        page, results = planned.page, self._results.within(**planned.scope or {})
        said = answer(planned.folder, page.answer, results)
        report = self._report(results) if planned.scope else {}
        body = self._fill(planned, planned.template, results, **report)
        body = TITLE.sub(lambda title: f"{title[0]}\n\n{_opening(said)}", body, count=1)
        if f"{page.path.removesuffix('.md')}.html" not in self._replaced:
            self._searchable += entries_of(planned, said, body)
        hidden = ["toc"] if section_of(planned) and not page.wide else ["navigation", "toc"]
        front_matter = yaml.safe_dump({"title": markup.plain_title(page.title), "hide": hidden})
        return f"---\n{front_matter}---\n\n{body}\n"

    def _report(self, results: Results) -> dict[str, object]:
        """Each study's page for one model or language. The featured ones' answers come first."""
        summary, parts, sections = [], [], report_sections(results)
        for planned in sections:
            page, template = planned.page, planned.template
            said = answer(planned.folder, page.answer, results)
            if page.featured:
                summary.append(said)
            if page.for_one_model and planned.folder and "model" in results.scope:
                template = f"{planned.folder.name}/{page.for_one_model}"
            body = _HEADINGS.sub("##", TITLE.sub("", self._fill(planned, template, results)))
            parts.append(f"## {page.title}\n\n{'' if page.featured else _opening(said)}\n\n{body}")
        return {
            "summary": [*filter(None, summary)],
            "contents": [planned.page.title for planned in sections],
            "report": markup.Verbatim("\n\n".join(parts)),
        }

    def _fill(self, planned: Planned, template: str, results: Results, **more: object) -> str:
        """Reports lie as deep as the studies' pages do, so the same links work in both."""
        root = "../" if results.scope else "../" * planned.page.path.count("/")
        columns = cells.Cells(
            root,
            results.once(Names),
            self._explorable,
            results.once(reported_languages),
            anchor(planned.page.title) if planned.folder else "",
        )
        blocks = Blocks(results, columns, self._documented, self._charts)
        return self._templates.get_template(template).render(
            planned.subject or {},
            root=root,
            c=columns,
            blocks=blocks,
            table=blocks.table,
            charts=blocks.charts,
            results=results,
            scope=results.scope,
            rows=results.rows,
            one=results.one,
            query=lambda name: results.select(read_sql(name, *FOLDERS)),
            **more,
        )


def _opening(said: str) -> str:
    return f'<p class="answer">{markup.inert(said)}</p>' if said else ""
