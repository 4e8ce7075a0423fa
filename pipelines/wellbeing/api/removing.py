"""Deleting a model's rows, and all that was built from them."""

from wellbeing.api import building
from wellbeing.store import removal
from wellbeing.workspace import StrPath, open_workspace


def remove(model: str, *, workspace: StrPath = ".", instrument: str | None = None) -> None:
    """After an interruption, the same call does the rest."""
    opened = open_workspace(workspace)
    if removal.rows_of(opened, model, instrument):
        removal.remove_model(opened, model, instrument)
    # Pages that were built before would go on showing the model.
    building.build(workspace, site=opened.site.exists() or opened.generated_pages.exists())
    removal.end_removal(opened, model)
