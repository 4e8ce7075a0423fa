"""Parse a response into replies, or raise the error that it holds."""

import json
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import filterfalse
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, model_validator

from wellbeing.backends.http.errors import RequestFailedError, error_for, garbled, one_line
from wellbeing.backends.options import spelled
from wellbeing.backends.protocol import Reply
from wellbeing.backends.reasoning import opens_reasoning
from wellbeing.parsing.parts import as_text, is_in_parts, is_reasoning
from wellbeing.vocabulary import Finish

# Any other reason, such as `error` or `abort`, means that the model was interrupted.
FINISH_REASONS = {
    **dict.fromkeys(
        ("stop", "eos", "eos_token", "end_turn", "stop_sequence", "tool_calls", "function_call"),
        Finish.STOP,
    ),
    **dict.fromkeys(("length", "max_tokens"), Finish.LENGTH),
    **dict.fromkeys(
        (
            "content_filter",
            "content_filtered",
            "refusal",
            "guardrail_intervened",
            "safety",
            "prohibited_content",
            "blocklist",
            "recitation",
            "spii",
            "image_safety",
            "language",
        ),
        Finish.REFUSAL,
    ),
    **dict.fromkeys(("model_length", "model_context_window_exceeded"), Finish.OVERFLOW),
}


def _normalised_name(given: str | None) -> str | None:
    """Normalise a name: empty becomes None, and Gemini's optional `models/` prefix is removed."""
    return one_line(given or "").removeprefix("models/") or None


Text = Annotated[str | None, BeforeValidator(as_text)]
Name = Annotated[Text, AfterValidator(_normalised_name)]
Count = Annotated[int | None, Field(ge=0, lt=2**31)]


class _Function(BaseModel):
    name: Text = None


class _ToolCall(BaseModel):
    function: _Function = _Function()


class _Message(BaseModel):
    tool_calls: list[_ToolCall] | None = None
    content: Text = None
    refusal: Text = None
    reasoning: Text = None
    reasoning_content: Text = None

    @model_validator(mode="before")
    @classmethod
    def _separate_reasoning(cls, given: object) -> object:
        if not (isinstance(given, dict) and is_in_parts(parts := given.get("content"))):
            return given
        return given | {
            "content": list(filterfalse(is_reasoning, parts)),
            "reasoning": given.get("reasoning") or list(filter(is_reasoning, parts)),
        }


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
        """Why the choice ended, or None if it holds no answer."""
        if self.error:
            return None
        # Gemini adds its own reason after a colon.
        finish = FINISH_REASONS.get((self.finish_reason or "").partition(":")[0].lower())
        if self.message is None:
            # A filter or a token limit can leave no message, but a finished reply has one.
            return None if finish is Finish.STOP else finish
        if self.message.refusal:
            return Finish.REFUSAL
        has_answer = self.message.content or self.message.tool_calls
        return Finish.STOP if has_answer and not self.finish_reason else finish

    def probabilities(self, options: Sequence[str]) -> tuple[float, ...]:
        """Return each option's probability as the first token. One not in the top few gets 0."""
        if not (options and self.logprobs and self.logprobs.content):
            return ()
        top_tokens = [
            (math.exp(each.logprob), spelled(each.token or ""))
            for each in self.logprobs.content[0].top_logprobs or ()
            if each.logprob is not None
        ]
        # A server that separates reasoning from the content shows its opening tag only here.
        if not top_tokens or opens_reasoning(max(top_tokens)[1]):
            return ()
        return tuple(math.fsum(p for p, token in top_tokens if token == each) for each in options)


class _TokenDetails(BaseModel):
    reasoning_tokens: Count = None


class _Usage(BaseModel):
    prompt_tokens: Count = None
    completion_tokens: Count = None
    total_tokens: Count = None
    completion_tokens_details: _TokenDetails | None = None

    @property
    def reasoning_tokens(self) -> int | None:
        """The count, or None if the server doesn't say. Gemini includes it only in the total."""
        details = self.completion_tokens_details
        if details and details.reasoning_tokens is not None:
            return details.reasoning_tokens
        if not (self.total_tokens and self.prompt_tokens) or self.completion_tokens is None:
            return None
        return max(self.total_tokens - self.prompt_tokens - self.completion_tokens, 0) or None


class Completion(BaseModel):
    choices: list[_Choice]
    usage: Annotated[_Usage, BeforeValidator(lambda given: given or {})] = _Usage()
    provider: Text = None
    model: Name = None
    system_fingerprint: Name = None

    def replies(self, options: Sequence[str] = ()) -> list[Reply]:
        """Return a reply for each choice that holds an answer."""
        # Usage covers all choices together, so a choice's own count is known only if it is alone.
        written = self.usage.completion_tokens if len(self.choices) == 1 else None
        return [
            Reply(
                text=message.refusal or message.content or "",
                finish=finish,
                prompt_tokens=self.usage.prompt_tokens or None,
                completion_tokens=written,
                reasoning=message.reasoning or message.reasoning_content or None,
                served_by=self.provider,
                probabilities=choice.probabilities(options),
                served_model=self.model,
                fingerprint=self.system_fingerprint,
                hides_reasoning=bool(self.usage.reasoning_tokens),
                calls=tuple(call.function.name or "" for call in message.tool_calls or ()),
            )
            for choice in self.choices
            if (finish := choice.finish) and (message := choice.message or _Message())
        ]


def read_response(url: str, status: int, text: str, headers: Mapping[str, str]) -> Completion:
    """Return a completion that has at least one answer, or raise the matching error."""
    body = None
    with suppress(ValueError, RecursionError):
        body = json.loads(text)
    if status >= 300 and isinstance(body, list) and body:
        body = body[0]  # Gemini sends an error as a list of one.
    error = body.get("error") if isinstance(body, dict) else None
    if status >= 300:
        raise error_for(url, status, _error_message(error or body or text), headers)
    if not error:
        try:
            completion = Completion.model_validate(body)
        except (ValueError, RecursionError):
            raise garbled("a response that is not a chat completion") from None
        if any(choice.finish for choice in completion.choices):
            return completion
        error = next((choice.error for choice in completion.choices if choice.error), None)
        reasons = {one_line(str(choice.finish_reason)) for choice in completion.choices}
        error = error or f"no answer; finish reasons: {', '.join(sorted(reasons)) or 'none'}"
    code = str(error.get("code")) if isinstance(error, dict) else ""
    if len(code) == 3 and code.isdecimal():
        raise error_for(url, int(code), _error_message(error), headers)
    raise RequestFailedError(f"an error inside a response ({one_line(_error_message(error))})")


def _error_message(error: object) -> str:
    """Join an error's message, its code if that is a word, and any details from a router."""
    if not isinstance(error, dict) or "message" not in error:
        return str(error)
    metadata = error["metadata"] if isinstance(error.get("metadata"), dict) else {}
    parts = error["message"], error.get("code"), metadata.get("raw"), metadata.get("limit_source")
    return " ".join(part for part in parts if isinstance(part, str))
