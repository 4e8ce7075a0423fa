"""Writing a request in the fields that this server takes, which is learnt by asking it."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from wellbeing.backends.protocol import OPTION_WEIGHTS, UNCUT_SAMPLING, Prompt
from wellbeing.backends.settings import BackendSettings
from wellbeing.errors import UsageError

Body = dict[str, Any]

MOST_CHOICES = 128
TOP_LOGPROBS = 20
TRIAL_TOKENS = 16
# llama.cpp's seed has 32 bits, and it adds each choice's place to it.
SEEDS = 2**31 - MOST_CHOICES
LENGTH_FIELDS = ("max_tokens", "max_completion_tokens")
OWN_FIELDS = frozenset(
    {"model", "messages", "stream", "n", "seed", "temperature", "logprobs", "top_logprobs"}
).union(LENGTH_FIELDS)
# Settings that servers spell in more than one way. Any one spelling sets it.
SPELLINGS = {
    "repeat_penalty": "repetition_penalty",
    "chat_template_kwargs": "thinking",
    "reasoning_effort": "thinking",
}
# Ollama takes these without an error, and does nothing with them.
OLLAMA = "fp_ollama"
IGNORED_BY_OLLAMA = ("top_k", "min_p", "repetition_penalty", "repeat_penalty")

log = logging.getLogger(__name__)


class Dialect:
    def __init__(self, settings: BackendSettings) -> None:
        if taken := sorted(OWN_FIELDS & settings.engine_options.keys()):
            raise UsageError(f"--engine-option can't set {taken[0]}, which the run sets itself.")
        self._model = settings.model
        # What the user asked for is never left out.
        self.demands: Body = dict(settings.engine_options)
        if settings.provider:
            self.demands["provider"] = {"only": [settings.provider], "allow_fallbacks": False}
        self._wishes = {
            name: value for name, value in _wishes(settings).items() if name not in self.demands
        }
        self._length_field = LENGTH_FIELDS[0]
        self._left_out: set[str] = set()
        self._taken: set[tuple[str, str]] = set()
        self.most_choices = MOST_CHOICES

    @property
    def unset(self) -> list[str]:
        still_set = {SPELLINGS.get(name, name) for name in self._wishes.keys() - self._left_out}
        lost = {SPELLINGS.get(name, name) for name in self._left_out} - still_set
        return sorted({OPTION_WEIGHTS if "logprobs" in name else name for name in lost})

    def write(self, prompt: Prompt, seed: int, choices: int) -> Body:
        optional = {**self._wishes, "temperature": prompt.temperature}
        if prompt.options:
            optional |= {"temperature": 1.0, "logprobs": True, "top_logprobs": TOP_LOGPROBS}
        else:
            optional["seed"] = seed % SEEDS
        if (n := min(choices, self.most_choices)) > 1:
            optional["n"] = n
        return {
            "model": self._model,
            "messages": [message._asdict() for message in prompt.messages],
            self._length_field: 1 if prompt.options else prompt.max_tokens,
            **{name: value for name, value in optional.items() if name not in self._left_out},
            **self.demands,
        }

    @staticmethod
    def length_of(body: Body) -> int:
        return next(int(body[name]) for name in LENGTH_FIELDS if name in body)

    def note_answer(self, body: Body, choices: int, fingerprint: str | None) -> None:
        self._taken.update(_mark(name, body) for name in self._optional(body))
        if choices < body.get("n", 1):
            self.most_choices = min(self.most_choices, choices)
        if fingerprint == OLLAMA:
            self.leave_out(*IGNORED_BY_OLLAMA)

    def leave_out(self, *names: str) -> None:
        before = self.unset
        self._left_out.update(names)
        if lost := [name for name in self.unset if name not in (*before, OPTION_WEIGHTS)]:
            log.warning("The server doesn't take %s, so its own default holds.", ", ".join(lost))

    async def adapt(self, rejected: Body, takes: Callable[[Body], Awaitable[bool]]) -> bool:
        """Whether a rejected request is worth writing and sending again.

        Fields are tried one by one: servers word their errors in too many ways, and some quote
        the whole request in them.
        """
        if self._is_outdated(rejected):
            return True
        doubtful = [
            name for name in self._optional(rejected) if _mark(name, rejected) not in self._taken
        ]
        if not doubtful:
            return False
        bare = {name: rejected[name] for name in rejected.keys() - {*doubtful, *LENGTH_FIELDS}}
        for length_field in [self._length_field] if self._taken else LENGTH_FIELDS:
            trial = {**bare, length_field: min(self.length_of(rejected), TRIAL_TOKENS)}
            if await takes(trial):
                self._length_field = length_field
                break
        else:
            return False
        for name in doubtful:
            if await takes({**trial, name: rejected[name]}):
                trial[name] = rejected[name]
            elif name == "n":
                self.most_choices = rejected["n"] // 2
            else:
                self.leave_out(name)
        return True

    def _optional(self, body: Body) -> list[str]:
        needed = {"model", "messages", *LENGTH_FIELDS, *self.demands}
        return [name for name in body if name not in needed]

    def _is_outdated(self, body: Body) -> bool:
        return (
            self._length_field not in body
            or body.get("n", 1) > self.most_choices
            or not self._left_out.isdisjoint(self._optional(body))
        )


def _wishes(settings: BackendSettings) -> Mapping[str, object]:
    """Thinking comes first, because some models take the others only while it is off."""
    return {
        **({} if settings.thinking else {"reasoning_effort": "none"}),
        "chat_template_kwargs": dict.fromkeys(("enable_thinking", "thinking"), settings.thinking),
        **UNCUT_SAMPLING,
        "repeat_penalty": UNCUT_SAMPLING["repetition_penalty"],
        "presence_penalty": 0.0,
        "frequency_penalty": 0.0,
    }


def _mark(name: str, body: Body) -> tuple[str, str]:
    """A server may take one value of a field and not another, but one seed is like any other."""
    return name, "" if name == "seed" else repr(body[name])
