"""Request a prompt's replies, adapting the request until the server accepts it."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

from wellbeing.backends.http.context_window import room_left
from wellbeing.backends.http.dialect import Dialect, asked_temperature
from wellbeing.backends.http.errors import (
    NoReplyError,
    OutOfTokensError,
    RejectedError,
    TooLongError,
    one_line,
)
from wellbeing.backends.http.fields import Body, token_limit, with_token_limit
from wellbeing.backends.http.negotiation import FieldNegotiator
from wellbeing.backends.http.responses import Completion
from wellbeing.backends.http.retry import RetryingSender
from wellbeing.backends.http.services import services_behind
from wellbeing.backends.http.unset import UnsetSettings
from wellbeing.backends.protocol import Prompt, Reply
from wellbeing.backends.reasoning import (
    has_hidden_tokens,
    separate_truncated_reasoning,
    shows_reasoning,
)
from wellbeing.vocabulary import Finish

log = logging.getLogger(__name__)


@dataclass
class _PendingRequest:
    """A request whose body is built just before each attempt, to use the latest dialect."""

    build_body: Callable[[], Body]
    # This is the body as last built, before its token limit was lowered to `room`.
    body: Body = field(default_factory=dict)
    # This is set if the context window has fewer tokens left than the token limit.
    room: int | None = None

    def next_body(self) -> Body:
        self.body = self.build_body()
        return with_token_limit(self.body, self.room) if self.room else self.body


class Client:
    def __init__(
        self, dialect: Dialect, sender: RetryingSender, unset: UnsetSettings, *, thinking: bool
    ) -> None:
        self._dialect, self._sender, self._unset = dialect, sender, unset
        self._thinking = thinking
        self._negotiator = FieldNegotiator(
            dialect, lambda body: self._send_within_context(_PendingRequest(body.copy))
        )
        self._negotiating = asyncio.Lock()
        self._providers: set[str] = set()

    async def ask(self, prompt: Prompt, seed: int, choices: int) -> list[Reply]:
        """Return up to `choices` replies. The caller asks again for the rest."""
        request = _PendingRequest(partial(self._dialect.build_body, prompt, seed, choices))
        try:
            completion = await self._send_until_accepted(request)
        except NoReplyError as error:
            replies, reasoned = self._empty_replies(error, request.body, choices), None
        else:
            replies = completion.replies(prompt.options)
            reasoned = self._reasoned(completion, replies)
        applied = self._dialect.applied_temperature(request.body)
        differs = applied != asked_temperature(prompt)
        self._unset.note_response(reasoned=reasoned, temperature_differed=differs)
        if differs:
            other: float | Literal["unknown"] = "unknown" if applied is None else applied
            replies = [replace(reply, other_temperature=other) for reply in replies]
        return [self._annotated(reply, request) for reply in replies]

    async def _send_until_accepted(self, request: _PendingRequest) -> Completion:
        try:
            while True:
                try:
                    return await self._send_within_context(request)
                except RejectedError:
                    async with self._negotiating:
                        is_outdated = request.build_body() != request.body
                        if not (is_outdated or await self._negotiator.adapt(request.body)):
                            raise
        except RejectedError as rejection:
            self._sender.note_rejection(request.body, rejection)
            raise

    async def _send_within_context(self, request: _PendingRequest) -> Completion:
        try:
            completion = await self._sender.send(request.next_body)
        except TooLongError as error:
            request.room = await room_left(str(error), request.body, self._send)
            if not 0 < request.room < token_limit(request.body):
                raise
            completion = await self._sender.send(request.next_body)
        self._learn_from(completion, request.body)
        return completion

    async def _send(self, body: Body) -> Completion:
        return await self._sender.send(body.copy)

    def _learn_from(self, completion: Completion, body: Body) -> None:
        dialect = self._dialect
        self._negotiator.note_accepted(body)
        dialect.services |= services_behind(completion.model, completion.system_fingerprint)
        if len(completion.choices) < body.get("n", 1):
            dialect.most_choices = min(dialect.most_choices, len(completion.choices))
        if completion.provider and completion.provider not in self._providers:
            self._providers.add(completion.provider)
            if len(self._providers) == 2:
                log.warning(
                    "Replies are coming from several providers (%s), whose copies of the model "
                    "may differ. Pin one with --provider.",
                    one_line(", ".join(sorted(self._providers))),
                )

    def _empty_replies(self, error: NoReplyError, body: Body, choices: int) -> list[Reply]:
        if not isinstance(error, OutOfTokensError):
            return [Reply("", error.finish)] * choices
        if body.get("n", 1) == 1:
            return [Reply("", error.finish)]
        # The error doesn't say which of the choices ran out, so each is asked for alone.
        self._dialect.most_choices = 1
        return []

    def _reasoned(self, completion: Completion, replies: list[Reply]) -> bool | None:
        """Say whether the model reasoned, or return None if the response doesn't show."""
        counted = completion.usage.reasoning_tokens
        if counted or any(map(shows_reasoning, replies)):
            return True
        if self._may_hide_reasoning and any(map(has_hidden_tokens, replies)):
            return True
        return None if counted is None else False

    def _annotated(self, reply: Reply, request: _PendingRequest) -> Reply:
        if request.room and reply.finish is Finish.LENGTH:
            reply = replace(reply, finish=Finish.OVERFLOW)
        if self._may_hide_reasoning:
            reply = replace(reply, hides_reasoning=True)
        return separate_truncated_reasoning(reply, thinking=self._thinking)

    @property
    def _may_hide_reasoning(self) -> bool:
        return self._thinking or any(each.hides_reasoning for each in self._dialect.services)
