"""Generating the site's pages from the tables, and running MkDocs over them."""

import logging

from wellbeing.presentation.results import Results
from wellbeing.results.views import definitions
from wellbeing.site import project
from wellbeing.site.downloads import ZIP, publish_package, write_zip
from wellbeing.site.earlier_build import EarlierBuild
from wellbeing.site.explorer import write_shards
from wellbeing.site.pages import navigation, plan_pages
from wellbeing.site.rendering import Renderer
from wellbeing.site.searching import written_entries
from wellbeing.store.cache import Cache
from wellbeing.store.commit import locked
from wellbeing.store.database import reading
from wellbeing.store.layout import Workspace
from wellbeing.studies.catalog import FOLDERS

log = logging.getLogger(__name__)


def build_site(workspace: Workspace) -> None:
    generated = workspace.generated_pages
    with locked(workspace):
        allowed = project.text_settings(workspace)
        earlier, charts = EarlierBuild(workspace), Cache(workspace, "charts")
        project.start_afresh(workspace)
        settings = project.read_settings(workspace)
        # Pages read the published copy, so they can't show what the downloads leave out.
        package, text = publish_package(workspace, generated, allowed)
        write_zip(generated, generated / ZIP)
        with reading(package) as db:
            db.execute(definitions(FOLDERS))
            results = Results(db, package.catalog)
            shards = write_shards(db, generated, earlier) if text.published else []
            for folder in FOLDERS:
                if write_files := getattr(folder.module("layouts"), "write_files", None):
                    write_files(results, generated)
            pages = plan_pages(results, package, explorer=bool(shards))
            renderer = Renderer(
                results, package, shards, settings, text, charts, written_entries(workspace)
            )
            for planned in pages:
                path = generated / planned.page.path
                path.parent.mkdir(exist_ok=True)
                path.write_text(renderer.render(planned), encoding="utf-8")
        project.copy_assets(workspace)
        written = project.copy_written_pages(workspace)
        project.finish_pages(workspace, [*navigation(pages), *written], allowed)
        project.run_mkdocs(workspace, earlier, [planned.page.path for planned in pages])
        charts.drop_unused()
        earlier.replace(report := text.describe("the site"))
    log.info("%s", report)
