"""How many tokens a short answer may take. A label keeps one limit, so its studies compare."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from wellbeing.runner.labels import VARIANT_MARK
from wellbeing.runner.short_answers import PAPERS_LIMIT, ReplyLimit, ShortAnswers
from wellbeing.runner.study import Study
from wellbeing.store.commit import finish_interrupted_commit
from wellbeing.store.database import reading
from wellbeing.store.layout import Workspace

# The instrument of Wellbeing in Translation keeps that study's limit.
PAPERS_INSTRUMENT = "cais"
ROOM_TO_ANSWER = 128


def with_reply_limits(
    studies: Sequence[Study],
    label: str,
    workspace: Workspace,
    known: Iterable[type[Study]],
    *,
    can_pause: bool,
) -> list[Study]:
    """`can_pause` says whether the backend can stop a reply early and go on with it later."""
    if not any(isinstance(study, ShortAnswers) for study in studies):
        return list(studies)
    stored = _stored_limits(workspace, label, studies[0].instrument.name, known)
    return [
        replace(study, limit=_choose_limit(study, stored, can_pause=can_pause))
        if isinstance(study, ShortAnswers)
        else study
        for study in studies
    ]


def _stored_limits(
    workspace: Workspace, label: str, instrument: str, known: Iterable[type[Study]]
) -> dict[str, ReplyLimit]:
    finish_interrupted_commit(workspace)
    if not workspace.descriptor.exists():
        return {}
    with reading(workspace) as db:
        found = {
            study.name: db.execute(
                "SELECT max_tokens, early_stop_tokens FROM prompts "
                f"SEMI JOIN {study.table} USING (model, instrument, study) "
                f"WHERE model = ? AND split_part(instrument, '{VARIANT_MARK}', 1) = ? "
                "AND study = ? ORDER BY max_tokens DESC LIMIT 1",
                [label, instrument, study.name],
            ).fetchone()
            for study in known
            if issubclass(study, ShortAnswers) and study.reader_class
        }
    return {name: ReplyLimit(*limit) for name, limit in found.items() if limit}


def _choose_limit(study: Study, stored: Mapping[str, ReplyLimit], *, can_pause: bool) -> ReplyLimit:
    asked = study.design.max_tokens
    kept = stored.get(study.name) or next(iter(stored.values()), None)
    if kept and asked in (None, kept.max_tokens):
        return kept
    if asked:
        return ReplyLimit(asked)
    if study.instrument.name == PAPERS_INSTRUMENT:
        return PAPERS_LIMIT
    return ReplyLimit(ROOM_TO_ANSWER, PAPERS_LIMIT.max_tokens if can_pause else None)
