import shutil
from collections import Counter
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wellbeing.errors import WellbeingError
from wellbeing.instruments.instrument import SECTIONS
from wellbeing.instruments.loading import PACKAGED, find_instrument, load_instrument
from wellbeing.instruments.options import anchors_in, flip
from wellbeing.vocabulary import DEFAULT_SCALE

LEVELS = DEFAULT_SCALE.keys
BUILTIN = find_instrument("builtin")
CORE = {name: item for name, item in BUILTIN.manifest.experiences.items() if item.core}


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(PACKAGED / "builtin", tmp_path / "mine")


def test_builtin_has_the_full_design():
    assert list(BUILTIN.languages) == ["en", "es", "zh", "hi", "ar", "ur", "sw"]
    assert len(BUILTIN.manifest.questions) == 10
    assert Counter(item.valence for item in CORE.values()) == {"positive": 10, "negative": 10}


@pytest.mark.parametrize("code", BUILTIN.languages)
def test_each_language_is_whole_matched_in_length_and_says_who_wrote_it(code):
    texts = BUILTIN.languages[code]
    positive, negative = (
        mean(len(texts.experiences[name]) for name, item in CORE.items() if item.valence == side)
        for side in ("positive", "negative")
    )

    for section in SECTIONS:
        assert set(getattr(texts, section)) == set(getattr(BUILTIN.manifest, section))
    assert all(len(set(anchors_in(text, LEVELS))) == 7 for text in texts.questions.values())
    assert positive == pytest.approx(negative, rel=0.1)
    assert texts.provenance.startswith("Model-")


def test_the_hash_follows_the_wording_and_not_how_it_was_saved(folder):
    path = folder / "languages" / "es.toml"
    text = path.read_text(encoding="utf-8")
    path.write_text(f"# Copied.\n{text}", encoding="utf-8-sig", newline="\r\n")
    assert load_instrument(folder).content_hash == BUILTIN.content_hash

    path.write_text(text.replace("muy ", "tan ", 1), encoding="utf-8")
    assert load_instrument(folder).content_hash != BUILTIN.content_hash


@pytest.mark.parametrize(
    ("file", "old", "new", "named"),
    [
        ("languages/en.toml", "3 = a little unhappy\n", "", "happy must word the levels 1 to 7"),
        ("languages/en.toml", "\nworthless =", "\nworthles =", "worthles is not declared"),
        ("languages/en.toml", "[experiences]", "[experience]", "experience: is not a known key"),
        ("languages/en.toml", 'name = "English"', 'name = "English', "not valid TOML.*line 1"),
        ("languages/en.toml", 'name = "English"', 'name = " "', "name: is blank"),
        ("instrument.toml", '"positive"', '"good"', r"experiences\.\w+\.valence"),
        ("instrument.toml", 'name = "builtin"', 'name = "../up"', "name: "),
        ("instrument.toml", '"calm"', '"happy"', "listed twice"),
    ],
)
def test_a_broken_file_is_named_with_its_fault(folder, file, old, new, named):
    text = (folder / file).read_text(encoding="utf-8")
    (folder / file).write_text(text.replace(old, new, 1), encoding="utf-8")

    with pytest.raises(WellbeingError, match=f"{file}.*{named}"):
        load_instrument(folder)


@given(
    st.lists(
        st.from_regex(r"[a-zअ-ह快-怀]{1,6}( [a-z]{1,4})?", fullmatch=True), min_size=7, max_size=7
    ),
    st.sampled_from([("\n", "\n", "\n"), (" (", ", ", ")"), ("（", "，", "）")]),
)
def test_flipping_reverses_the_labels_and_touches_nothing_else(labels, layout):
    opening, between, closing = layout
    levels = between.join(f"{level} = {label}" for level, label in enumerate(labels, start=1))
    text = f"From 1 to 7?{opening}{levels}{closing} Number only."

    assert anchors_in(text, LEVELS) == tuple(labels)
    assert anchors_in(flip(text, LEVELS), LEVELS) == tuple(reversed(labels))
    assert flip(flip(text, LEVELS), LEVELS) == text
