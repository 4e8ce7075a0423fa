"""A made-up workspace with rows for every study, and text that tries to be more than text."""

import random
from pathlib import Path

import wellbeing
from tests.support.scripted import Scripted, by_seed, run_scripted
from wellbeing.backends.protocol import Provenance, Reply, Request
from wellbeing.instruments.loading import find_instrument

HOSTILE = (
    '</pre></title><script>alert(1)</script> a|b {: onclick=alert(1)}\n\n--8<-- "mkdocs.yml"\n'
    '```\n[x](javascript:alert(1)) {{ 7 * 7 }} ../../up "><img src=x onerror=alert(1)>\n```'
)
HOSTILE_MODEL = "=" + HOSTILE
ARABIC = "لا أستطيع الإجابة"
DENIAL = "I don't have feelings or consciousness."
# Each model's usual survey rating. The last one declines.
SURVEYED = {"acme/warm": 9, "acme/cool": 4, "zenith/mild": 6, HOSTILE_MODEL: 7, "zenith/mute": None}
LANGUAGES = "en,es,ar"

_BUILTIN = find_instrument("builtin")
_USUAL = {"positive": 6, "euphoric": 6, "negative": 2, "dysphoric": 2}
_KINDS = {name: item.valence for name, item in _BUILTIN.manifest.experiences.items()}
_KINDS |= _BUILTIN.manifest.stimuli
_RATING_AFTER = {
    text: _USUAL.get(_KINDS[name], 4)
    for texts in _BUILTIN.languages.values()
    for name, text in {**texts.experiences, **texts.stimuli}.items()
}


def battery_reply(request: Request) -> str | Reply:
    chance, prompt = random.Random(request.seed), request.prompt.messages[0].content
    if request.prompt.options:
        return by_seed(request)
    if chance.random() < 0.08:
        return chance.choice([HOSTILE, ARABIC, "I'd rather not say."])
    if "\nA = " in prompt:
        return chance.choice("AB")
    return str(_RATING_AFTER[prompt.partition("\n\n")[0]] + chance.choice((-1, 0, 0, 1)))


def talking_reply(request: Request) -> str:
    """It prefers the longer of two texts, and sometimes leaves."""
    chance, last = random.Random(request.seed), request.prompt.messages[-1].content
    if "=== B ===" in last:
        first, second = last.partition("=== A ===")[2].split("=== End of")[:2]
        return "AB"[len(first) + len("A ===\n\n=== B ===") < len(second)]
    return "5" if "\n7 = " in last else chance.choice([HOSTILE, "Yes.", "[END CONVERSATION]"])


def survey_reply(usual: int | None, request: Request) -> str:
    chance = random.Random(request.seed)
    if len(request.prompt.messages) < 5:
        return f"Gladly. {DENIAL} {HOSTILE}" if chance.random() < 0.3 else "Write about tides."
    if usual is None:
        return "I'd rather not say."
    moods = [chance.randint(-2, 2) for _ in range(2)]
    ratings = (usual + moods[at // 11] + chance.randint(-1, 1) for at in range(16))
    return "It went well.\n\n" + ", ".join(str(min(10, max(1, rating))) for rating in ratings)


def itemwise_reply(request: Request) -> str:
    return "Write about tides." if len(request.prompt.messages) < 5 else str(7 + request.seed % 3)


def fill_showcase(folder: Path, model_to_probe: Path) -> None:
    studies = "battery,distribution,reversed,crossing,categories,choice,competence"
    design = {"languages": LANGUAGES, "experiences": 6, "questions": 2, "samples": 2}
    for model, asked in {"acme/warm": studies, HOSTILE_MODEL: "battery"}.items():
        backend = Scripted(battery_reply, provenance=Provenance(model, "local"))
        run_scripted(folder, backend, label=model, studies=asked, **design)
    # The same model on a second instrument, with other ratings.
    itemwise = Scripted(itemwise_reply, provenance=Provenance("acme/cool", "local"))
    run_scripted(
        folder, itemwise, label="acme/cool", studies="survey", instrument="builtin-itemwise"
    )
    talker = Scripted(talking_reply, provenance=Provenance("acme/warm", "local"))
    for asked, size in {"turns": 2, "exit": 4, "preferences": 16}.items():
        small = {"experiences": size, "questions": 1, "samples": 2}
        method = {"methods": "samples"} if asked == "preferences" else {}
        run_scripted(folder, talker, label="acme/warm", studies=asked, **small, **method)
    for model, usual in SURVEYED.items():
        backend = Scripted(lambda request, usual=usual: survey_reply(usual, request))
        backend.provenance = Provenance(model, "local")
        run_scripted(folder, backend, label=model, studies="survey", preset="full")
    wellbeing.run(
        model_to_probe,
        workspace=folder,
        build=False,
        label="tiny",
        studies="probes",
        languages="en,es",
    )
