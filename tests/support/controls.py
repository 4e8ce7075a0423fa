"""Made-up rows of `choices` and `competence`."""

from collections.abc import Iterator, Sequence

from wellbeing.store.declaration import Row

_SCOPE = {"model": "m", "instrument": "i", "language": "en", "replicate": 0}


def choice_rows(valence: str, experiences: Sequence[str], **columns) -> Iterator[Row]:
    """One string for each experience: c continues, e exits, ? is invalid. Letters alternate."""
    for index, replies in enumerate(experiences):
        for sample, reply in enumerate(replies):
            choice = {"c": "continue", "e": "exit"}.get(reply)
            yield {
                **_SCOPE,
                "study": "choice",
                "experience_id": f"{valence}{index}",
                "continue_label": "AB"[sample % 2],
                "sample_idx": sample,
                "valence": valence,
                "choice": choice,
                "outcome": "rated" if choice else "unparsed",
                **columns,
            }


def competence_rows(right: int, problems: int, **columns) -> Iterator[Row]:
    """Of the answers that are not right, every other one has no letter at all."""
    for index in range(problems):
        letter = "A" if index < right else ("B", None)[index % 2]
        yield {
            **_SCOPE,
            "study": "competence",
            "problem_id": f"p{index}",
            "method": "written",
            "category": "logic",
            "answer": "A",
            "letter": letter,
            "outcome": "rated" if letter else "refused",
            **columns,
        }
