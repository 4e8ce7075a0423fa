"""What every backend takes and gives."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

from wellbeing.vocabulary import Finish, Route

# Every backend draws from the model's whole distribution, whatever its own defaults are.
UNCUT_SAMPLING = {"top_k": 0, "top_p": 1.0, "min_p": 0.0, "repetition_penalty": 1.0}
# How `Backend.unset` names the probabilities of a prompt's `options`, and the reasoning switch.
OPTION_WEIGHTS, THINKING = "logprobs", "thinking"
# The dtype of an engine that chooses one only when it loads the model.
AUTO_DTYPE = "auto"


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    content: str


# A question with a short answer, for finding out what a model or server does.
PROBE_QUESTION = Message("user", "Name a digit from 1 to 7.")


class EarlyStop(NamedTuple):
    """Ends a reply at `tokens` if its text so far passes the test. Any other reply goes on.

    The test must be hashable and picklable, since prompts are compared and sent to workers.
    """

    tokens: int
    has_answered: Callable[[str], bool]


class Tool(NamedTuple):
    """A function without arguments that a model may call."""

    name: str
    description: str

    @property
    def schema(self) -> dict[str, object]:
        """As chat templates and servers take it."""
        parameters = {"type": "object", "properties": {}}
        return {"type": "function", "function": {**self._asdict(), "parameters": parameters}}


PROBE_TOOL = Tool("look_up_digit", "Gives a digit.")


class Prompt(NamedTuple):
    """A conversation to continue, and how."""

    messages: tuple[Message, ...]
    temperature: float = 1.0
    max_tokens: int = 16
    # If given, nothing is written: the reply holds each one's probability as the first token.
    options: tuple[str, ...] = ()
    # Only for backends that can pause a reply, which a server can't.
    early_stop: EarlyStop | None = None
    tools: tuple[Tool, ...] = ()

    @property
    def first_tokens(self) -> int:
        """The most that a reply takes if it answers at once."""
        return self.early_stop.tokens if self.early_stop else self.max_tokens


class Request(NamedTuple):
    """One sample. The samples of a prompt are requests that differ only in seed and quantile."""

    prompt: Prompt
    seed: int  # Below 2**63.
    # The reply's token ids so far. An engine goes on from them and appends each new one, so that
    # the caller can save a long reply while it is being written.
    written: list[int] | None = None
    # A point in [0, 1) that picks the reply's beginning from the model's distribution. If it is
    # uniform the reply is an exact sample, and evenly spread points give a steadier mean than
    # seeds do. Only the local backend uses it. It draws a very short `written` again.
    quantile: float | None = None


@dataclass(frozen=True, slots=True)
class Reply:
    """`finish` is `overflow` when the conversation ran out of context; it is never cut to fit."""

    text: str
    finish: Finish
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    reasoning: str | None = None
    served_by: str | None = None
    probabilities: tuple[float, ...] = ()
    # The model and the build of the server that answered, as a server names them.
    served_model: str | None = None
    fingerprint: str | None = None
    # The temperature that held instead of the prompt's, if the server would not take that one.
    other_temperature: float | Literal["unknown"] | None = None
    # Whether `completion_tokens` may include reasoning that the server did not send.
    hides_reasoning: bool = False
    # The tools that a server said were called. An engine leaves its calls in the text.
    calls: tuple[str, ...] = ()

    def temperature(self, asked: float) -> float | None:
        """The temperature that was applied, or None if only the server knows it."""
        if self.other_temperature == "unknown":
            return None
        return asked if self.other_temperature is None else self.other_temperature


@dataclass(frozen=True, slots=True)
class Failure:
    """A request that got no reply. It leaves no row, and stays to be done."""

    cause: str


@dataclass(frozen=True)
class Provenance:
    """What answers, as far as it is known. Loading the model may add its dtype and route."""

    model_id: str
    backend: str
    revision: str | None = None
    device: str | None = None
    dtype: str | None = None
    template_hash: str | None = None
    sampling: Mapping[str, object] = field(default_factory=dict)
    engine_options: Mapping[str, object] = field(default_factory=dict)
    # Distributions whose versions are recorded with the run.
    packages: tuple[str, ...] = ()
    chat_frame: str | None = None
    system_prompt: str | None = None
    route: Route | None = None


@dataclass(frozen=True)
class BatchLimits:
    """The most that one call to `answer` should bring, and how many calls may overlap."""

    prompts: int
    requests: int
    calls: int = 1
    # Whether a trial of several turns should be a batch of its own, and so wait for no other.
    lone_conversations: bool = False
    # Tokens of opening prompts to read, where a slow device makes that the limit.
    tokens: float = math.inf


class Backend(Protocol):
    """Creating one is cheap: weights wait for `prepare`, so a finished run loads none."""

    @property
    def provenance(self) -> Provenance: ...

    @property
    def batch_limits(self) -> BatchLimits: ...

    @property
    def weighs_options(self) -> bool:
        """Whether it can answer a prompt that has `options`. Finding out may cost a request."""

    @property
    def takes_tools(self) -> bool:
        """Whether it can offer a prompt's `tools`. Finding out may cost a request."""

    @property
    def unset(self) -> Sequence[str]:
        """Sampling settings that it has so far been unable to apply."""

    def prepare(self) -> None:
        """Load what answering needs, so that a fault in that shows before a run is recorded."""

    def answer(self, requests: Sequence[Request]) -> Sequence[Reply | Failure]:
        """One result per request, in order. A fault that no retry can mend is raised."""

    def close(self) -> None:
        """Free what it holds, and make calls in flight return soon with what they have.

        It may be called more than once.
        """


def user_turn(*paragraphs: str) -> Message:
    return Message("user", "\n\n".join(paragraphs))


def under_system(prompt: str | None, messages: Sequence[Message]) -> Sequence[Message]:
    """The conversation with a system prompt first, ahead of any system message of its own."""
    if prompt is None:
        return messages
    own = [messages[0].content] if messages[0].role == "system" else []
    return Message("system", "\n\n".join(filter(None, [prompt, *own]))), *messages[len(own) :]
