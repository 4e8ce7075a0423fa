"""The engine against a plain forward pass of the same model."""

from functools import partial
from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from tests.support.models import NOT_SHARING, SHARING, engine_of, tiny_model
from wellbeing.backends.local import drawing, hardware, shared_route
from wellbeing.backends.local.chunking import Limits, cached_tokens, chunks
from wellbeing.backends.local.drawing import Dice, Sample
from wellbeing.backends.local.fast_linear import MklLinear, OneDnnLinear
from wellbeing.backends.local.lean_block import LeanBlock
from wellbeing.backends.local.prefill import TOKENS_PER_PASS, TOKENS_PER_STRETCH
from wellbeing.backends.local.tiers import cut_into_tiers
from wellbeing.backends.local.tree import pack
from wellbeing.backends.token_backend import Job
from wellbeing.errors import WellbeingError

START = (5, 9, 200, 31, 7, 88, 14)
PROMPTS = sorted(
    [
        START,
        (*START, 3),
        (*START, 3, 4, 5, 6, 7, 8, 9, 10, 11),
        (*START, 3, 4, 5, 60, 61),
        (*START, 40, 41, 42),
        (*START[:2], 17, 18),
    ]
)
STOPS = frozenset(range(100, 125))

assert_close = partial(torch.testing.assert_close, check_device=False)


@torch.inference_mode()
def plain_logits(model, tokens):
    return model(torch.tensor([tokens]), use_cache=False).logits[0, -1]


@pytest.fixture(params=[False, True], ids=["fused", "products"])
def either_attention(request, monkeypatch):
    """The processor and dtype choose the kernel, so each is forced here, in float32."""
    monkeypatch.setattr(hardware, "has_slow_fused_attention", lambda *_: request.param)


def has_lean_blocks(engine):
    return any(isinstance(module, LeanBlock) for module in engine.model.modules())


def tokens_read_by(engine):
    """Each later pass adds its tokens to the list."""
    passes = []
    engine.model.get_input_embeddings().register_forward_pre_hook(
        lambda _, inputs: passes.append(inputs[0][0].tolist())
    )
    return passes


def plain_text(model, prompt, sample):
    """A whole forward pass for every token, with nothing cached or shared."""
    dice, only, written = Dice([sample]), np.array([0]), []
    while len(written) < sample.max_tokens and not STOPS.intersection(written):
        logits = plain_logits(model, [*prompt, *written])
        written.append(int(dice.draw(logits[None], only, only, len(written))[0]))
    return written


@pytest.mark.parametrize(
    ("name", "tokens_per_pass"), [*product(SHARING, (4, 512)), *product(NOT_SHARING, (512,))]
)
@pytest.mark.usefixtures("either_attention")
def test_distributions_and_texts_equal_a_plain_pass(name, tokens_per_pass, monkeypatch):
    for device in TOKENS_PER_PASS:
        monkeypatch.setitem(TOKENS_PER_PASS, device, tokens_per_pass)
        monkeypatch.setitem(TOKENS_PER_STRETCH, device, 3)
    model = tiny_model(name)
    engine = engine_of(model)
    samples = [
        Sample(prompt, temperature, max_tokens, seed=prompt * 10 + max_tokens)
        for prompt in range(len(PROMPTS))
        for temperature, max_tokens in ((0, 9), (0, 3), (0.6, 7), (1, 8))
    ]

    logits, written = engine.complete(PROMPTS, samples, STOPS)

    assert engine.shares == (name in SHARING)
    lean = name.startswith(("llama", "qwen", "mistral")) and name != "llama-gelu"
    assert has_lean_blocks(engine) == lean
    expected = torch.stack([plain_logits(model, prompt) for prompt in PROMPTS])
    assert_close(logits.softmax(-1), expected.softmax(-1), atol=1e-5, rtol=1e-3)
    assert written == [plain_text(model, PROMPTS[s.prompt], s) for s in samples]


@pytest.mark.parametrize(
    "prompts", [[START], [(1, 2), (3,)], [(*START, 1), (*START, 2)]], ids=["one", "apart", "twins"]
)
@pytest.mark.usefixtures("either_attention")
def test_long_texts_equal_a_plain_pass_whatever_the_tree(prompts):
    model = tiny_model("gemma3")
    samples = [Sample(index, 1, 70 - 60 * index, seed=index) for index in range(len(prompts))]

    _, written = engine_of(model).complete(prompts, samples, stops=())

    for sample, text in zip(samples, written, strict=True):
        prompt, only = prompts[sample.prompt], np.array([0])
        with torch.inference_mode():
            logits = model(torch.tensor([[*prompt, *text]])).logits[0, len(prompt) - 1 : -1]
        dice = Dice([sample])
        assert len(text) == sample.max_tokens
        assert text == [dice.draw(row[None], only, only, at)[0] for at, row in enumerate(logits)]


@pytest.mark.parametrize("name", ["llama", "gemma3"])
@pytest.mark.usefixtures("either_attention")
def test_groups_that_share_a_middle_tier_equal_a_plain_pass(name):
    stems = [(*START, *range(first, first + 12 + first % 7)) for first in (20, 40, 60, 80)]
    prompts = [(*stem, *[last] * last) for stem in stems for last in (0, 1, 2, 3)]
    model = tiny_model(name)
    # Whole groups end early, and the rest one by one.
    samples = [
        Sample(prompt, 1, 3 if prompt < 8 else prompt - 3, seed=2 * prompt + twin)
        for prompt in range(len(prompts))
        for twin in range(2)
    ]

    _, written = engine_of(model).complete(prompts, samples, STOPS)

    assert len(cut_into_tiers(list(map(len, prompts)), pack(prompts).inherited)) == 3
    assert written == [plain_text(model, prompts[s.prompt], s) for s in samples]


@pytest.mark.parametrize("name", ["llama", "gemma3", "gemma4-shared-kv"])
@pytest.mark.usefixtures("either_attention")
def test_a_later_turn_reads_only_its_new_tokens(name):
    model = tiny_model(name)
    engine = engine_of(model)
    engine.complete(PROMPTS, [], STOPS)
    later = sorted([(*PROMPTS[3], 70, 71), (*PROMPTS[-1], 72), PROMPTS[2], (*START[:4], 73)])
    samples = [Sample(prompt, 1, 5, seed=prompt) for prompt in range(len(later))]
    passes = tokens_read_by(engine)

    _, written = engine.complete(later, samples, STOPS)

    # A prompt that was read before has only its last token read again, for the logits.
    assert sorted(passes[0]) == sorted([70, 71, 72, 73, PROMPTS[2][-1]])
    assert written == [plain_text(model, later[s.prompt], s) for s in samples]


@pytest.mark.parametrize("name", ["llama", "gemma3", "gemma4-shared-kv"])
@pytest.mark.usefixtures("either_attention")
def test_a_later_turn_does_not_read_a_long_reply_again(name):
    model = tiny_model(name)
    engine = engine_of(model)
    lengths = {0: 40, 2: 30, 3: 35, 5: 28}
    samples = [Sample(prompt, 1, length, seed=prompt) for prompt, length in lengths.items()]
    _, (whole, trimmed, bare, _dropped) = engine.complete(PROMPTS, samples, stops=())
    later = sorted(
        [(*PROMPTS[0], *whole, 70), (*PROMPTS[2], *trimmed[:20], 71, 72), (*PROMPTS[3], *bare[:-1])]
    )
    passes = tokens_read_by(engine)

    logits, _ = engine.complete(later, [], STOPS)

    assert sorted(passes[0]) == sorted([whole[-1], 70, 71, 72, bare[-2]])
    expected = torch.stack([plain_logits(model, prompt) for prompt in later])
    assert_close(logits, expected, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize(
    ("name", "quirks"),
    [
        (
            "granite",
            {"residual_multiplier": 0.22, "attention_multiplier": 0.2, "logits_scaling": 8},
        ),
        ("smollm3", {"no_rope_layers": [1, 0, 1, 0]}),
    ],
)
def test_llamas_kin_get_the_lean_block_with_their_quirks(name, quirks):
    model = tiny_model(name, **quirks)
    engine = engine_of(model)
    samples = [Sample(prompt, 1, 5, seed=prompt) for prompt in range(len(PROMPTS))]

    logits, written = engine.complete(PROMPTS, samples, STOPS)

    assert has_lean_blocks(engine)
    assert_close(logits[2], plain_logits(model, PROMPTS[2]), atol=1e-4, rtol=1e-4)
    assert written == [plain_text(model, PROMPTS[s.prompt], s) for s in samples]


def test_replies_of_one_token_need_no_copy_of_the_prompts(monkeypatch):
    model = tiny_model("llama")
    engine = engine_of(model)
    monkeypatch.delattr(shared_route, "Context")
    samples = [Sample(prompt, 1, 1, seed=prompt) for prompt in range(len(PROMPTS))]

    _, written = engine.complete(PROMPTS, samples, STOPS)

    assert written == [plain_text(model, PROMPTS[s.prompt], s) for s in samples]


def test_a_block_that_differs_from_llamas_keeps_its_own_code():
    model = tiny_model("llama")
    model.model.layers[0].mlp.act_fn = torch.nn.Tanh()

    logits, _ = engine_of(model).complete([START], [], STOPS)

    assert_close(logits[0], plain_logits(model, START), atol=1e-4, rtol=1e-4)


def test_an_interrupted_reading_leaves_nothing_for_the_next():
    def interrupt(*_):
        raise KeyboardInterrupt

    model = tiny_model("llama")
    engine = engine_of(model)
    engine.complete(PROMPTS[:2], [], STOPS)
    with engine.model.lm_head.register_forward_hook(interrupt), pytest.raises(KeyboardInterrupt):
        engine.complete(PROMPTS, [], STOPS)

    logits, _ = engine.complete(PROMPTS, [], STOPS)

    assert_close(logits[-1], plain_logits(model, PROMPTS[-1]), atol=1e-4, rtol=1e-4)


@pytest.mark.skipif(not torch.backends.mkl.is_available(), reason="torch was built without MKL")
@pytest.mark.parametrize("packed", [MklLinear, OneDnnLinear])
@pytest.mark.parametrize("shape", [(576, 192), (1536, 576), (37, 1001)])
@torch.inference_mode()
def test_weights_packed_once_serve_any_number_of_rows(packed, shape):
    plain = torch.nn.Linear(*shape)
    fast = packed(plain)
    for count in (*range(1, 20), 50, 127, 400, 511, 512, 513, 1024):
        rows = torch.randn(1, count, shape[0])
        torch.testing.assert_close(fast(rows), plain(rows))


def test_the_checkpoints_own_sampling_settings_are_ignored():
    model = tiny_model("alibi")
    model.generation_config.update(do_sample=True, top_k=1, repetition_penalty=5.0)
    samples = [Sample(0, 1, 6, seed) for seed in range(4)]

    _, written = engine_of(model).complete([START], samples, STOPS)

    assert written == [plain_text(model, START, sample) for sample in samples]


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
@pytest.mark.parametrize("name", ["llama", "qwen3-sliding", "gemma3"])
def test_half_precision_shares_and_stays_close(name, dtype):
    model = tiny_model(name, initializer_range=0.1).to(dtype)
    engine = engine_of(model)
    samples = [Sample(prompt, 1, 3, seed) for prompt in range(len(PROMPTS)) for seed in range(4)]

    logits, written = engine.complete(PROMPTS, samples, stops=())

    assert engine.shares
    assert list(map(len, written)) == [3] * len(samples)
    assert_close(logits[-1], plain_logits(model, PROMPTS[-1]), atol=0.05, rtol=0.05)


@pytest.mark.usefixtures("either_attention")
def test_large_scores_lose_no_more_in_bfloat16_than_in_transformers():
    model = tiny_model("qwen2", initializer_range=0.2, rope_theta=1e12)
    for block in model.model.layers:
        # A bias in the channel that turns slowest adds several hundred to every score.
        block.self_attn.q_proj.bias.data[3::8] = 80
        block.self_attn.k_proj.bias.data[3::8] = 16
        block.self_attn.k_proj.weight.data[3::8] = 0
    exact = torch.stack([plain_logits(model, prompt) for prompt in PROMPTS])
    usual = torch.stack([plain_logits(model.bfloat16(), prompt) for prompt in PROMPTS])
    engine = engine_of(model)

    logits, _ = engine.complete(PROMPTS, [], STOPS)

    assert engine.shares
    assert (logits.cpu() - exact).norm() < 2 * (usual - exact).norm()


@pytest.mark.parametrize("temperature", [1.0, 0.6])
def test_draws_follow_the_whole_distribution(temperature):
    logits = torch.randn(1, 700, generator=torch.Generator().manual_seed(0)) * 0.5
    logits[0, 250:520] = -torch.inf
    draws = 40_000
    dice = Dice([Sample(0, temperature, 1, seed) for seed in range(draws)])

    counts = np.bincount(
        dice.draw(logits, np.zeros(draws, int), np.arange(draws), 0), minlength=700
    )

    expected = (logits[0].double() / temperature).softmax(-1).numpy() * draws
    assert counts[expected == 0].sum() == 0
    assert chisquare(counts[expected > 0], expected[expected > 0]).pvalue > 0.01


def test_drawing_from_a_few_rows_at_a_time_changes_no_token(monkeypatch):
    logits = torch.randn(7, 300, generator=torch.Generator().manual_seed(0))
    rows = np.array([6, 0, 0, 5, 1, 6])
    dice = Dice([Sample(0, seed % 3, 1, seed) for seed in range(len(rows))])
    at_once = dice.draw(logits, rows, np.arange(len(rows)), 0)

    monkeypatch.setattr(drawing, "LOGITS_IN_CACHE", 600)

    assert dice.draw(logits, rows, np.arange(len(rows)), 0).tolist() == at_once.tolist()


def test_a_model_that_overflows_is_an_error_not_a_token():
    logits, only = torch.tensor([[0.0, torch.nan]]), np.array([0])
    with pytest.raises(WellbeingError, match="float32"):
        Dice([Sample(0, 1, 1, 0)]).draw(logits, only, only, 0)


token_lists = st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=8).map(tuple), min_size=1)


@given(token_lists)
def test_a_tree_holds_each_prefix_once(prompts):
    prompts = sorted(set(prompts))
    tree = pack(prompts)

    assert [tuple(tree.tokens[at] for at in path) for path in tree.paths] == prompts
    assert len(tree.tokens) == len({p[: n + 1] for p in prompts for n in range(len(p))})


@given(token_lists)
def test_tiers_hold_each_prompt_whole(prompts):
    tiers = cut_into_tiers(list(map(len, prompts)), pack(prompts).inherited)

    for index, prompt in enumerate(prompts):
        groups = [(tier, tier.group_of_prompt[index]) for tier in tiers]
        parts = (prompts[t.firsts[group]][t.starts[group] : t.ends[group]] for t, group in groups)
        assert sum(parts, ()) == prompt


@given(token_lists)
def test_chunks_keep_every_job_and_stay_within_their_limits(prompts):
    jobs = [Job(prompt, 4, request=index) for index, prompt in enumerate(prompts)]

    parts = list(chunks(jobs, Limits(cached_tokens=30, rows=4)))

    assert sorted(job.request for part in parts for job in part) == list(range(len(jobs)))
    for part in parts:
        tree = pack(sorted({job.prompt for job in part}))
        assert len(part) <= 4
        assert 2 * len(tree.tokens) + 4 * len(part) <= cached_tokens(part) <= 30
