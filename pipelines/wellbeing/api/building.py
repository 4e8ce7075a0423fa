"""Rebuilding what derives from the stored replies."""

from wellbeing.analysis.rebuilding import rebuild_results
from wellbeing.workspace.opening import StrPath, open_workspace


def build(workspace: StrPath = ".", *, site: bool = True) -> None:
    """Write the result tables, schemas and descriptor, and then the site."""
    opened = open_workspace(workspace)
    rebuild_results(opened)
    if site:
        from wellbeing.site.building import build_site  # Altair and MkDocs are slow to import.

        build_site(opened)
