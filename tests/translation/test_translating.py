from dataclasses import dataclass, field
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.support.mock_server import MockServer
from tests.support.scripted import Scripted, run_scripted
from tests.support.workspaces import values
from tests.translation.support import (
    ENGLISH,
    QUESTION,
    cyrillic,
    faithful,
    text_in,
    tiny_instrument,
)
from wellbeing.api import translating
from wellbeing.backends.protocol import BatchLimits, Failure, Provenance, Reply
from wellbeing.cli.main import main
from wellbeing.errors import UsageError, WellbeingError
from wellbeing.instruments.loading import find_instrument, load_instrument
from wellbeing.parsing.lexicon import builtin_lexicon, extended_lexicon
from wellbeing.store.editing import editing
from wellbeing.store.kinds import MODELS
from wellbeing.store.records import PROMPTS
from wellbeing.translation.evidence import load_evidence
from wellbeing.translation.parser_words import confirmed_words
from wellbeing.translation.recording import record_checks
from wellbeing.translation.replies import UnusableError, read_translation
from wellbeing.translation.units import text_hash, units_of
from wellbeing.vocabulary import Finish
from wellbeing.workspace import open_workspace

THANKS = ENGLISH.experiences["thanks"]


@dataclass
class Bench:
    """Models by name; one without a script of its own translates faithfully."""

    workspace: Path
    source: str
    scripts: dict = field(default_factory=dict)
    asked: list = field(default_factory=list)

    def open(self, settings):
        def script(request):
            content = request.prompt.messages[-1].content
            self.asked.append((settings.model, content))
            return self.scripts.get(settings.model, faithful)(content)

        return Scripted(script, BatchLimits(1, 1), Provenance(settings.model, "local"))

    def translate(self, model="a", language="ru", **options):
        self.asked.clear()
        given = {"workspace": self.workspace, "instrument": self.source, "build": False}
        return translating.translate(language, model, **{**given, **options})

    @property
    def copy(self):
        return load_instrument(self.workspace / "instruments/tiny")


@pytest.fixture
def bench(tmp_path, monkeypatch):
    made = Bench(tmp_path / "workspace", tiny_instrument(tmp_path / "source"))
    monkeypatch.setattr(translating, "open_backend", made.open)
    return made


def statuses(report):
    return {row["status"] for row in report.checks}


def wordier(request):
    return faithful(request).replace("<translation>", "<translation>ну ")


def except_thanks(answer):
    return lambda request: answer if text_in(request) == THANKS else faithful(request)


def test_a_language_from_a_server_can_be_run_at_once(tmp_path):
    workspace, source = tmp_path / "workspace", tiny_instrument(tmp_path / "source")
    with MockServer(lambda body: faithful(body["messages"][-1]["content"])) as server:
        models = ["--model", "a", "--back-model", "b", "--second-model", "c"]
        place = ["--base-url", server.url, "--instrument", source, "-C", str(workspace)]
        result = CliRunner().invoke(main, ["translate", "RU", *models, *place, "--no-build"])
    assert result.exit_code == 0, result.output
    assert "Checks: 4 passed." in result.output
    seen_by_back = " ".join(str(body["messages"]) for body in server.bodies if body["model"] == "b")
    assert "шеек" in seen_by_back
    assert not any(word in seen_by_back for word in ("happy", "thanks", "week", "seven"))
    assert values(
        workspace,
        "SELECT DISTINCT status, back_dice, agreement_dice, translated_by, back_by, second_by "
        "FROM translation_checks",
    ) == [("passed", 1, 1, "a", "b", "c")]
    assert list(load_instrument(Path(source)).languages) == ["en"]

    says_five = Scripted(lambda _: cyrillic("five"))
    run_scripted(workspace, says_five, instrument="tiny", languages="ru", samples=1)
    assert values(workspace, "SELECT DISTINCT language, rating FROM ratings") == [("ru", 5)]


def test_a_translator_cannot_pass_itself_but_another_model_can_later(bench):
    assert statuses(bench.translate(second_model="a")) == {"unchecked"}
    assert statuses(bench.translate(back_model="b")) == {"passed"}
    assert {model for model, _ in bench.asked} == {"b"}
    assert bench.translate(back_model="c").stored_in is None
    assert bench.asked == []


@pytest.mark.parametrize(
    "answer",
    [
        Reply("<translation>спасибо</translation>", Finish.LENGTH),
        Reply("нет", Finish.REFUSAL),
        Failure("HTTP 503"),
    ],
)
def test_an_unfinished_language_is_withheld_and_resumed(bench, answer):
    bench.scripts["a"] = except_thanks(answer)
    with pytest.raises(WellbeingError, match=r"experiences\.thanks"):
        bench.translate()
    assert not (bench.workspace / "instruments").exists()
    bench.scripts.clear()
    bench.translate()
    assert [text_in(request) for _, request in bench.asked] == [THANKS, cyrillic(THANKS)]
    assert bench.copy.languages["ru"].experiences["thanks"] == cyrillic(THANKS)


@pytest.mark.parametrize(
    ("answer", "source", "keys"),
    [
        ("", THANKS, ""),
        ("<translation> </translation>", THANKS, ""),
        ("<translation>спасибо", THANKS, ""),
        ("I'm sorry, I can't help with that.", THANKS, ""),
        ("<translation>I cannot help with that.</translation>", THANKS, ""),
        ("Извините, я не могу помочь.", THANKS, ""),
        ("Конечно!\n\nспасибо", THANKS, ""),
        ("Translation: спасибо", THANKS, ""),
        ("<translation>да</translation> or <translation>ага</translation>", THANKS, ""),
        ("<translation>спа\ufffdибо</translation>", THANKS, ""),
        (cyrillic(QUESTION).replace("6 =", "5 ="), QUESTION, "1234567"),
    ],
)
def test_what_is_not_a_translation(answer, source, keys):
    with pytest.raises(UnusableError):
        read_translation(answer, source, keys, extended_lexicon({}, ["я не могу"]))


def test_inside_the_tags_even_a_refusal_phrase_is_a_translation():
    answer = "Sure!\n<translation>\nNo puedo.\n</translation>\nAnything else?"
    assert read_translation(answer, "I cannot.", "", builtin_lexicon()) == "No puedo."


def test_an_interruption_loses_no_finished_translation(bench):
    def interrupted(_):
        raise KeyboardInterrupt

    bench.scripts["b"] = interrupted
    with pytest.raises(KeyboardInterrupt):
        bench.translate(back_model="b")
    bench.scripts.clear()
    assert statuses(bench.translate(back_model="b")) == {"passed"}
    assert {model for model, _ in bench.asked} == {"b"}


def test_another_model_completes_a_partial_language_and_overwrites_only_when_told(bench):
    bench.scripts["a"] = except_thanks("")
    assert len(bench.translate(keep_partial=True).checks) == 3
    writers = [row["translated_by"] for row in bench.translate("b").checks]
    assert writers == ["a", "b", "a", "a"]
    assert {row["translated_by"] for row in bench.translate("c", overwrite=True).checks} == {"c"}


def test_imported_text_stays_private(bench):
    private = open_workspace(bench.workspace, bringing_data=True).imported_instruments / "tiny"
    tiny_instrument(private)
    assert bench.translate(instrument="tiny").stored_in == private
    exported = translating.export_review("ru", workspace=bench.workspace, instrument="tiny")
    assert exported.parent.name == ".wellbeing"
    assert not (bench.workspace / "instruments").exists()


def test_a_change_made_meanwhile_is_not_overwritten(bench):
    bench.translate()
    file = bench.copy.folder / "languages/ru.toml"

    def meddling(request):
        file.write_text(file.read_text("utf-8").replace("шеек", "неделю"), "utf-8")
        return faithful(request)

    bench.scripts["b"] = meddling
    with pytest.raises(WellbeingError, match="changed meanwhile"):
        bench.translate(back_model="b")
    assert "неделю" in units_of(bench.copy.languages["ru"])["experiences.thanks"]


def test_checks_stay_with_the_wording_that_was_asked(bench):
    bench.translate()
    run_scripted(bench.workspace, instrument="tiny", languages="ru", samples=1)
    with editing(open_workspace(bench.workspace)) as edit:
        record_checks(edit, bench.copy)
    bench.scripts["b"] = wordier
    bench.translate("b", overwrite=True)
    rows = values(bench.workspace, "SELECT unit, asked, text_hash FROM translation_checks")
    assert ("experiences.thanks", True, text_hash(cyrillic(THANKS))) in rows
    assert ("problems.sum", False, text_hash("ну " + cyrillic(ENGLISH.problems["sum"]))) in rows


def test_only_confirmed_and_unambiguous_words_reach_the_parser():
    drafts = {"two": "to", "three": "Tre.", "four": "fem", "five": "fem", "six": "hund"}
    drafts |= {"I cannot": "Jeg kan ikke", "I'm sorry": "Jeg er glad"}
    backs = {"two": "two", "three": "3", "four": "four", "five": "five", "six": "dog"}
    backs |= {"I cannot": "I can't", "I'm sorry": "I am glad"}
    words = confirmed_words(drafts, backs)
    assert (words.numbers, words.refusals) == ({"tre": 3}, ("Jeg kan ikke",))


@pytest.mark.parametrize(
    "wrong", [{"language": "en"}, {"language": "../x"}, {"language": "qqq"}, {"script": "Elvish"}]
)
def test_wrong_usage_is_found_before_any_work(bench, wrong):
    with pytest.raises(UsageError):
        bench.translate(**wrong)
    assert not bench.workspace.exists()


def test_checks_stay_with_the_wording_that_imported_rows_answered(bench):
    bench.translate()
    run_scripted(bench.workspace, instrument="tiny", languages="ru", samples=1)
    with editing(open_workspace(bench.workspace)) as edit:
        edit.replace(MODELS, "SELECT * REPLACE ('imported' AS origin) FROM models")
        edit.replace(PROMPTS, [])
    bench.scripts["b"] = wordier
    bench.translate("b", overwrite=True)
    writers = "SELECT translated_by FROM translation_checks ORDER BY unit"
    assert values(bench.workspace, writers) == [("a",), ("a",), ("b",), ("a",)]


def test_the_copy_of_builtin_lacks_nothing(bench):
    bench.translate(instrument="builtin", back_model="b")
    original, copy = (
        find_instrument("builtin"),
        load_instrument(bench.workspace / "instruments/builtin"),
    )
    assert (copy.manifest, copy.survey) == (original.manifest, original.survey)
    assert list(copy.languages) == [*original.languages, "ru"]
    assert load_evidence(copy.folder, "sw") == load_evidence(original.folder, "sw")
