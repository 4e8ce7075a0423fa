"""Writing results for a paper."""

from collections.abc import Sequence
from pathlib import Path

from wellbeing.api.comparing import check_labels
from wellbeing.errors import WellbeingError
from wellbeing.papers.writing import report_files, write_report
from wellbeing.presentation.results import Results
from wellbeing.results.building import rebuild_results
from wellbeing.results.views import definitions
from wellbeing.store.database import reading
from wellbeing.store.transcripts import labels
from wellbeing.studies.catalog import FOLDERS
from wellbeing.workspace import StrPath, open_workspace


def report(
    *models: str | Sequence[str], workspace: StrPath = ".", output: StrPath | None = None
) -> Path:
    """Write tables, figures, a methods section and citations, and return their folder.

    They are of the labels in `models`, in that order, or else of every label that has replies.
    """
    names = list(dict.fromkeys(n for m in models for n in ([m] if isinstance(m, str) else m)))
    opened = open_workspace(workspace)
    folder = Path(output).expanduser().resolve() if output else opened.root / "report"
    rebuild_results(opened, FOLDERS)
    with reading(opened) as db:
        db.execute(definitions(FOLDERS))
        check_labels(db, names)
        every = sorted(labels(db, "FROM models" if names else "FROM trials"))
        chosen = [label for name in names for label in every if label.model == name] or every
        if not chosen:
            raise WellbeingError(f"{opened.root} has no replies to report. Run a model first.")
        files = report_files(Results(db, opened.catalog), chosen)
    write_report(folder, files)
    return folder
