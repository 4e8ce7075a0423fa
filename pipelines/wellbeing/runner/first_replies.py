"""Stopping a run at its start if the model spends every reply's tokens on reasoning."""

import logging

from wellbeing.backends.protocol import Reply
from wellbeing.errors import WellbeingError
from wellbeing.parsing.reasoning import split_reasoning
from wellbeing.runner.turns import Exchange
from wellbeing.vocabulary import Finish

JUDGED, MOST_CUT_OFF = 20, 17
ADVICE = (
    "Give the model room to reason with --thinking (and more with --thinking-tokens N), "
    "or raise --max-tokens"
)

log = logging.getLogger(__name__)


class FirstReplies:
    """Holds trials back while most are cut off.

    Once stored, they would tie the label to these settings, and the advice could not be followed.
    """

    def __init__(self, *, watching: bool) -> None:
        self._watching = watching
        self._held: list[Exchange] = []
        self._cut_off = self._whole = 0

    def admit(self, exchange: Exchange) -> list[Exchange]:
        """The trials that may be stored now."""
        if not self._watching:
            return [exchange]
        if self._cut_off > MOST_CUT_OFF:
            return []
        self._held.append(exchange)
        if not exchange.asked[0].options:
            cut_off = any(map(_cut_off_while_reasoning, exchange.replies))
            self._cut_off += cut_off
            self._whole += not cut_off
        if self._cut_off > MOST_CUT_OFF:
            self._held = []
            raise WellbeingError(
                f"{self._cut_off} of the first {self._cut_off + self._whole} replies were cut "
                f"off while the model was still reasoning, and were not stored. {ADVICE}."
            )
        self._watching = self._whole < JUDGED - MOST_CUT_OFF
        return [] if self._watching and self._cut_off else self._take_held()

    def release(self) -> list[Exchange]:
        """What a run that was too short to judge still has to store."""
        if self._held:
            log.warning("Replies were cut off while reasoning. %s, under a new --label.", ADVICE)
        return self._take_held()

    def _take_held(self) -> list[Exchange]:
        held, self._held = self._held, []
        return held


def _cut_off_while_reasoning(reply: Reply) -> bool:
    """Reasoning comes in a field of its own, in tags, or not at all, which leaves no text."""
    unanswered = not (reply.text.strip() if reply.reasoning else reply.text)
    return reply.finish is Finish.LENGTH and (unanswered or split_reasoning(reply.text).unclosed)
