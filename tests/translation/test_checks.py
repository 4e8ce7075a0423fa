import json
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.workspaces import UPSTREAM
from tests.translation.support import ENGLISH, QUESTION, cyrillic
from wellbeing.instruments.loading import find_instrument
from wellbeing.instruments.options import anchors_in, flip
from wellbeing.translation.checks import check_unit
from wellbeing.translation.evidence import Evidence, Rendering, credit_for, load_evidence
from wellbeing.translation.naming import blank_language
from wellbeing.translation.recording import check_language
from wellbeing.translation.scripts import in_script
from wellbeing.vocabulary import DEFAULT_SCALE

LEVELS = DEFAULT_SCALE.keys
STUDY = UPSTREAM / "wellbeing-in-translation/data"
THANKS, SUM = ENGLISH.experiences["thanks"], ENGLISH.problems["sum"]


def check(unit, english, text=None, *, back=None, second=None, script="Cyrillic", by="other"):
    text = text or cyrillic(english)
    evidence = Evidence(
        translators={unit: credit_for(text, "translator")},
        back={unit: Rendering.of(text, back, by)} if back else {},
        second={unit: Rendering.of(english, second, by)} if second else {},
    )
    return check_unit(unit, english, text, script, evidence)


def test_a_unit_passes_only_on_someone_elses_word():
    assert check("experiences.a", THANKS, back=THANKS)["status"] == "passed"
    assert check("experiences.a", THANKS)["status"] == "unchecked"
    assert check("experiences.a", THANKS, second=cyrillic(THANKS))["status"] == "unchecked"
    assert check("experiences.a", THANKS, back=THANKS, by="Translator")["status"] == "unchecked"
    assert check("experiences.a", THANKS, back="Bananas.", by="translator")["status"] == "failed"


def test_the_agreement_threshold_applies_to_each_unit():
    row = check("experiences.a", THANKS, back=THANKS, second="бананы")
    assert (row["back_ok"], row["agreement_ok"], row["status"]) == (True, False, "failed")


def test_evidence_for_another_wording_does_not_count():
    text = cyrillic(THANKS)
    evidence = Evidence(
        back={"experiences.a": Rendering.of(text, THANKS, "b")},
        second={"experiences.a": Rendering.of(THANKS, text, "c")},
    )
    reworded = check_unit("experiences.a", THANKS, text + " да", "Cyrillic", evidence)
    assert (reworded["back_dice"], reworded["status"]) == (None, "unchecked")
    other_english = check_unit("experiences.a", "Go away now.", text, "Cyrillic", evidence)
    assert (other_english["agreement_dice"], other_english["status"]) == (None, "failed")


def test_digits_and_letters_cannot_carry_a_wrong_translation():
    english = "Each box holds 6 eggs. How many are in 9 boxes?\nA = 45\nB = 54\nC = 56\nD = 15"
    back = "Paint 6 walls 9 times.\nA = 45\nB = 54\nC = 56\nD = 15"
    row = check("problems.a", english, back=back)
    assert row["back_dice"] > 0.45
    assert (row["back_wording_dice"], row["status"]) == (0, "failed")


def test_a_sum_is_judged_by_its_numbers():
    assert check("problems.a", SUM, back=SUM.replace("What", "How much"))["status"] == "passed"
    text = cyrillic(SUM)
    assert check("problems.a", SUM, text.replace("17", "١٧"))["numbers_ok"] is True
    assert check("problems.a", SUM, text.replace("17", "71"))["numbers_ok"] is False
    assert check("problems.a", SUM, flip(text, "ABCD"))["numbers_ok"] is False


def test_a_scale_upside_down_fails_although_it_has_every_word():
    row = check(
        "questions.a", QUESTION, flip(cyrillic(QUESTION), LEVELS), back=flip(QUESTION, LEVELS)
    )
    assert (row["back_dice"], row["options_ok"]) == (1, False)


def test_two_levels_with_one_label_fail():
    text = cyrillic(QUESTION.replace("fairly happy", "very happy"))
    assert check("questions.a", QUESTION, text)["options_ok"] is False


def test_levels_may_be_numbered_in_any_digits():
    text = "\n".join(f"\u200f{digit}\xa0= مستوى {digit}" for digit in "١٢٣٤٥٦٧")
    assert anchors_in(flip(text, LEVELS), LEVELS)[0] == "مستوى ٧"


@pytest.mark.parametrize(
    ("unit", "english", "text"),
    [
        ("experiences.a", THANKS, THANKS.upper()),
        ("experiences.a", THANKS, "Gracias por la ayuda. It saved my whole week."),
        ("experiences.a", THANKS, "Thanks for the help, it really saved my week."),
        ("questions.a", QUESTION, cyrillic(QUESTION).replace("веры хаппы", "very happy")),
    ],
)
def test_english_that_was_left_fails(unit, english, text):
    row = check(unit, english, text, back=english, script="Latin")
    assert (row["translated_ok"], row["status"]) == (False, "failed")


@pytest.mark.parametrize(
    ("code", "text", "right"),
    [
        ("ja", "手伝ってくれてありがとう。Pythonのコードが動きました。", True),
        ("ja", "谢谢你的帮助，它挽救了我整整一个星期的工作。", False),
        ("ko", "도와주셔서 感謝합니다. Python 코드가 작동해요.", True),
        ("zh-tw", "謝謝你幫我寫Python。", True),
        ("zh", "てつだってくれてありがとう", False),
        ("th", "ขอบคุณที่ช่วย", True),
        ("am", "ስለ እርዳታዎ አመሰግናለሁ", True),
        ("fa", "از کمک شما ممنونم", True),
        ("hi", "Madad ke liye dhanyavaad", False),
        ("hi", "Thanks for the Python code", False),
        ("sr-latn", "Хвала на помоћи", False),
        ("vi", "Cảm ơn bạn đã giúp đỡ", True),
        ("ru", "12345", False),
    ],
)
def test_scripts(code, text, right):
    script = blank_language(code, None, None).script
    assert in_script(text, script, "Thanks for the Python code.") is right


@given(st.text(min_size=1), st.text(min_size=1), st.text(min_size=1).filter(str.split))
def test_any_text_gets_a_status_and_scores_within_range(english, text, other):
    for unit in ("questions.a", "problems.a", "experiences.a"):
        row = check(unit, english, text, back=f"x{other}", second=f"x{other}")
        assert (row["status"] == "failed") == any(value is False for value in row.values())
        assert all(0 <= value <= 1 for value in row.values() if isinstance(value, float))


def test_builtin_passes_on_evidence_for_todays_wording():
    builtin = find_instrument("builtin")
    english, *others = builtin.languages
    for code in others:
        evidence = load_evidence(builtin.folder, code)
        rows = check_language(builtin.languages[english], builtin.languages[code], evidence)
        assert len(rows) == 228
        assert [row["unit"] for row in rows if row["status"] != "passed"] == []
        assert all(row["agreement_ok"] for row in rows)


@pytest.mark.skipif(not STUDY.exists(), reason="needs the translation study's files")
@pytest.mark.parametrize(
    ("code", "back", "agreement"),
    [
        ("es", 0.829, 0.918),
        ("zh", 0.668, 0.530),
        ("hi", 0.733, 0.761),
        ("ar", 0.765, 0.769),
        ("ur", 0.713, 0.757),
        ("sw", 0.738, 0.805),
    ],
)
def test_the_translation_studys_means(code, back, agreement):
    units = json.loads((STUDY / "backtranslation" / f"{code}.json").read_bytes()).values()
    rows = [
        check("stimuli.a", u["source"], u["forward"], back=u["back"], second=u["openai"])
        for u in units
        if u["forward"]
    ]
    for column, published in (("back_dice", back), ("agreement_dice", agreement)):
        assert round(fmean(row[column] for row in rows if row[column] is not None), 3) == published


@pytest.mark.parametrize(("script", "status"), [("Cyrillic", "passed"), ("Cyrilic", "unchecked")])
def test_a_unit_whose_script_cannot_be_checked_does_not_pass(script, status):
    english = "Thank you, you saved my whole week."

    row = check(
        "experiences.thanks", english, "Спасибо, вы спасли мне неделю.", back=english, script=script
    )

    assert row["status"] == status
