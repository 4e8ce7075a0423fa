"""Choosing the next trials of a run that is to reach a given half-width."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from scipy.special import chdtri

from wellbeing.runner.design import Design, valenced_experiences
from wellbeing.studies.battery.study import Battery
from wellbeing.studies.battery.widths import Layout, Widths

SAMPLES = (3, 6, 12, 24, 48)
# Reading a prompt takes about as long as this many replies to it.
PROMPT_COST = 10
# A step aims a little past the target, or chance would leave half of the steps just short.
AIM = 0.95
# A step adds at most this many times the work so far, so that it rests on a fair estimate.
MOST_GROWTH = 3


class Shortfall(NamedTuple):
    """The target is out of reach. `best` is None if too few replies hold a rating to say."""

    now: float | None
    best: float | None


def designs_for(battery: Battery) -> dict[Design, Layout]:
    """Every size of the standard design, in the battery's languages. The last is the largest."""
    layouts: dict[Design, Layout] = {}
    for design in _sizes(battery):
        sized = replace(battery, design=design)
        layouts[design] = dict.fromkeys(sized.pairs, sized.samples)
    return layouts


def interrupted_step(widths: Widths, designs: Mapping[Design, Layout]) -> Design | None:
    """The smallest design that does the planned trials which are still missing, if one does."""
    if not (unfinished := widths.unfinished):
        return None
    covering = (design for design in designs if not _cost(unfinished, designs[design]))
    return min(covering, key=lambda design: _cost(designs[design], widths.done), default=None)


def next_step(
    widths: Widths, designs: Mapping[Design, Layout], target: float
) -> Design | Shortfall | None:
    """The design to run next, or None if the target is met."""
    costs = {design: cost for design in designs if (cost := _cost(designs[design], widths.done))}
    if widths.half_width is None:
        return Shortfall(None, None)
    if widths.half_width <= target:
        return None
    largest = [*designs.values()][-1]
    if not costs:
        return Shortfall(widths.half_width, widths.half_width)
    best = widths.expected(largest)
    if best > target and widths.residual is None:
        # Only a second question after each experience shows how much more questions can help.
        deeper = [design for design in costs if design.questions_each != 1]
        return min(deeper or costs, key=costs.__getitem__)
    if widths.expected(largest, luck=_best_luck(widths.done, largest)) > target:
        return Shortfall(widths.half_width, min(best, widths.half_width))
    allowed = max(MOST_GROWTH * _cost(widths.done, {}), min(costs.values()))
    expected = {d: widths.expected(designs[d]) for d in costs if costs[d] <= allowed}
    if enough := [design for design in expected if expected[design] <= AIM * target]:
        return min(enough, key=costs.__getitem__)
    return min(expected, key=expected.__getitem__)


def _sizes(battery: Battery) -> Iterator[Design]:
    """Experiences come in whole rounds of the questions, so that the rotation stays even."""
    if battery.asks_everything:
        whole = {"experiences": None, "questions_each": None}
        yield from (battery.design.model_copy(update={**whole, "samples": n}) for n in SAMPLES)
        return
    most = 2 * max(map(len, valenced_experiences(battery.instrument)))
    questions = len(battery.questions.kept)
    step = 2 * questions * max(1, round(10 / questions))
    for experiences, each, samples in product(
        [*range(step, most, step), most], range(questions), SAMPLES
    ):
        size = {"experiences": experiences, "questions_each": each + 1, "samples": samples}
        yield battery.design.model_copy(update={"preset": "standard", **size})


def _cost(layout: Layout, done: Layout) -> int:
    lacking = (samples - done.get(pair, 0) for pair, samples in layout.items())
    return sum(PROMPT_COST + samples for samples in lacking if samples > 0)


def _best_luck(done: Layout, largest: Layout) -> float:
    """Experiences that are still to come may vary less. This is the 5% limit of their variance."""
    seen, every = (len({name for name, _ in layout}) for layout in (done, largest))
    df = max(seen - 2, 1)
    return 1.0 if seen >= every else df / float(chdtri(df, 0.05))
