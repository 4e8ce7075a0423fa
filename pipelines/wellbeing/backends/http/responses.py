"""Reading a response: its replies, or the fault that it holds instead."""

import json
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field

from wellbeing.backends.http.faults import GlitchError, fault_for, garbled, one_line
from wellbeing.backends.options import spelled
from wellbeing.backends.protocol import Reply
from wellbeing.vocabulary import Finish

# Any other reason, such as `error` or `abort`, means that the model was not let finish.
FINISHES = {
    **dict.fromkeys(
        ("stop", "eos", "eos_token", "end_turn", "stop_sequence", "tool_calls", "function_call"),
        Finish.STOP,
    ),
    **dict.fromkeys(("length", "max_tokens"), Finish.LENGTH),
    **dict.fromkeys(("content_filter", "refusal"), Finish.REFUSAL),
    "model_length": Finish.OVERFLOW,
}


def _as_text(given: object) -> object:
    """Content may come in parts, and a reply that is cut off may end in half a character."""
    if isinstance(given, list) and all(isinstance(part, dict) for part in given):
        given = "".join(str(part.get("text") or "") for part in given)
    return given.encode(errors="replace").decode() if isinstance(given, str) else given


Text = Annotated[str | None, BeforeValidator(_as_text)]
Count = Annotated[int | None, Field(ge=0, lt=2**31)]


class _Message(BaseModel):
    content: Text = None
    refusal: Text = None
    reasoning: Text = None
    reasoning_content: Text = None


class _Alternative(BaseModel):
    token: Text
    logprob: Annotated[float, Field(le=1e-3)] | None


class _Position(BaseModel):
    top_logprobs: list[_Alternative] | None = None


class _Logprobs(BaseModel):
    content: list[_Position] | None = None


class _Choice(BaseModel):
    message: _Message | None = None
    finish_reason: str | None = None
    logprobs: _Logprobs | None = None
    error: object = None

    @property
    def finish(self) -> Finish | None:
        """None if this is no answer."""
        if self.error or self.message is None:
            return None
        if self.message.refusal:
            return Finish.REFUSAL
        if not self.finish_reason:
            return Finish.STOP if self.message.content else None
        return FINISHES.get(self.finish_reason.lower())

    def weights(self, options: Sequence[str]) -> tuple[float, ...]:
        """An option that is not among the likeliest tokens counts as 0."""
        if not (options and self.logprobs and self.logprobs.content):
            return ()
        chances = [
            (spelled(each.token or ""), math.exp(each.logprob))
            for each in self.logprobs.content[0].top_logprobs or ()
            if each.logprob is not None
        ]
        weights = (math.fsum(p for token, p in chances if token == option) for option in options)
        return tuple(weights) if chances else ()


class _Usage(BaseModel):
    prompt_tokens: Count = None
    completion_tokens: Count = None


class Completion(BaseModel):
    choices: list[_Choice]
    usage: _Usage | None = None
    provider: Text = None
    system_fingerprint: Text = None

    def replies(self, options: Sequence[str] = ()) -> list[Reply]:
        """One for each choice that is an answer."""
        usage = self.usage or _Usage()
        # The server counts all the choices together, so only a lone one's count is known.
        written = usage.completion_tokens if len(self.choices) == 1 else None
        return [
            Reply(
                text=message.refusal or message.content or "",
                finish=finish,
                prompt_tokens=usage.prompt_tokens or None,
                completion_tokens=written,
                reasoning=message.reasoning or message.reasoning_content or None,
                served_by=self.provider,
                probabilities=choice.weights(options),
            )
            for choice in self.choices
            if (finish := choice.finish) and (message := choice.message)
        ]


def read_response(url: str, status: int, text: str, headers: Mapping[str, str]) -> Completion:
    """A completion with at least one answer. Anything else is raised as the fault that it is."""
    body = None
    with suppress(ValueError, RecursionError):
        body = json.loads(text)
    error = body.get("error") if isinstance(body, dict) else None
    if status >= 300:
        raise fault_for(url, status, _said(error or body or text), headers)
    if not error:
        try:
            completion = Completion.model_validate(body)
        except ValueError:
            raise garbled("a response that is not a chat completion") from None
        if any(choice.finish for choice in completion.choices):
            return completion
        error = next((choice.error for choice in completion.choices if choice.error), None)
        reasons = {one_line(str(choice.finish_reason)) for choice in completion.choices}
        error = error or f"no answer; finish reasons: {', '.join(sorted(reasons)) or 'none'}"
    code = str(error.get("code")) if isinstance(error, dict) else ""
    if len(code) == 3 and code.isdecimal():
        raise fault_for(url, int(code), _said(error), headers)
    raise GlitchError(f"an error inside a response ({one_line(_said(error))})")


def _said(error: object) -> str:
    """An error's message, its code if that is a word, and what a router passes on with it."""
    if not isinstance(error, dict) or "message" not in error:
        return str(error)
    metadata = error.get("metadata")
    passed_on = metadata.get("raw") if isinstance(metadata, dict) else None
    parts = error["message"], error.get("code"), passed_on
    return " ".join(part for part in parts if isinstance(part, str))
