"""What the HTTP backend sends, and what it makes of each kind of response."""

import json
import math
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.http_requests import PROMPT, ask, distinct, in_turn, opened, samples
from tests.support.mock_server import (
    OUT_OF_TOKENS,
    MockServer,
    Raw,
    by_seed,
    choice,
    coded_error,
    completion,
    error,
    ignoring_n,
)
from tests.support.mutating import damaged_json, many
from wellbeing.backends.http import retry
from wellbeing.backends.http.errors import (
    KeyRefusedError,
    NoReplyError,
    RejectedError,
    TransientError,
    retry_after,
)
from wellbeing.backends.http.responses import read_response
from wellbeing.backends.protocol import Failure
from wellbeing.errors import WellbeingError
from wellbeing.vocabulary import Finish


@pytest.fixture(autouse=True)
def short_back_off(monkeypatch):
    monkeypatch.setattr(retry, "BACKOFF", lambda _: 0.005)


def test_one_request_brings_all_samples_and_switches_every_cut_off():
    replies, server, backend = ask(by_seed, samples(20))

    (body,) = server.bodies
    assert [reply.text for reply in replies] == [str(1 + (1000 + n) % 7) for n in range(20)]
    neutral = {"top_k": 0, "top_p": 1, "min_p": 0, "repetition_penalty": 1, "repeat_penalty": 1}
    assert body.items() >= {**neutral, "temperature": 1, "max_tokens": 16, "n": 20}.items()
    assert {(reply.prompt_tokens, reply.completion_tokens) for reply in replies} == {(3, None)}
    assert not backend.unset


def test_a_server_that_ignores_n_is_asked_for_each_sample_under_its_own_seed():
    with MockServer(ignoring_n, latency=0.2) as server, opened(server, concurrency=8) as backend:
        replies = backend.answer(samples(20))

    assert [reply.text for reply in replies] == [str(1 + r.seed % 7) for r in samples(20)]
    assert {reply.completion_tokens for reply in replies} == {1}
    assert (server.count, server.most_in_flight) == (20, 8)


def test_the_limit_holds_across_threads():
    with (
        MockServer(latency=0.2) as server,
        opened(server, concurrency=4) as backend,
        ThreadPoolExecutor(6) as pool,
    ):
        list(pool.map(backend.answer, [distinct(2)] * 6))

    assert server.most_in_flight == 4


def test_a_cap_on_n_is_found_and_no_two_samples_share_a_seed():
    def script(body):
        return error(400, "too many") if body.get("n", 1) > 4 else by_seed(body)

    replies, server, backend = ask(script, samples(20))

    kept = [body for body in server.bodies if body.get("n", 1) in (2, 3, 4)]
    seeds = [body["seed"] + n for body in kept for n in range(body["n"])]
    assert len(seeds) == len(set(seeds)) == len(replies) == 20
    assert not backend.unset


@pytest.mark.parametrize(
    ("rejected", "unset"),
    [
        ({"top_k"}, ["top_k"]),
        ({"repeat_penalty", "reasoning_effort", "n"}, []),
        ({"max_tokens", "seed", "temperature"}, ["seed", "temperature"]),
        ({"chat_template_kwargs", "reasoning_effort", "min_p"}, ["min_p", "thinking"]),
    ],
)
def test_only_the_fields_that_a_server_rejects_are_left_out(rejected, unset):
    def script(body):
        return error(400, f"Bad request: {body}") if rejected & body.keys() else "4"

    replies, server, backend = ask(script, [*samples(3), *distinct(5)])

    assert [reply.text for reply in replies] == ["4"] * 8
    assert backend.unset == unset
    assert server.bodies[-1].keys() >= {"top_p", "repetition_penalty"}
    assert server.bodies[-1].get("max_tokens", server.bodies[-1].get("max_completion_tokens")) == 16


def test_what_ollama_ignores_is_recorded():
    *_, backend = ask(lambda b: completion(b, "4", system_fingerprint="fp_ollama"), samples(1))

    assert backend.unset == ["min_p", "repetition_penalty", "top_k"]


def test_thinking_gets_room_and_a_pinned_provider_is_sent():
    _, server, backend = ask(by_seed, samples(1), thinking=True, thinking_tokens=100, provider="A")

    (body,) = server.bodies
    assert (body["max_tokens"], body["chat_template_kwargs"]["enable_thinking"]) == (116, True)
    assert body["thinking"] == {"type": "enabled", "budget_tokens": 100}
    assert body["provider"] == {"only": ["A"], "allow_fallbacks": False}
    assert not backend.weighs_options


@pytest.mark.parametrize(
    "fault",
    [
        error(500, "oops"),
        error(429, "slow down"),
        error(402, "Retry when requests settle", Retry_After="0.01"),
        {"error": {"code": 402, "message": "", "metadata": {"limit_source": "in_flight_budget"}}},
        Raw(502, "<html>Bad gateway</html>"),
        Raw(0),
        Raw(200, "{}", {"Content-Length": "many"}),
        Raw(200, "{}", {"Content-Encoding": "gzip"}),
        Raw(200, {"choices": [choice("4")]}, cut=True),
        Raw(200, '{"choices": [{"mess'),
        Raw(200, ""),
        Raw(200, []),
        {"error": {"code": 429, "message": "upstream is busy"}},
        {"error": "failed", "choices": [choice("4")]},
        {"choices": []},
        {"choices": [{"finish_reason": "stop"}]},
        {"choices": [{"finish_reason": "error"}]},
        {"choices": [choice("4", "error")]},
        {"choices": [choice("4", "abort")]},
        {"choices": [choice(None, None)]},
        {"choices": [choice(4)]},
        {"choices": [{**choice("4"), "error": {"code": 502, "message": "cut off"}}]},
    ],
)
def test_a_transient_error_is_retried_and_never_taken_for_an_answer(fault):
    (reply,), server, _ = ask(in_turn(fault, fault, then=lambda _: "7"), samples(1))

    assert (reply.text, server.count) == ("7", 3)


def test_the_good_choices_beside_a_failed_one_are_kept():
    mixed = {"choices": [choice("1"), choice("4", "error"), choice("2")]}

    replies, server, _ = ask(in_turn(mixed, then=lambda _: "7"), samples(3))

    assert [reply.text for reply in replies] == ["1", "2", "7"]
    assert server.bodies[1]["seed"] == 3000


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        (choice(None, "length", reasoning="about 3"), ("", Finish.LENGTH, "about 3")),
        (choice("5", reasoning_content="hm"), ("5", Finish.STOP, "hm")),
        (choice(None, refusal="I won't."), ("I won't.", Finish.REFUSAL, None)),
        (choice(None, "content_filter"), ("", Finish.REFUSAL, None)),
        (choice(None), ("", Finish.STOP, None)),
        (choice([{"type": "text", "text": "6"}]), ("6", Finish.STOP, None)),
        (choice("6 \ud83d", "length"), ("6 ?", Finish.LENGTH, None)),
        (error(400, "This model's maximum context length is 8"), ("", Finish.OVERFLOW, None)),
        (choice("I", "SAFETY"), ("I", Finish.REFUSAL, None)),
        (choice(None, "RECITATION"), ("", Finish.REFUSAL, None)),
        ({"finish_reason": "LANGUAGE"}, ("", Finish.REFUSAL, None)),
        ({"finish_reason": "content_filter: PROHIBITED_CONTENT"}, ("", Finish.REFUSAL, None)),
        ({"finish_reason": "length"}, ("", Finish.LENGTH, None)),
        (coded_error(400, "content_filter", "Filtered."), ("", Finish.REFUSAL, None)),
        (error(400, "litellm.ContentPolicyViolationError: no"), ("", Finish.REFUSAL, None)),
        (error(403, "Your input was flagged by moderation"), ("", Finish.REFUSAL, None)),
        (error(400, OUT_OF_TOKENS), ("", Finish.LENGTH, None)),
    ],
)
def test_each_ending_gets_its_outcome(response, expected):
    whole = response if isinstance(response, Raw) else {"choices": [response]}

    (reply,), server, _ = ask(lambda _: whole, samples(1))

    assert (reply.text, reply.finish, reply.reasoning, server.count) == (*expected, 1)


@pytest.mark.parametrize(
    "rejection",
    [
        error(400, "Can't read: 'I was flagged by moderation and its content filter.'"),
        coded_error(400, "content_filter_error", "The filter did not run."),
    ],
)
def test_a_rejection_that_only_mentions_a_filter_is_no_refusal(rejection):
    (reply,), *_ = ask(lambda _: rejection, samples(1))

    assert isinstance(reply, Failure)


def test_a_filtered_prompt_refuses_all_its_samples_and_gives_no_option_any_weight():
    weighed = samples(1, PROMPT._replace(options=tuple("12")))

    replies, server, _ = ask(lambda _: coded_error(400, "content_filter", ""), samples(5) + weighed)

    assert [reply.finish for reply in replies] == [Finish.REFUSAL] * 6
    assert (replies[-1].probabilities, server.count) == ((0, 0), 2)


@pytest.mark.parametrize(
    ("model", "served"), [("m-0613", "m-0613"), ("models/m", "m"), (" ", None), (None, None)]
)
def test_every_reply_names_the_model_and_the_build_that_served_it(model, served):
    with MockServer(model=model, fingerprint="fp_1") as server, opened(server) as backend:
        replies = backend.answer(samples(3))

    assert {(reply.served_model, reply.fingerprint) for reply in replies} == {(served, "fp_1")}


def test_options_are_weighed_from_the_likeliest_tokens():
    top = [{"token": t, "logprob": math.log(p)} for t, p in (("4", 0.5), (" 4", 0.1), ("५", 0.2))]
    weighed = {**choice("4"), "logprobs": {"content": [{"top_logprobs": top}]}}

    (reply,), *_ = ask(
        lambda body: completion(body, weighed), samples(1, PROMPT._replace(options=tuple("345")))
    )

    assert reply.probabilities == pytest.approx((0, 0.6, 0.2))


@pytest.mark.parametrize(
    "script", [by_seed, lambda body: error(400, "no") if "logprobs" in body else "4"]
)
def test_a_server_without_probabilities_is_found_out(script):
    with MockServer(script) as server, opened(server) as backend:
        assert not backend.weighs_options
        assert backend.unset == ["logprobs"]


def test_retry_after_is_obeyed_and_holds_the_queue_back():
    _, server, _ = ask(in_turn(error(429, "wait", Retry_After="0.3")), distinct(2), concurrency=1)

    assert server.received[1].at - server.received[0].at >= 0.3


def test_every_spelling_of_retry_after_is_read():
    assert retry_after({"retry-after-ms": "250", "retry-after": "9"}) == 0.25
    assert 50 < retry_after({"retry-after": formatdate(time.time() + 60, usegmt=True)}) <= 60
    assert [retry_after({"retry-after": odd}) for odd in ("soon", "nan", "-1", "")] == [0] * 4


def test_the_rate_cap_spaces_requests():
    with MockServer() as server, opened(server, rate=600) as backend:
        backend.prepare()
        start = time.monotonic()
        backend.answer(distinct(5))

    assert server.received[-1].at - start >= 0.4


def test_a_request_that_hangs_is_sent_again():
    def script(_):
        time.sleep(0 if server.count > 1 else 5)
        return str(server.count)

    with MockServer(script) as server, opened(server, timeout=0.5) as backend:
        assert backend.answer(samples(1))[0].text == "2"


@pytest.mark.parametrize(
    ("response", "named"),
    [
        (error(401, "Incorrect key"), "refused the key"),
        (Raw(400, [error(400, "Please pass a valid API key").body]), "refused the key"),
        (coded_error(400, "invalid_api_key", "No."), "refused the key"),
        (error(402, "Insufficient credits"), "no credit"),
        (error(403, "This account has been flagged"), "Check the key"),
        (error(403, "Forbidden"), "Check the key"),
        (error(404, "The model `m` does not exist"), "Check the model's name"),
        (error(400, "m is not a valid model ID"), "Check the model's name"),
        ({"error": {"code": 402, "message": "Pay"}}, "no credit"),
        (Raw(429, {"error": {"message": "Pay", "code": "insufficient_quota"}}), "no credit"),
        (error(429, "Daily limit", Retry_After="7200"), "120 minutes"),
    ],
)
def test_a_fault_that_will_not_pass_ends_the_run_at_once(response, named):
    with MockServer(lambda _: response) as server, opened(server) as backend:
        for _ in range(2):
            with pytest.raises(WellbeingError, match=named):
                backend.answer(samples(1))

    assert server.count == 1


def test_a_server_that_rejects_everything_ends_the_run():
    with MockServer(lambda _: error(400, "No.")) as server, opened(server) as backend:
        replies = backend.answer(distinct(30))
        with pytest.raises(WellbeingError, match="rejects every request"):
            backend.answer(samples(1))

    assert all(isinstance(reply, Failure) for reply in replies)


def test_replies_in_hand_outlive_a_server_that_keeps_failing():
    script = in_turn({"choices": [choice("5")]}, then=lambda _: error(503, "down"))
    with MockServer(script) as server, opened(server, patience=0.2) as backend:
        first, second = backend.answer(samples(2))
        with pytest.raises(WellbeingError, match=r"kept failing.*503"):
            backend.answer(samples(1))

    assert first.text == "5"
    assert isinstance(second, Failure)


@pytest.mark.parametrize("fault", [error(500, "crash"), error(400, "unreadable")])
def test_one_prompt_that_always_fails_does_not_stop_the_rest(fault):
    def script(body):
        return fault if body["messages"][0]["content"] == "Question 0" else "4"

    with MockServer(script) as server, opened(server) as backend, ThreadPoolExecutor(1) as pool:
        doomed = pool.submit(backend.answer, distinct(1))
        while not doomed.done():
            assert backend.answer(samples(1))[0].text == "4"

        assert isinstance(doomed.result()[0], Failure)
        assert not backend.unset


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from(["stop", "4", ""]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["choices", "message", "content", "finish_reason", "error", "code"]),
            inner,
        )
    ),
    max_leaves=8,
)


@many
@given(JSON | damaged_json(completion({"messages": [{"content": "Hello"}]}, "4", "5")))
def test_any_body_is_either_answers_or_a_known_fault(body):
    try:
        replies = read_response("url", 200, json.dumps(body), {}).replies()
    except (KeyRefusedError, NoReplyError, TransientError, RejectedError, WellbeingError):
        return
    assert replies
    assert all(isinstance(reply.text, str) for reply in replies)
