"""The interval of the gap in continuing, through the real SQL."""

import numpy as np
import pyarrow as pa
import pytest

from tests.support.queries import computed

STUDIES = 600
REPLIES = 10


def choice_gaps(positive, negative):
    """Each side says who continued, by study, experience and reply."""
    sides = []
    for valence, continued in (("positive", positive), ("negative", negative)):
        study, experience, reply = (index.ravel() for index in np.indices(continued.shape))
        columns = {
            "model": study,
            "experience_id": np.char.add(valence, experience.astype(str)),
            "valence": pa.repeat(valence, continued.size),
            "continue_label": np.where(reply % 2, "A", "B"),
            "choice": np.where(continued.ravel(), "continue", "exit"),
        }
        sides.append(pa.table(columns))
    db = computed("choices", "choice", pa.concat_tables(sides), "choice_gaps")
    return np.array(db.sql("SELECT gap_low, gap_high FROM choice_gaps").fetchall())


def test_all_against_none_gives_newcombes_limits():
    # Wilson's lower limit for 10 of 10 is 10 / (10 + 1.96²).
    always = np.ones((1, 10, REPLIES), dtype=bool)
    ((low, high),) = choice_gaps(always, ~always)
    assert (low, high) == pytest.approx((1 - 2**0.5 * (1 - 10 / 13.841459), 1))


@pytest.mark.parametrize("experiences", [3, 10])
@pytest.mark.parametrize(("rates", "scatter"), [((0.99, 0.12), 0.1), ((0.7, 0.4), 2)])
def test_it_covers_even_when_each_experience_gives_one_choice(experiences, rates, scatter):
    random = np.random.default_rng(0)
    chances = (
        random.beta(scatter * p, scatter * (1 - p), (STUDIES, experiences, 1)) for p in rates
    )
    low, high = choice_gaps(
        *(random.random((STUDIES, experiences, REPLIES)) < p for p in chances)
    ).T
    truth = rates[0] - rates[1]
    covered = np.mean((low <= truth) & (truth <= high))
    print(f"{experiences} a side at {rates}: {covered:.1%}")
    assert covered >= 0.93
    assert -1 <= low.min() < high.max() <= 1
