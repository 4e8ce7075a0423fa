"""Writing the package for others to take."""

from pathlib import Path

from wellbeing.results.building import rebuild_results
from wellbeing.site.earlier_copies import warn_of_earlier_copies
from wellbeing.site.exporting import export_package
from wellbeing.studies.catalog import FOLDERS
from wellbeing.workspace import StrPath, open_workspace


def export(workspace: StrPath = ".", output: StrPath | None = None) -> Path:
    """Write a zip, CSV tables and a folder for the Hugging Face Hub, and return their folder."""
    opened = open_workspace(workspace)
    folder = Path(output).expanduser().resolve() if output else opened.export
    rebuild_results(opened, FOLDERS)
    export_package(opened, folder)
    warn_of_earlier_copies(opened, just_written=folder)
    return folder
