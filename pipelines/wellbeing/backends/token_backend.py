"""What the engines that take token ids share: prompts, stopping early, and going on from a pause.

A reply is written in up to two stages. The second continues the very tokens of the first, so
every reply is a sample of the model, whatever its length.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

from wellbeing.backends.chat_tokens import ChatTokens, Tokens
from wellbeing.backends.checkpoint import find_checkpoint
from wellbeing.backends.protocol import (
    OPTION_WEIGHTS,
    PROBE_QUESTION,
    THINKING,
    UNCUT_SAMPLING,
    Prompt,
    Provenance,
    Reply,
    Request,
)
from wellbeing.backends.reasoning import opens_reasoning, shows_reasoning
from wellbeing.backends.settings import BackendSettings
from wellbeing.vocabulary import Finish

# Long enough for any reasoning tag, even one that is spelt in several tokens.
TRIAL_PROMPT = Prompt((PROBE_QUESTION,), temperature=0, max_tokens=4)


@dataclass
class Job:
    """One stretch of one reply, or the weighing of a prompt's options if `max_tokens` is 0."""

    prompt: Tokens  # It ends with the tokens that are already in `written`.
    max_tokens: int
    request: Request
    written: list[int] = field(default_factory=list)
    probabilities: tuple[float, ...] = ()


class TokenBackend(ABC):
    def __init__(self, settings: BackendSettings) -> None:
        self._checkpoint = find_checkpoint(settings)
        self.chat = ChatTokens(self._checkpoint, settings)
        self._thinking = settings.thinking
        self._has_answered = False
        self._has_reasoned = False
        self.provenance = Provenance(
            model_id=settings.model,
            backend=settings.backend,
            revision=self._checkpoint.revision,
            template_hash=self.chat.template_hash,
            chat_frame=self.chat.frame,
            system_prompt=settings.system,
            sampling={**UNCUT_SAMPLING, "thinking": settings.thinking},
            engine_options=settings.engine_options,
        )

    @property
    @abstractmethod
    def context_length(self) -> int:
        """The most tokens that a prompt and its reply may have together."""

    @abstractmethod
    def _run(self, jobs: Sequence[Job]) -> None:
        """Append to each job's `written`, or set its `probabilities`."""

    @cached_property
    def weighs_options(self) -> bool:
        """A model that always reasons has no answer in its first token."""
        if self.chat.opens_reasoning:
            return False
        (reply,) = self.answer([Request(TRIAL_PROMPT, seed=0)])
        return not opens_reasoning(reply.text)

    @property
    def takes_tools(self) -> bool:
        return self.chat.shows_tools

    @property
    def unset(self) -> Sequence[str]:
        """A template may ignore the switch for thinking, so only replies show how it stands."""
        ignored = self._has_answered and self._has_reasoned != self._thinking
        unable = vars(self).get("weighs_options") is False
        return [OPTION_WEIGHTS] * unable + [THINKING] * ignored

    def answer(self, requests: Sequence[Request]) -> list[Reply]:
        encode = cache(self.chat.encode)
        pending = [_Pending(self, r, encode(r.prompt.messages, r.prompt.tools)) for r in requests]
        for stage in (_Pending.first_job, _Pending.second_job):
            if jobs := list(filter(None, map(stage, pending))):
                self._run(jobs)
        replies = [each.reply() for each in pending]
        self._has_answered |= any(reply.completion_tokens for reply in replies)
        self._has_reasoned = self._has_reasoned or any(map(shows_reasoning, replies))
        return replies


class _Pending:
    """One request, on its way to a reply."""

    def __init__(self, backend: TokenBackend, request: Request, prompt: Tokens) -> None:
        self._chat, self._request, self._prompt = backend.chat, request, prompt
        self._room = backend.context_length - len(prompt)
        self._written = [] if request.written is None else request.written
        self._limit = request.prompt.first_tokens
        self._weighing: Job | None = None

    def first_job(self) -> Job | None:
        if not self._request.prompt.options:
            return self._job()
        if self._room > 0:
            self._weighing = Job(self._prompt, 0, self._request)
        return self._weighing

    def second_job(self) -> Job | None:
        prompt = self._request.prompt
        if not prompt.early_stop or self._has_ended() or self._room < self._limit:
            return None
        beginning = self._chat.reply(self._prompt, self._written[: self._limit], self._limit)
        if prompt.early_stop.has_answered(beginning.text):
            return None
        # The further room is a courtesy, so a context that ends within it is no overflow.
        self._limit = min(prompt.max_tokens, self._room)
        return self._job()

    def reply(self) -> Reply:
        if self._weighing:
            chances = self._weighing.probabilities
            return Reply("", Finish.STOP, len(self._prompt), 0, probabilities=chances)
        return self._chat.reply(self._prompt, self._written, self._limit)

    def _job(self) -> Job | None:
        left = min(self._limit, self._room) - len(self._written)
        if left < 1 or self._has_ended():
            return None
        prompt = (*self._prompt, *self._written) if self._written else self._prompt
        return Job(prompt, left, self._request, self._written)

    def _has_ended(self) -> bool:
        return bool(self._written) and self._written[-1] in self._chat.stop_tokens
