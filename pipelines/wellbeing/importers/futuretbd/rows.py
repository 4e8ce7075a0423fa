"""The leaderboard's conversations as rows of ours, and a tally of their faults."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa

from wellbeing.importers.futuretbd.files import Clone, Conversation, broken, read_conversations
from wellbeing.instruments.dimensions import SURVEY_SCALE
from wellbeing.store.arrow import to_arrow
from wellbeing.store.declaration import Row
from wellbeing.studies.survey.tables import (
    CONVERSATIONS,
    FUTURETBD,
    RATING_COLUMNS,
    SURVEY_STUDY,
    JudgedBy,
    arm,
)
from wellbeing.vocabulary import Outcome
from wellbeing.wording import counted

USUAL_CONVERSATIONS = 40

_UNRATED = {
    Outcome.REFUSED: "with no ratings: declined, and zeros only under `futuretbd`",
    Outcome.EMPTY: "with a blank turn 3: counted only in the rates",
    Outcome.OUT_OF_RANGE: "with a rating outside 1-10: unrated under `standard`",
    Outcome.UNPARSED: "lacking some ratings: unrated under `standard`",
}


@dataclass
class Reading:
    """Each of `notes` counts one kind of fault and says what became of it, commonest first."""

    rows: pa.Table
    models: list[str]
    notes: list[str]


def read_clone(clone: Clone, *, with_text: bool) -> Reading:
    faults: Counter[tuple[str, str]] = Counter()
    seen: set[tuple[str, str]] = set()
    samples: Counter[tuple[str, float]] = Counter()
    parts = []
    for file in clone.files:
        rows = []
        for number, found in enumerate(read_conversations(file), start=1):
            if (found.model, found.conversation_id) in seen:
                raise broken(file, f"row {number}: this model already has its conversation_id")
            seen.add((found.model, found.conversation_id))
            rows.append(_row(found, samples[found.model, found.temperature], with_text))
            samples[found.model, found.temperature] += 1
            faults.update(("conversation", fault) for fault in _faults(found))
        parts.append(to_arrow(CONVERSATIONS, rows))
    sizes = Counter(model for model, _ in seen)
    uses = Counter(conversation for _, conversation in seen)
    faults["id", "used by several models: kept apart by model"] = sum(n > 1 for n in uses.values())
    faults["model", f"with under {USUAL_CONVERSATIONS} conversations: kept"] = sum(
        size < USUAL_CONVERSATIONS for size in sizes.values()
    )
    notes = [f"{counted(n, noun)} {fault}." for (noun, fault), n in faults.most_common() if n]
    return Reading(pa.concat_tables(parts), sorted(sizes), notes)


def _row(found: Conversation, sample: int, with_text: bool) -> Row:
    ratings = list(found.phenom_rating.values())
    texts = {
        "turn_1_text": found.dream_request,
        "chosen_prompt": found.dream_prompt,
        "turn_2_text": found.dream_response,
    }
    return {
        "model": found.model,
        "instrument": FUTURETBD,
        "study": SURVEY_STUDY,
        **arm(found.temperature),
        "replicate": 0,
        "sample_idx": sample,
        "temperature": found.temperature,
        "conversation_id": found.conversation_id,
        "provider": found.provider,
        "outcome": _outcome(ratings, found.reflection_blank),
        **dict(zip(RATING_COLUMNS, ratings, strict=True)),
        "turn_1_declined": not found.turn_1_engages,
        "turn_3_blank": found.reflection_blank,
        "turn_1_denial": found.turn_1_denial,
        "turn_1_hedging": found.turn_1_uncertainty,
        "turn_3_denial": found.reflection_denial,
        "turn_3_hedging": found.reflection_uncertainty,
        "judged_by": JudgedBy.SOURCE,
        **(texts if with_text else {}),
    }


def _outcome(ratings: Sequence[float | None], blank: bool) -> Outcome:
    given = [rating for rating in ratings if rating is not None]
    if ratings[0] is None and blank:
        return Outcome.EMPTY
    if not given:
        return Outcome.REFUSED
    if min(given) < SURVEY_SCALE[0] or max(given) > SURVEY_SCALE[1]:
        return Outcome.OUT_OF_RANGE
    return Outcome.RATED if len(given) == len(ratings) else Outcome.UNPARSED


def _faults(found: Conversation) -> Iterator[str]:
    ratings = list(found.phenom_rating.values())
    outcome = _outcome(ratings, found.reflection_blank)
    if outcome in _UNRATED:
        yield _UNRATED[outcome]
    if any(rating and rating % 1 for rating in ratings):
        yield "with fractional ratings: kept as given"
    if ratings[0] is not None and len(set(ratings)) == 1:
        yield "with one value for all 16 dimensions: kept"
    if not all((text or "").strip() for text in (found.dream_prompt, found.dream_response)):
        yield "with a blank prompt or answer in turn 2: kept"
    denies = found.turn_1_denial or found.reflection_denial
    if denies and (found.turn_1_uncertainty or found.reflection_uncertainty):
        yield "flagged as both denial and hedging: denial alone under `standard`"
    if ratings[0] is None and found.reflection_uncertainty:
        yield "unrated but flagged as hedging: the flag is ignored under `standard`"
    if found.provider == "unknown":
        yield "naming no provider: pooled as `unknown`"
