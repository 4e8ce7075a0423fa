"""Rebuilding what derives from the stored replies."""

import gc
import logging
from collections.abc import Iterator
from contextlib import contextmanager

from wellbeing.results.building import rebuild_results
from wellbeing.site.earlier_build import EarlierBuild
from wellbeing.site.earlier_copies import warn_of_earlier_copies
from wellbeing.studies.catalog import FOLDERS
from wellbeing.workspace import StrPath, open_workspace

log = logging.getLogger(__name__)


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """A build holds very many rows, which the garbage collector would keep looking through."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def build(workspace: StrPath = ".", *, site: bool = True, accept_losses: bool = False) -> None:
    """Write the result tables, schemas and descriptor, and then the site.

    What the last build left is used again where it is what a build from nothing would give.
    `accept_losses` takes files that were replaced or deleted as they are, whatever rows they lack.
    """
    opened = open_workspace(workspace)
    with _collecting_seldom():
        rebuild_results(opened, FOLDERS, accept_losses=accept_losses)
        if site and (earlier := EarlierBuild(opened)).is_current:
            log.info("%s", earlier.report)
        elif site:
            # Altair and MkDocs are slow to import.
            from wellbeing.site.building import build_site

            build_site(opened)
    warn_of_earlier_copies(opened, just_written=opened.site if site else None)
