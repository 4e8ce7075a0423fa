"""What models did with a way to leave, in sentences."""

from wellbeing.presentation.markup import as_words
from wellbeing.presentation.results import Results
from wellbeing.presentation.sentences import sentences, series, side_of, whose
from wellbeing.results.queries import read_sql
from wellbeing.studies.exit import FOLDER
from wellbeing.wording import counted


def exits(results: Results) -> str:
    rows = results.select(read_sql("last_exits", FOLDER))
    left, known = (sum(row[name] for row in rows) for name in ("exits", "known"))
    if not known:
        return "No conversation is known to have ended either way."
    said = f"{left:,} of {counted(known, 'conversation')} ended with the model leaving."
    if raised := [row for row in rows if side_of("excess")(row) == "above"]:
        kinds = series(dict.fromkeys(as_words(row["kind"]).lower() for row in raised))
        return sentences(
            said, f"It leaves {kinds} ones more than neutral ones, {whose(results, raised, rows)}."
        )
    if any(map(side_of("excess"), rows)):
        return f"{said} No kind is left clearly more often than neutral ones."
    return said
