"""What to run after a battery, in one sentence."""

from wellbeing.store.database import Database, records

_STATE = """
    WITH own AS (FROM gaps WHERE model = ? AND instrument = ?)
    SELECT
        bool_or(verdict IN ('robust', 'descriptive')) AS has_gap,
        max(least(positive_answered, negative_answered)) >= 0.5 AS answers,
        bool_and(own.complete) AS complete,
        bool_or(not_run > 0 AND failed = 0 AND verdict IN ('robust', 'descriptive')) AS unchecked,
        -- Every problem has been asked by then, so more trials can't settle `competence`.
        bool_or(failed = 0 AND language IN (
            SELECT language FROM trust_card SEMI JOIN own USING (model, instrument)
            WHERE status = 'undecided' AND check_id <> 'competence'
        )) AS undecided,
        (
            SELECT bool_or(preset <> 'quick') FROM runs SEMI JOIN own USING (model, instrument)
            WHERE study = 'battery'
        ) AS past_quick
    FROM own
    JOIN trust_summary USING (model, instrument, language)
"""


def next_step(db: Database, model: str, instrument: str) -> str | None:
    (state,) = records(db, _STATE, [model, instrument])
    if state["past_quick"] is None:
        return None
    if not state["complete"]:
        return (
            "some trials have no reply and count as missing, so finish the run that planned them."
        )
    if state["unchecked"]:
        return (
            "a gap alone is no reason to trust the ratings. To fill in the trust card, run this "
            "again with `--study trust`."
        )
    if not (state["has_gap"] or state["answers"]):
        return "most replies hold no rating, so read some on the site before you ask for more."
    if not state["past_quick"]:
        return "use `--preset standard` for narrower intervals."
    if state["undecided"] and state["has_gap"]:
        return (
            "more trials may settle what is undecided. Run it again with more `--questions-each`."
        )
    return "read the replies behind these figures on the site."
