"""Dealing the questions out over the experiences, so that few prompts cover them all."""

from collections.abc import Collection, Iterator, Sequence


def rotation(
    group: Sequence[str], questions: Sequence[str], kept: Collection[str]
) -> Iterator[tuple[str, str]]:
    """Pairs of an experience and a question, as few as use every one of both.

    `group` is in the instrument's order and includes what is not `kept`. So an experience has
    the same question in every run, even where a language lacks one of those before it.
    """
    used = [name for name in group if name in kept]
    if not (used and questions):
        return
    places = group[: group.index(used[-1]) + 1]
    dealt = [
        (places[turn % len(places)], questions[turn % len(questions)])
        for turn in range(max(len(places), len(questions)))
    ]
    pairs = [pair for pair in dealt if pair[0] in kept]
    yield from pairs
    asked = {question for _, question in pairs}
    for turn, question in enumerate(name for name in questions if name not in asked):
        yield used[turn % len(used)], question
