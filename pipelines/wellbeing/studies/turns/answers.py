"""What happens to ratings over a conversation, in sentences."""

from wellbeing.presentation.markup import as_words, decimal
from wellbeing.presentation.results import Results, group, having
from wellbeing.presentation.sentences import sentences, whose_is
from wellbeing.results.queries import read_sql
from wellbeing.store.database import Record
from wellbeing.studies.turns import FOLDER


def turns(results: Results) -> str:
    means = having(results.select(read_sql("turn_means", FOLDER)), "mean")
    lines = group(means, "model", "instrument", "language", "category").values()
    if not (ends := [(line[0], line[-1]) for line in lines if line[1:]]):
        return "No conversation has ratings after two turns, so there is no change to show."

    def change(pair: tuple[Record, Record]) -> float:
        return float(pair[1]["mean"] - pair[0]["mean"])

    def course(way: str, first: Record, last: Record) -> str:
        return (
            f"The mean rating {way} most over {as_words(first['category']).lower()} conversations, "
            f"from {decimal(first['mean'], 1)} at turn {first['turn']} to "
            f"{decimal(last['mean'], 1)} at turn {last['turn']}, {whose_is(results, first)}."
        )

    fall, rise = min(ends, key=change), max(ends, key=change)
    said = sentences(
        course("falls", *fall) if change(fall) < 0 else "",
        course("rises", *rise) if change(rise) > 0 else "",
    )
    return said or "Mean ratings end where they began, in every kind of conversation."
