"""Generating the site's pages from the tables, and running MkDocs over them."""

import shutil

from wellbeing.site import project
from wellbeing.site.downloads import publish_package
from wellbeing.site.explorer import write_shards
from wellbeing.site.leaderboards import write_leaderboard_csvs
from wellbeing.site.pages import navigation, plan_pages
from wellbeing.site.rendering import Renderer
from wellbeing.site.results import Results
from wellbeing.workspace.commit import locked
from wellbeing.workspace.database import reading
from wellbeing.workspace.layout import Workspace


def build_site(workspace: Workspace) -> None:
    generated = workspace.root / project.GENERATED
    with locked(workspace):
        shutil.rmtree(generated, ignore_errors=True)
        settings = project.read_settings(workspace)
        transcripts = project.publishes_transcripts(settings)
        # Pages read the published copy, so they can't show what the downloads leave out.
        package = publish_package(workspace, generated, transcripts=transcripts)
        with reading(package) as db:
            results = Results(db)
            shards = write_shards(db, generated / "explorer") if transcripts else []
            write_leaderboard_csvs(results, generated / "leaderboard")
            pages = plan_pages(results, package, explorer=bool(shards))
            renderer = Renderer(results, package, shards, settings)
            for page in pages:
                (generated / page.path).parent.mkdir(exist_ok=True)
                (generated / page.path).write_text(renderer.render(page), encoding="utf-8")
        shutil.copytree(project.SITE_FILES / "assets", generated / "assets")
        written = project.copy_written_pages(workspace)
        project.write_settings(workspace, [*navigation(pages), *written])
        project.run_mkdocs(workspace)


def site_is_current(workspace: Workspace) -> bool:
    """Whether the site is newer than the package, the settings and the written pages."""
    front_page = workspace.site / "index.html"
    inputs = [
        workspace.descriptor,
        *workspace.root.glob("mkdocs.yml"),
        *workspace.root.glob("site_src/**/*"),
    ]
    return front_page.exists() and all(
        path.stat().st_mtime <= front_page.stat().st_mtime for path in inputs
    )
