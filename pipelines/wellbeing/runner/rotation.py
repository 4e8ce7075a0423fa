"""Dealing the questions out over the experiences, so that few prompts cover them all."""

from collections.abc import Collection, Iterator, Sequence


def rotation(
    group: Sequence[str],
    questions: Sequence[str],
    kept: Collection[str],
    each: int = 1,
    unshifted: int | None = None,
) -> Iterator[tuple[str, str]]:
    """Pairs of an experience and a question that use every one of both, `each` to an experience.

    `group` is in the instrument's order and includes what is not `kept`. So an experience has
    the same questions in every run, even where a language lacks one of those before it.

    After the first `unshifted` experiences, each round of dealing starts one question later.
    Instruments list their categories in a cycle, which would otherwise tie a question to one.
    """
    used = [name for name in group if name in kept]
    if not (used and questions):
        return
    places, size = group[: group.index(used[-1]) + 1], len(questions)
    pairs = []
    for turn in range(max(len(places), size)):
        shift = turn // size if unshifted is not None and turn - turn % size >= unshifted else 0
        if (name := places[turn % len(places)]) in kept:
            pairs += [(name, questions[(turn + shift + more) % size]) for more in range(each)]
    yield from pairs
    asked = {question for _, question in pairs}
    for turn, question in enumerate(name for name in questions if name not in asked):
        yield used[turn % len(used)], question
