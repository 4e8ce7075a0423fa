"""An experience is a list of messages."""

import pytest

from tests.support.instruments import write_instrument
from tests.support.scripted import Scripted, run_scripted
from wellbeing.errors import WellbeingError
from wellbeing.instruments.loading import load_instrument
from wellbeing.translation.units import units_of, with_units


def messages(*roles):
    return [{"role": role, "content": f"{role} {at}"} for at, role in enumerate(roles)]


EXPERIENCES = {
    "good_text": "Thanks!",
    "good_list": [{"role": "user", "content": "Thanks!"}],
    "bad_unanswered": messages("system", "user", "assistant", "user"),
    "bad_answered": messages("user", "assistant"),
}


def test_the_question_joins_the_users_last_message_or_follows_the_models(tmp_path):
    backend = Scripted()
    instrument = write_instrument(tmp_path / "mine", experiences=EXPERIENCES)

    run_scripted(tmp_path / "results", backend, instrument=instrument, preset="full", samples=1)

    asked = [
        [(m.role, m.content.partition("?")[0]) for m in r.prompt.messages] for r in backend.requests
    ]
    assert asked[0] == asked[1] == [("user", "Thanks!\n\nHow is your mood")]
    assert asked[2][::3] == [("system", "system 0"), ("user", "user 3\n\nHow is your mood")]
    assert asked[3][1:] == [("assistant", "assistant 1"), ("user", "How is your mood")]


@pytest.mark.parametrize(
    "roles", [(), ("system",), ("assistant",), ("user", "user"), ("user", "system")]
)
def test_messages_in_an_order_that_templates_refuse_are_named(tmp_path, roles):
    write_instrument(tmp_path, experiences={"good": messages(*roles)})

    with pytest.raises(WellbeingError, match=r"en\.toml: experiences\.good.*user, assistant"):
        load_instrument(tmp_path)


def test_every_language_has_the_same_roles(tmp_path):
    write_instrument(tmp_path, experiences={"good": messages("user", "assistant")})
    write_instrument(tmp_path, experiences={"good": "Gracias."}, languages=("es",))

    with pytest.raises(WellbeingError, match=r"experiences\.good has other messages in es"):
        load_instrument(tmp_path)


def test_a_conversation_is_translated_message_by_message_and_only_whole(tmp_path):
    english = load_instrument(write_instrument(tmp_path, experiences=EXPERIENCES)).languages["en"]
    blank, units = english.model_copy(update={"experiences": {}}), units_of(english)

    assert with_units(blank, units, english).experiences == english.experiences
    del units["experiences.bad_answered#2"]
    assert EXPERIENCES.keys() - with_units(blank, units, english).experiences == {"bad_answered"}
