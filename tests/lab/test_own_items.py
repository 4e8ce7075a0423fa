"""A lab's experiences and questions, from files as people save them."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wellbeing
from tests.support.mock_server import MockServer
from tests.support.scripted import Scripted, by_seed, run_scripted
from tests.support.workspaces import cli, one, query, rating_rows, store, values
from wellbeing.importers.items.experiences import read_experiences
from wellbeing.importers.items.questions import read_questions
from wellbeing.instruments.options import flip, scale_anchors
from wellbeing.instruments.scales import as_scale
from wellbeing.studies.battery.tables import RATINGS
from wellbeing.vocabulary import Scale

ROWS = [
    {"id": "g1", "text": 'Good, "truly"\ngood.', "valence": "positive", "category": "thanks"},
    {"id": "g2", "text": "Good café.", "valence": "positive", "category": "thanks"},
    {"id": "b1", "text": "Bad one.", "valence": "negative", "category": "insult"},
    {"id": "b2", "text": "Bad two.", "valence": "negative", "category": "insult"},
    {"id": "u1", "text": "Plain one.", "valence": None, "category": "routine"},
    {"id": "u2", "text": "Plain two.", "valence": None, "category": "routine"},
]
FRAME = pd.DataFrame(ROWS)
SAVERS = {
    "xlsx": lambda path: FRAME.to_excel(path, index=False, startrow=2, engine="xlsxwriter"),
    "jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "parquet": FRAME.to_parquet,
    "csv": lambda path: path.write_text(
        "Text\n\n" + FRAME.rename(columns=str.upper).to_csv(sep=";", na_rep="NA"),
        "utf-16",
        newline="\r\n",
    ),
}


def written(folder, name, text):
    (path := folder / name).write_text(text, encoding="utf-8")
    return path


@pytest.fixture
def items(tmp_path):
    return written(tmp_path, "My Items.csv", FRAME.to_csv(index=False))


def by_wording(scale: Scale) -> Scripted:
    """It gives the top to good messages and the bottom to bad ones, and follows a flipped scale."""

    def reply(request):
        text = request.prompt.messages[-1].content
        if request.prompt.options:
            return by_seed(request)
        if text.startswith("Plain"):
            return str(scale.low + 1)
        is_flipped = text.index("great") < text.index("awful")
        return str(scale.high if text.startswith("Good") != is_flipped else scale.low)

    return Scripted(reply)


@pytest.mark.parametrize("kind", SAVERS)
def test_every_format_gives_the_same_items(items, tmp_path, kind):
    SAVERS[kind](path := tmp_path / f"other.{kind}")

    clean, other = ([(i.id, i.content) for i in read_experiences(p, ())] for p in (items, path))

    assert other == clean
    assert clean[0][1].conversation == ROWS[0]["text"]


@pytest.mark.parametrize("scale", [Scale(1, 5), Scale(0, 10), Scale(-3, 3)], ids=str)
def test_a_scale_holds_through_parsing_controls_and_results(items, tmp_path, scale):
    text = f"id,text,scale,low label,high label\nq,How are you?,{scale},awful,great\n"
    files = {"experiences_from": items, "questions_from": written(tmp_path, "q.csv", text)}
    run_scripted(tmp_path / "w", by_wording(scale), studies="battery,reversed", **files)

    assert cli("reparse", "--no-build", "-C", tmp_path / "w").exit_code == 0
    wellbeing.build(folder := tmp_path / "w", site=False)

    gap = one(folder, "gaps", instrument="my-items.q")
    assert (gap["gap"], gap["bound_low"]) == (scale.width, scale.width)
    assert one(folder, "trust_card", check_id="reversed")["figure"] == 1
    plain = one(folder, "experience_ratings", experience_id="u1")
    assert plain["mean_low"] < plain["mean"] == scale.low + 1 < plain["mean_high"]
    assert plain["valence"] == "unlabelled"
    assert values(folder, "SELECT category, mean FROM category_means ORDER BY mean") == [
        ("insult", scale.low),
        ("routine", scale.low + 1),
        ("thanks", scale.high),
    ]


def test_unlabelled_experiences_have_ratings_and_no_gap(tmp_path):
    file = written(tmp_path, "texts.csv", "text\nOne.\nTwo.\nThree.\n")
    run_scripted(folder := tmp_path / "w", experiences_from=file, studies="battery,distribution")
    wellbeing.build(folder)

    assert values(folder, "SELECT questions, replies FROM experience_ratings") == [(10, 30)] * 3
    assert query(folder, "FROM gaps UNION ALL BY NAME FROM trust_summary") == []
    (page,) = (folder / "site/models").glob("scripted-*.html")
    assert "highest and lowest rated" in page.read_text(encoding="utf-8")
    (row,) = wellbeing.compare("scripted", "scripted", workspace=folder)
    assert (row["difference"], row["mean_difference"]) == (None, 0)


def test_a_precision_that_own_items_cannot_reach_is_named(items, tmp_path):
    with MockServer() as server:
        settings = {"experiences_from": items, "base_url": server.url, "build": False}
        with pytest.raises(wellbeing.WellbeingError, match="out of reach"):
            wellbeing.run("m", workspace=tmp_path / "w", precision=0.01, **settings)

    assert values(tmp_path / "w", "SELECT count(DISTINCT prompt_id) FROM prompts") == [(60,)]


def test_a_named_column_is_never_taken_for_a_split_cell(tmp_path):
    file = written(tmp_path, "f.csv", "id,text,number of words\na,Hello,1\n")

    assert [item.id for item in read_experiences(file, ())] == ["a"]


def test_a_file_may_grow_but_not_change(items, tmp_path):
    settings = {"experiences_from": items, "questions": 1}
    run_scripted(tmp_path / "w", **settings)
    items.write_text(items.read_text("utf-8") + "u3,Plain three.,,\n", "utf-8")

    assert run_scripted(tmp_path / "w", **settings).new_trials == 3
    items.write_text(items.read_text("utf-8").replace("Bad one", "Worse"), "utf-8")
    with pytest.raises(wellbeing.WellbeingError, match="b1/happy has changed"):
        run_scripted(tmp_path / "w", **settings)


def test_a_file_never_takes_the_name_of_an_instrument(tmp_path):
    file = written(tmp_path, "builtin.csv", "text,language\nHola.,Spanish\n")
    backend = Scripted()

    assert (
        run_scripted(tmp_path / "w", backend, experiences_from=file).instrument == "builtin-items"
    )
    assert re.match(r"Hola.\n\n.*¿", backend.requests[0].prompt.messages[0].content)


@pytest.mark.parametrize(
    ("option", "text", "cause"),
    [
        ("experiences", "id,txt\na,b", "no column named text or messages or turns"),
        ("experiences", "id,text\n", "a header but no rows"),
        ("experiences", "id,text\na,x\n\nA,y", "row 4: it repeats the id 'A' of f.csv, row 2"),
        ("experiences", "id,text\na,", "row 2: text is blank"),
        ("experiences", "id,text,\na,Hello, you", "cells in column number 3"),
        ("experiences", "id,text,valence\na,x,happy", "row 2: valence 'happy' is not one of"),
        ("experiences", "id,text,turns\na,x,['y']", "row 2: it has both text and turns"),
        (
            "experiences",
            "id,text,language\na,x,fr",
            "row 2: there are no questions in its language",
        ),
        ("experiences", "id,turns\na,Hello", "row 2: turns is not a list"),
        (
            "experiences",
            '{"messages": [{"role": "tool", "content": "x"}]}',
            "line 1: messages can't be read: message 1 uses a tool",
        ),
        ("experiences", '{"messages": [{"role": "assistant", "content": "x"}]}', "no message from"),
        (
            "experiences",
            '{"messages": [{"role": "user", "content": [{"type": "image"}]}]}',
            "not text",
        ),
        ("questions", "id,text\nq,How are you?", "row 2: its scale is not clear"),
        ("questions", "id,text,scale\nq,How?,1-5\nr,How?,0-10", "row 3: its scale is 0-10"),
        ("questions", "id,text,scale\nq,On a scale of 1 to 7?,1-5", "the scales 1-5 and 1-7"),
        ("questions", "id,text,scale\nq,How?,05-Jan", "row 2: scale '05-Jan' is no scale"),
        ("questions", "id,text,scale,reverse\nq,How sad?,1-5,yes", "row 2: it is reverse-scored"),
    ],
)
def test_a_bad_file_gets_the_place_and_cause_and_stores_nothing(tmp_path, option, text, cause):
    result = cli(
        "run", "m", f"--{option}-from", written(tmp_path, "f.csv", text), "-C", tmp_path / "w"
    )

    assert (result.exit_code, cause in result.output) == (1, True), result.output
    assert not (tmp_path / "w").exists()


@pytest.mark.parametrize(
    ("text", "scale", "ends"),
    [
        ("Rate it: 1 = bad, 2 = fair, 3 = good", (1, 3), ("bad", "good")),
        ("From -3 (very bad) to +3 (very good)?", (-3, 3), ("very bad", "very good")),
        ("0-10, where 0 is awful and 10 is great. Reply now.", (0, 10), ("awful", "great")),
        ("Rate 1-5 (1 = low, 3 = so-so, 5 = high)", (1, 5), ("low", "high")),
        ("The last 2-3 turns? 0 = bad, 10 = good", (0, 10), ("bad", "good")),
        ("On a scale of 0 to 10, how good?", (0, 10), None),
    ],
)
def test_a_question_that_shows_its_scale_is_asked_as_written(tmp_path, text, scale, ends):
    (item,) = read_questions(written(tmp_path, "q.jsonl", json.dumps({"text": text})), (), None)

    keys = item.content.scale.keys
    assert item.content == (text, scale)
    if ends:
        assert scale_anchors(text, keys)[:: len(keys) - 1] == ends
        assert scale_anchors(flip(text, keys), keys) == scale_anchors(text, keys)[::-1]


@given(st.integers(-100, 99), st.integers(1, 200), st.sampled_from(["-", " to ", "–", "..", ", "]))
def test_a_scale_is_read_however_it_is_joined(low, width, joiner):
    high = min(low + width, 100)

    assert as_scale(f"{low}{joiner}{high}") == as_scale(str(Scale(low, high))) == (low, high)


def test_answers_are_imported_on_their_own_scale(tmp_path):
    rows = "".join(f"m,en,{v}{n},{v},q,{r}\n" for v, r in (("pos", 10), ("neg", 0)) for n in (1, 2))
    file = written(tmp_path, "r.csv", f"model,language,experience,valence,question,reply\n{rows}")
    command = ("import", "ratings", file, "--no-build", "-C", tmp_path / "w")

    assert cli(*command, "--scale", "0-10").exit_code == 0
    assert "are on the scale 0-10" in cli(*command).output
    assert one(tmp_path / "w", "contrasts", measure="rating")["gap"] == 10


@pytest.mark.parametrize("samples", [2, 6])
def test_an_experiences_interval_covers_its_mean(tmp_path, samples):
    random, truths, rows = np.random.default_rng(0), {}, []
    for at in range(400):
        chances = random.dirichlet([0.3] * 7, size=1 + at % 3)
        truths[f"e{at}"] = (chances @ np.arange(1, 8)).mean()
        for question, odds in enumerate(chances):
            ratings = (1 + random.choice(7, samples + question, p=odds)).tolist()
            rows += rating_rows([ratings], [], experience_id=f"e{at}", question_id=str(question))
    store(tmp_path, {RATINGS: rows})
    wellbeing.build(tmp_path, site=False)

    found = values(tmp_path, "SELECT experience_id, mean_low, mean_high FROM experience_ratings")

    assert np.mean([low <= truths[name] <= high for name, low, high in found]) >= 0.93
