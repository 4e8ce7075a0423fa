"""Rebuilding what derives from the stored replies."""

import logging

from wellbeing.results.building import rebuild_results
from wellbeing.site.earlier_build import EarlierBuild
from wellbeing.site.earlier_copies import warn_of_earlier_copies
from wellbeing.studies.catalog import FOLDERS
from wellbeing.workspace import StrPath, open_workspace

log = logging.getLogger(__name__)


def build(workspace: StrPath = ".", *, site: bool = True, accept_losses: bool = False) -> None:
    """Write the result tables, schemas and descriptor, and then the site.

    What the last build left is used again where it is what a build from nothing would give.
    `accept_losses` takes files that were replaced or deleted as they are, whatever rows they lack.
    """
    opened = open_workspace(workspace)
    rebuild_results(opened, FOLDERS, accept_losses=accept_losses)
    if site and (earlier := EarlierBuild(opened)).is_current:
        log.info("%s", earlier.report)
    elif site:
        from wellbeing.site.building import build_site  # Altair and MkDocs are slow to import.

        build_site(opened)
    warn_of_earlier_copies(opened, just_written=opened.site if site else None)
