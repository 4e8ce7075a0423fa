"""The fields of a request: those that the user asked for, and those that a server may reject."""

from typing import Any

from wellbeing.backends.protocol import UNCUT_SAMPLING
from wellbeing.backends.settings import BackendSettings
from wellbeing.errors import UsageError

Body = dict[str, Any]

LENGTH_FIELDS = ("max_tokens", "max_completion_tokens")
RESERVED_FIELDS = frozenset(
    {"model", "messages", "stream", "n", "seed", "temperature", "logprobs", "top_logprobs"}
).union(LENGTH_FIELDS)
TEMPLATE_SWITCH = "chat_template_kwargs"


def required_fields(settings: BackendSettings) -> Body:
    """Return the fields that the user asked for, which are never left out."""
    if reserved := sorted(RESERVED_FIELDS & settings.engine_options.keys()):
        raise UsageError(f"--engine-option can't set {reserved[0]}, which the run sets itself.")
    fields: Body = dict(settings.engine_options)
    if settings.provider:
        fields["provider"] = {"only": [settings.provider], "allow_fallbacks": False}
    return fields


def reasoning_switches(settings: BackendSettings) -> Body:
    """Return every field that switches reasoning on or off, since each server reads only some."""
    on = settings.thinking
    effort = "medium" if on else "none"
    budget = {"type": "enabled", "budget_tokens": settings.thinking_tokens}
    switches = {
        "reasoning": {"enabled": on, "effort": effort},
        "thinking": budget if on else {"type": "disabled"},
        "reasoning_effort": effort,
    }
    template = {TEMPLATE_SWITCH: dict.fromkeys(("enable_thinking", "thinking"), on)}
    # If the user set a switch, ours could override it on a server that reads both.
    return template if switches.keys() & settings.engine_options.keys() else switches | template


def neutral_sampling() -> Body:
    return {
        **UNCUT_SAMPLING,
        "repeat_penalty": UNCUT_SAMPLING["repetition_penalty"],
        "presence_penalty": 0.0,
        "frequency_penalty": 0.0,
    }


def without(body: Body, *names: str) -> Body:
    return {name: value for name, value in body.items() if name not in names}


def token_limit(body: Body) -> int:
    return next(int(body[name]) for name in LENGTH_FIELDS if name in body)


def with_token_limit(body: Body, tokens: int) -> Body:
    return body | {name: tokens for name in LENGTH_FIELDS if name in body}
