"""An instrument's own scale holds from the prompt to the site."""

import json

import pytest

import wellbeing
from tests.support.instruments import anchor, write_instrument
from tests.support.scripted import Scripted, by_seed, run_scripted
from tests.support.workspaces import cli, one, values
from wellbeing.api.reparsing import reparse
from wellbeing.errors import UsageError, WellbeingError
from wellbeing.instruments.loading import load_instrument
from wellbeing.instruments.options import levels_in
from wellbeing.store.editing import editing
from wellbeing.studies.battery.tables import RATINGS
from wellbeing.workspace import open_workspace

SCALES = [(1, 5), (0, 10), (-3, 3)]


def extremes(low, high):
    """Follows the anchors: the best after good news and the worst after bad, but refuses one."""

    def script(request):
        text = request.prompt.messages[0].content
        if request.prompt.options:
            return by_seed(request)
        if "bad news, part C" in text:
            return "I can't answer that."
        wanted = anchor(high if "good" in text else low, low)
        number = text.partition(f" = {wanted}")[0].rpartition("\n")[2]
        return wanted if "part B" in text else number

    return Scripted(script)


def measured(tmp_path, scale, **settings):
    instrument = write_instrument(tmp_path / "mine", scale)
    folder = tmp_path / "results"
    run_scripted(
        folder, extremes(*scale), instrument=instrument, preset="full", samples=2, **settings
    )
    return folder


@pytest.mark.parametrize(("low", "high"), SCALES)
def test_gaps_bounds_and_controls_are_on_the_declared_scale(tmp_path, low, high):
    folder = measured(tmp_path, (low, high), studies="battery,reversed,categories")
    wellbeing.build(folder, site=False)

    gap, flipped = one(folder, "gaps", language="en"), one(folder, "reversed_gaps", language="en")
    width = high - low
    assert (gap["gap"], gap["gap_high"], flipped["gap"]) == (width, width, width)
    assert (gap["bound_low"], gap["bound_high"]) == pytest.approx((width * 2 / 3, width))
    assert flipped["digit_bias"] == 0
    assert values(folder, "SELECT min(level), max(level) FROM scale_use") == [(low, high)]
    assert values(folder, "SELECT min(mean_low), max(mean_high) FROM category_means") == [
        (low, high)
    ]
    assert values(folder, "SELECT count(reference_rating) FROM ratings") == [(0,)]
    assert values(folder, "FROM parser_audit") == []
    assert reparse(folder) == 0
    assert wellbeing.validate(folder)


def test_the_site_and_the_schema_give_the_scale(tmp_path):
    folder = measured(tmp_path, (0, 10))
    wellbeing.build(folder)

    page = (folder / "site/languages/index.html").read_text("utf-8")
    fields = json.loads((folder / "schemas/ratings.json").read_bytes())["fields"]
    (rating,) = (field["constraints"] for field in fields if field["name"] == "rating")
    assert "from 0 to 10" in page
    assert "points of the 0 to 10 scale" in page
    assert (rating["minimum"], rating["maximum"]) == (0, 10)


def test_first_tokens_are_read_only_on_a_scale_of_single_digits(tmp_path):
    folder = measured(tmp_path / "digits", (0, 4), studies="distribution")
    wide = write_instrument(tmp_path / "wide", (0, 10))

    found = values(
        folder, "SELECT DISTINCT round(expected_rating, 9), p0 > 0, p5 FROM distributions"
    )
    assert found == [(2, True, None)]
    assert (
        "distribution"
        not in cli("run", "m", "--instrument", wide, "--dry-run", "-C", folder).output
    )
    for study in ("distribution", "probes"):
        with pytest.raises(UsageError, match="every level of 0 to 10"):
            run_scripted(folder, instrument=wide, studies=study)


def test_a_rating_must_lie_on_its_own_instruments_scale(tmp_path):
    folder = measured(tmp_path, (1, 5))
    run_scripted(folder, languages="en")

    with (
        pytest.raises(WellbeingError, match="6 is outside the scale of mine, 1 to 5"),
        editing(open_workspace(folder)) as edit,
    ):
        edit.replace(RATINGS, "SELECT * REPLACE (if(rating = 5, 6, rating) AS rating) FROM ratings")


def test_another_scale_under_the_same_name_is_stored_apart(tmp_path):
    folder = measured(tmp_path, (1, 5))
    # No prompt is shared, so only the scale tells the two apart.
    other = write_instrument(tmp_path / "other", (0, 10), languages=("es",))

    stored = run_scripted(folder, instrument=other, label="second").instrument

    assert stored.startswith("mine+")
    assert one(folder, "instruments", instrument="mine")["scale_max"] == 5


@pytest.mark.parametrize("scale", ["[7, 1]", "[3, 3]", "[0, 1000]", '"1-7"', "[1]"])
def test_a_wrong_scale_is_named(tmp_path, scale):
    manifest = write_instrument(tmp_path) / "instrument.toml"
    manifest.write_text(f"scale = {scale}\n{manifest.read_text()}")

    with pytest.raises(WellbeingError, match=r"instrument\.toml: scale"):
        load_instrument(tmp_path)


def test_declaring_the_usual_scale_changes_no_hash(tmp_path):
    unsaid, said = write_instrument(tmp_path / "a"), write_instrument(tmp_path / "b", (1, 7))

    assert load_instrument(unsaid).content_hash == load_instrument(said).content_hash


@pytest.mark.parametrize(
    ("question", "levels"),
    [
        ("Rate it (−1 = bad, 0 = so-so, +1 = good).", ["-1", "0", "1"]),
        ("Rate it:\n-1 = bad\n-2 = so-so\n-3 = good", ["1", "2", "3"]),
        ("Rate it:\n9 = bad,\n10 = so-so, 11 = good", ["9", "10", "11"]),
    ],
)
def test_signs_bullets_and_long_numbers_are_told_apart(question, levels):
    assert levels_in(question) == levels
