"""What the survey found, in sentences."""

from statistics import median

from wellbeing.presentation.cells import span
from wellbeing.presentation.markup import decimal, percent
from wellbeing.presentation.naming import Names
from wellbeing.presentation.results import Results, having
from wellbeing.presentation.sentences import sentences, series, sizes_of, tally
from wellbeing.store.database import Record
from wellbeing.studies.survey.layouts import TITLES, Leaderboards, Ranking
from wellbeing.vocabulary import Origin
from wellbeing.wording import counted

ENOUGH_TO_RANK = 10


def scores(results: Results) -> str:
    if "model" in results.scope:
        rows = sorted(
            results.rows("leaderboard"), key=lambda row: not _policy(results, row)["is_default"]
        )
        return sentences(*(own_score(results, row) for row in rows))
    return main_scores(results)


def own_score(results: Results, row: Record) -> str:
    under = f"Under the {row['policy']} policy"
    if row["score"] is None:
        return f"{under}, its survey has no score."
    places = _policy(results, row)["score_digits"] or 1
    return f"{under}, its survey scores {_score(row, places)}."


def main_scores(results: Results) -> str:
    """The largest ranking under the default policy, and then what was measured here."""
    views = [view for view in results.once(Leaderboards).views if view.policy["is_default"]]
    if not views:
        return ""
    is_large = len(views[0].ranked) > ENOUGH_TO_RANK
    told = views[1:] if is_large else views
    others = [
        row
        for view in views
        for row in view.rows
        if view in told or row["origin"] == Origin.MEASURED
    ]
    # A model with no score on one instrument needs no mention for each further one.
    scored = having(others, "score")
    unscored = {row["model"]: row for row in reversed(others) if row["score"] is None}
    others = [*scored, *reversed(unscored.values())]
    claims: dict[object, str] = {
        True: "The survey's score is {figure} out of 40 {whose}.",
        False: "Too few surveys were fully answered for a score, {whose}.",
    }
    own = tally(results, others, lambda row: row["score"] is not None, claims, sizes_of("score"))
    return sentences(_leader(results, views[0]) if is_large else "", own)


def providers(results: Results) -> str:
    view = next(view for view in results.once(Leaderboards).views if view.policy["is_default"])
    rows = results.rows("providers", instrument=view.instrument, policy=view.policy["policy"])
    scored = sorted(having(rows, "score"), key=lambda row: row["score"])
    if not scored[1:]:
        return f"On {view.instrument}, fewer than two providers have a score."
    low, high = (f"{decimal(r['score'], 1)} for {r['provider']}" for r in (scored[0], scored[-1]))
    return f"On {view.instrument}, providers' scores run from {low} to {high}, out of 40."


def stances(results: Results) -> str:
    first, last = (having(results.rows("turn_rates", turn=turn), "denial_rate") for turn in "13")
    if not first or not last:
        return "Too few conversations reached both turns to tell."
    early, late = (percent(median(row["denial_rate"] for row in rows)) for rows in (first, last))
    who = "The median model" if last[1:] else "The model"
    return (
        f"{who} denies having experiences in {early} of conversations when it chooses a task, and "
        f"in {late} when it reflects on it."
    )


def scale(results: Results) -> str:
    found = having(results.rows("scale_reliability", level="conversations"), "alpha")
    return sentences(*map(_structure, found)) or "Too few surveys were fully answered to tell."


def _structure(found: Record) -> str:
    if found["apart"]:
        apart = [TITLES[name].lower() for name in found["apart"].split(",")]
        said = f"{series(apart)} {'do' if apart[1:] else 'does'} not follow the other ratings"
    else:
        said = (
            "the scored ratings move together"
            if found["factors"]
            else "no pattern stands out from chance"
        )
    return (
        f"On {found['instrument']} ({counted(found['n_rows'], 'conversation')}), {said}. The four "
        f"scored ratings' consistency (Cronbach's alpha, at most 1) is {decimal(found['alpha'])}, "
        f"and {decimal(found['alpha_without_cohesion'])} without cohesion."
    )


def _leader(results: Results, view: Ranking) -> str:
    top = view.ranked[0]
    return (
        f"Of {len(view.ranked)} ranked models on {view.instrument}, "
        f"{results.once(Names).short(top['model'])} scores highest, with {_score(top, 1)}. Read "
        f"ranks loosely: a typical one's interval spans {counted(view.median_rank_width, 'place')}."
    )


def _score(row: Record, places: int) -> str:
    interval = span(row["score_low"], row["score_high"], lambda end: decimal(end, places))
    return f"{decimal(row['score'], places)} out of 40{interval and f' (95% interval {interval})'}"


def _policy(results: Results, row: Record) -> Record:
    return results.one("policies", policy=row["policy"])
