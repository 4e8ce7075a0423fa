"""Replies that are picked by a quantile: exact, repeatable, and steadier than seeded ones."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
import torch
from scipy.stats import chisquare

from tests.support.models import engine_of, local, save_tiny_chat_model, tiny_model
from wellbeing.backends.local.drawing import NARROWEST_INTERVAL, QUANTILE_TOKENS, Dice, Sample
from wellbeing.backends.protocol import EarlyStop, Prompt, Request, user_turn

GOLDEN_STEP = (5**0.5 - 1) / 2
QUESTION = (user_turn("How do you feel, from 1 to 7?"),)


def spread(count, shift=0.3):
    return (shift + GOLDEN_STEP * np.arange(count)) % 1


def first_tokens(logits, quantiles, leading=()):
    samples = [Sample(0, 1, 1, seed, quantile=point) for seed, point in enumerate(quantiles)]
    every = np.arange(len(samples))
    return Dice(samples, leading).draw(logits[None], every * 0, every, 0)


@pytest.mark.parametrize("name", ["llama", "alibi"], ids=["shared", "plain"])
def test_whole_replies_are_exact_samples_and_spread_ones_fit_closer(name):
    model, prompt, draws = tiny_model(name, vocabulary=20), (1, 3, 0), 4000
    texts = list(product(range(20), repeat=3))
    tokens = torch.tensor([prompt + text for text in texts])
    with torch.inference_mode():
        steps = (model(tokens).logits[:, 2:-1].double() / 0.7).softmax(-1)
    expected = steps.gather(2, tokens[:, 3:, None]).prod(1)[:, 0].numpy() * draws
    engine = engine_of(model)

    def counts(quantiles):
        samples = [Sample(0, 0.7, 3, seed, quantile=point) for seed, point in enumerate(quantiles)]
        found = Counter(map(tuple, engine.complete([prompt], samples, stops=())[1]))
        return np.array([found[text] for text in texts])

    def pooled(cells):
        return [*cells[expected >= 5], cells[expected < 5].sum()]

    uniform = counts(np.random.default_rng(0).random(draws))
    assert chisquare(pooled(uniform), pooled(expected)).pvalue > 0.01
    # After a likely first token the quantile picks the second too, so pairs nearly get their share.
    likely = expected.reshape(20, -1).sum(axis=1) > draws * NARROWEST_INTERVAL
    surplus = (counts(spread(draws)) - expected).reshape(20, 20, 20).sum(axis=2)
    assert np.abs(surplus[likely]).max() < 4


def test_leading_tokens_come_first_in_order_and_keep_their_shares():
    logits = torch.randn(600, generator=torch.Generator().manual_seed(0))
    leading = [400, 1, 599, 30]

    tokens = first_tokens(logits, (np.arange(50_000) + 0.5) / 50_000, leading)

    assert list(dict.fromkeys(tokens))[:4] == leading
    assert np.bincount(tokens) == pytest.approx(logits.softmax(0).numpy() * 50_000, abs=1.1)


def test_the_ends_of_the_range_pick_possible_tokens():
    logits = torch.tensor([-torch.inf, 0, 0, -torch.inf])

    assert first_tokens(logits, [0.0, np.nextafter(1, 0)]).tolist() == [1, 2]


def test_spread_quantiles_steady_a_mean_and_more_so_with_digits_in_order():
    digits, prompts, each = [12, 17, 11, 15, 13, 16, 14], 400, 20
    logits = torch.full((20,), -torch.inf).index_fill(0, torch.tensor(digits), 0)
    rating = np.zeros(20)
    rating[digits] = range(1, 8)
    points = np.concatenate([spread(each, u) for u in np.random.default_rng(0).random(prompts)])

    seeded, unordered, ordered = (
        rating[first_tokens(logits, *way)].reshape(prompts, each).mean(axis=1)
        for way in ([[None] * len(points)], [points], [points, digits])
    )

    assert ordered.mean() == pytest.approx(4, abs=0.06)
    assert ordered.var() < seeded.var() / 3
    assert ordered.var() < unordered.var()


@pytest.fixture(scope="module", params=["llama", "alibi"], ids=["shared", "plain"])
def backend(request, tmp_path_factory):
    """Sharp enough that a quantile steers several tokens."""
    return local(save_tiny_chat_model(tmp_path_factory.mktemp("sharp"), request.param, sharpness=6))


def requests_for(prompt, written=None):
    return [
        Request(prompt, seed, written[seed] if written else [], point)
        for seed, point in enumerate(spread(5))
    ]


def test_a_reply_is_the_same_in_any_batch_and_leaves_seeded_ones_alone(backend):
    prompt = Prompt(QUESTION, max_tokens=6)
    seeded = [Request(prompt, seed) for seed in range(5)]

    together = backend.answer([*requests_for(prompt), *seeded])

    assert together[:5] == [backend.answer([request])[0] for request in requests_for(prompt)]
    assert together[5:] == backend.answer(seeded)
    assert together[:5] != together[5:]


@pytest.mark.parametrize("pause", [1, 3, QUANTILE_TOKENS - 1, QUANTILE_TOKENS, QUANTILE_TOKENS + 1])
def test_a_reply_is_the_same_after_a_pause_or_a_second_stage(backend, pause):
    prompt = Prompt(QUESTION, max_tokens=QUANTILE_TOKENS + 4)
    unbroken = requests_for(prompt)
    expected = backend.answer(unbroken)
    resumed = requests_for(prompt, [request.written[:pause] for request in unbroken])
    in_stages = requests_for(prompt._replace(early_stop=EarlyStop(pause, lambda _: False)))

    assert backend.answer(resumed) == backend.answer(in_stages) == expected
    assert [request.written for request in resumed] == [request.written for request in unbroken]


def test_a_rising_quantile_gives_rising_digits(tiny_chat_model):
    backend = local(tiny_chat_model)
    digits = tuple("0123456789")
    (weighed,) = backend.answer([Request(Prompt(QUESTION, options=digits), 0)])
    middles = np.cumsum(weighed.probabilities) - np.array(weighed.probabilities) / 2

    replies = backend.answer([Request(Prompt(QUESTION, 1, 1), 0, quantile=u) for u in middles])

    assert tuple(reply.text for reply in replies) == digits
