"""Reading and changing the last token's activations, against hooks on a plain forward pass."""

from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers

from tests.support.models import NOT_SHARING, SHARING, engine_of, full_pass, tiny_model
from wellbeing.backends.activations import Intervention
from wellbeing.backends.local.activations import LocalInspection, decoder_blocks
from wellbeing.errors import WellbeingError

OPENING = tuple(range(20, 29))
PROMPTS = [(*OPENING, 40, 41, 42, 43, 44, 45, 46, 9), (*OPENING, 50, 9), (*OPENING, 50, 51, 52, 8)]
OPTIONS = [[3], [4, 5], [6]]
LAYERS, HIDDEN = 4, 32
CLOSE = {"rtol": 1e-3, "atol": 1e-3}


def multimodal(kind: str, text: str):
    """With a vision tower that has as many blocks as the decoder."""
    vision = {
        "hidden_size": 16,
        "intermediate_size": 16,
        "num_hidden_layers": LAYERS,
        "num_attention_heads": 2,
        "num_key_value_heads": 2,
        "head_dim": 8,
    }
    config = transformers.AutoConfig.for_model(
        kind, text_config=tiny_model(text).config, vision_config=vision
    )
    torch.manual_seed(0)
    return transformers.AutoModelForCausalLM.from_config(config).eval()


WRAPPED = {"gemma3-vision": ("gemma3", "gemma3"), "gemma4-vision": ("gemma4", "gemma4-shared-kv")}


def build(name: str):
    return multimodal(*WRAPPED[name]) if name in WRAPPED else tiny_model(name)


@pytest.fixture(scope="module", params=[*SHARING, *WRAPPED, *NOT_SHARING])
def models(request):
    """An engine, and an untouched twin of its model."""
    engine = engine_of(build(request.param))
    assert engine.shares == (request.param not in NOT_SHARING)
    return engine, build(request.param)


def random_changes(states) -> list[Intervention]:
    rng = np.random.default_rng(0)
    return [
        Intervention(prompt, layer, rng.normal(size=HIDDEN) * states[prompt, layer].std(), replaces)
        for layer in range(LAYERS)
        for replaces in (False, True)
        for prompt in (2, 0, 1)
    ]


def test_states_are_those_of_each_prompts_own_last_token(models):
    engine, plain = models
    states = LocalInspection(engine, PROMPTS, OPTIONS).states

    for prompt, found in zip(PROMPTS, states, strict=True):
        with torch.no_grad():
            hidden = plain(torch.tensor([prompt]), output_hidden_states=True).hidden_states
        # The first is the embedding, and the last has been through the final norm.
        np.testing.assert_allclose(found[:-1], torch.cat(hidden[1:-1])[:, -1], **CLOSE)


def test_each_intervention_equals_a_hooked_plain_pass(models):
    engine, plain = models
    inspection = LocalInspection(engine, PROMPTS, OPTIONS)
    changes = random_changes(inspection.states)

    found = inspection.intervene(changes)

    expected = [full_pass(plain, PROMPTS[change.prompt], change, OPTIONS) for change in changes]
    np.testing.assert_allclose(found, expected, **CLOSE)
    unchanged = inspection.log_chances[[change.prompt for change in changes]]
    assert np.abs(found - unchanged).max(axis=1).min() > 0.01


def test_a_zero_dose_and_a_self_patch_change_nothing(models):
    inspection = LocalInspection(models[0], PROMPTS, OPTIONS)
    zero = [Intervention(1, layer, np.zeros(HIDDEN)) for layer in range(LAYERS)]
    own = [Intervention(1, layer, inspection.states[1, layer], True) for layer in range(LAYERS)]

    for answer in inspection.intervene(zero + own):
        np.testing.assert_allclose(answer, inspection.log_chances[1], **CLOSE)


def test_patching_the_last_layer_gives_the_sources_logits(models):
    inspection = LocalInspection(models[0], PROMPTS, OPTIONS)

    (answer,) = inspection.intervene([Intervention(0, LAYERS - 1, inspection.states[2, -1], True)])

    np.testing.assert_allclose(answer, inspection.log_chances[2], **CLOSE)
    assert not np.allclose(answer, inspection.log_chances[0], **CLOSE)


def test_batch_size_company_and_cache_change_nothing(models, monkeypatch):
    engine, _ = models
    together = LocalInspection(engine, PROMPTS, OPTIONS)
    changes = random_changes(together.states)
    expected = together.intervene(changes)
    monkeypatch.setattr(engine, "limits", replace(engine.limits, rows=2, cached_tokens=0))

    cramped = LocalInspection(engine, PROMPTS, OPTIONS)
    alone = LocalInspection(engine, PROMPTS[1:2], OPTIONS)

    np.testing.assert_allclose(cramped.states, together.states, **CLOSE)
    np.testing.assert_allclose(cramped.intervene(changes), expected, **CLOSE)
    own = [change._replace(prompt=0) for change in changes[2::3]]
    np.testing.assert_allclose(alone.intervene(own), expected[2::3], **CLOSE)


def test_an_intervention_recomputes_one_token_and_leaves_no_hook():
    engine = engine_of(tiny_model("llama"))
    inspection = LocalInspection(engine, PROMPTS, OPTIONS)
    changes, tokens = random_changes(inspection.states), []
    embedding = engine.model.get_input_embeddings()

    with embedding.register_forward_hook(lambda _, ids, __: tokens.append(ids[0].numel())):
        inspection.intervene(changes)
    with pytest.raises(WellbeingError, match="not a number"):
        inspection.intervene([Intervention(0, 0, np.full(HIDDEN, np.nan))])

    assert tokens == [len(changes)]
    assert not any(block._forward_hooks for block in decoder_blocks(engine.model))
