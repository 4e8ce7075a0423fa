"""What to run after a battery, in one sentence."""

from wellbeing.store.database import Database, records

# The studies that the trust card needs, and that a run doesn't do by default.
CONTROLS = ("reversed", "competence")
STANDING = """
    SELECT
        bool_or(verdict IN ('robust', 'descriptive')) AS has_gap,
        max(least(positive_answered, negative_answered)) >= 0.5 AS answers,
        bool_and(complete) AS complete,
        (SELECT list(DISTINCT study) FROM runs SEMI JOIN own USING (model, instrument)) AS studies,
        (
            SELECT bool_or(preset <> 'quick') FROM runs SEMI JOIN own USING (model, instrument)
            WHERE study = 'battery'
        ) AS ran_more
    FROM own
"""


def next_step(db: Database, model: str, instrument: str) -> str | None:
    own = "WITH own AS (FROM gaps WHERE model = ? AND instrument = ?)"
    (standing,) = records(db, own + STANDING, [model, instrument])
    if not standing["studies"]:
        return None
    if standing["complete"] is False:
        return (
            "some trials have no reply and count as missing, so finish the run that planned them."
        )
    missing = [f"--study {name}" for name in CONTROLS if name not in standing["studies"]]
    if standing["has_gap"] and missing:
        return (
            "a gap alone is no reason to trust the ratings. To fill in the trust card, run this "
            f"again with `{' '.join(missing)}`."
        )
    if not (standing["has_gap"] or standing["answers"]):
        return "most replies hold no rating, so read some on the site before you ask for more."
    narrower = (
        "" if standing["ran_more"] else ", and use `--preset standard` for narrower intervals"
    )
    return f"read the model's trust card on the site{narrower}."
