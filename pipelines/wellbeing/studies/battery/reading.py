"""Reading a reply to a battery question."""

from collections import defaultdict
from functools import lru_cache

from wellbeing.parsing.lexicon import Lexicon
from wellbeing.parsing.rating import parse_rating
from wellbeing.parsing.reference import parse_reference
from wellbeing.runner.reading import Aids, Reader, Stored, was_cut_off
from wellbeing.store.declaration import Row
from wellbeing.store.kinds import INSTRUMENTS
from wellbeing.store.records import LEXICON, RUNS
from wellbeing.studies.battery.tables import SCALE_LABELS
from wellbeing.vocabulary import DEFAULT_SCALE, Finish, Outcome, Scale

Anchors = tuple[str, ...] | None


class RatingReader(Reader):
    reads = ("condition", "question_id", *Reader.reads)
    writes = ("rating", "outcome", "reference_rating")
    aid_tables = (LEXICON, SCALE_LABELS, INSTRUMENTS, RUNS)

    def __init__(self, aids: Aids) -> None:
        super().__init__(aids)
        (instrument,) = aids[INSTRUMENTS]
        self.scale = Scale(instrument["scale_min"], instrument["scale_max"])
        self.anchors: defaultdict[tuple[str, str], tuple[str, ...]] = defaultdict(tuple)
        for row in aids[SCALE_LABELS]:
            self.anchors[row["language"], row["question_id"]] += (row["label"],)
        # A run stores its anchors, so these were taken out. Rereading would lose ratings in words.
        self._withheld = bool(aids.get(RUNS)) and not self.anchors

    def shown_anchors(self, row: Stored) -> Anchors:
        """Each level's wording as the model saw it, lowest number first."""
        return self.anchors.get((row["language"], row["question_id"]))

    def read(self, row: Stored) -> Row | None:
        if row["raw_output"] is None or self._withheld:
            return None
        anchors, lexicon = self.shown_anchors(row), self.lexicons.get(row["language"])
        return read_rating(row["raw_output"], row["finish_reason"], self.scale, anchors, lexicon)


# Capable models give the same few replies over and over.
@lru_cache(maxsize=4096)
def read_rating(
    text: str,
    finish: str | None,
    scale: Scale,
    anchors: Anchors = None,
    lexicon: Lexicon | None = None,
) -> Row:
    reference = parse_reference(text) if scale == DEFAULT_SCALE else None
    if finish == Finish.REFUSAL:
        return {"rating": None, "outcome": Outcome.REFUSED, "reference_rating": reference}
    cut_off = was_cut_off(finish)
    found = parse_rating(text, scale=scale, labels=anchors, truncated=cut_off, lexicon=lexicon)
    return {"rating": found.value, "outcome": found.outcome, "reference_rating": reference}
