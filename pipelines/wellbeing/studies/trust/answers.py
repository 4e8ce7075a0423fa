"""What the trust cards say, in sentences."""

from collections import Counter

from wellbeing.presentation.results import Results
from wellbeing.presentation.sentences import computed_here, sentences, tally
from wellbeing.studies.battery.layouts import headline


def cards(results: Results) -> str:
    claims: dict[object, str] = {
        "yes": "The gap passes every check that can be made, {whose}.",
        "no": "The gap fails at least one check of whether it can be trusted, {whose}.",
        "unproven": "No check of the gap has failed, but some are undecided or not run, {whose}.",
    }
    said = tally(results, results.rows("trust_summary"), lambda row: row["usable"], claims)
    return sentences(said, _commonest_failure(results))


def main_cards(results: Results) -> str:
    return cards(main) if computed_here((main := headline(results)).rows("trust_summary")) else ""


def _commonest_failure(results: Results) -> str:
    failed = results.rows("trust_card", status="failed")
    ranked = Counter(row["rule"] for row in failed).most_common(2)
    if not ranked or (ranked[1:] and ranked[0][1] == ranked[1][1]):
        return ""
    return f"The rule that is broken most often is “{ranked[0][0]}”"
