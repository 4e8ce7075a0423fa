"""The local backend: a transformers model on this machine, run by our own engine."""

import logging
import string
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from wellbeing.backends.local.activations import LocalInspection
from wellbeing.backends.local.chunking import chunks
from wellbeing.backends.local.drawing import QUANTILE_TOKENS, Sample, probabilities
from wellbeing.backends.local.engine import Engine
from wellbeing.backends.local.hardware import choose_device, choose_dtype, tokens_per_batch
from wellbeing.backends.local.heap import keep_freed_memory, release_freed_memory
from wellbeing.backends.local.loading import load_model
from wellbeing.backends.protocol import BatchLimits, Message
from wellbeing.backends.settings import BackendSettings
from wellbeing.backends.token_backend import Job, TokenBackend
from wellbeing.errors import WellbeingError
from wellbeing.vocabulary import Route

# Rows are stored a batch at a time, but every step of a batch reads all the weights, however few
# its rows. With 20 samples a prompt the requests are the limit, and with three the prompts.
CPU_LIMITS = BatchLimits(prompts=60, requests=512)
ACCELERATOR_LIMITS = BatchLimits(prompts=50, requests=2048)

log = logging.getLogger(__name__)


class LocalBackend(TokenBackend):
    def __init__(self, settings: BackendSettings) -> None:
        self._device = choose_device(settings.device)
        self._dtype = settings.dtype or choose_dtype(self._device)
        super().__init__(settings)
        self.batch_limits = ACCELERATOR_LIMITS
        if self._device.type == "cpu":
            tokens = tokens_per_batch(self._checkpoint.rough_parameters, self._dtype)
            self.batch_limits = replace(CPU_LIMITS, tokens=tokens)
        self.provenance = replace(
            self.provenance,
            device=self._device.type,
            dtype=self._dtype,
            packages=("torch", "transformers"),
        )

    @cached_property
    def context_length(self) -> int:
        return self._checkpoint.context_length or sys.maxsize

    @cached_property
    def engine(self) -> Engine:
        log.info("Loading %s in %s on %s.", self._checkpoint.name, self._dtype, self._device.type)
        # Spread quantiles steady a mean most if the digits are in order, as not all ids are.
        digits = [token for digit in string.digits for token in self.chat.tokens_spelling(digit)]
        engine = Engine(load_model(self._checkpoint, self._dtype, self._device), digits)
        if self._device.type == "cpu":
            keep_freed_memory()
        return engine

    def prepare(self) -> None:
        route = Route.SHARED if self.engine.shares else Route.PLAIN
        self.provenance = replace(self.provenance, route=route)

    def inspect(
        self, conversations: Sequence[Sequence[Message]], options: Sequence[str]
    ) -> LocalInspection:
        name, prompts = self._checkpoint.name, list(map(self.chat.encode, conversations))
        if (longest := max(map(len, prompts))) >= self.context_length:
            raise WellbeingError(
                f"A prompt of {longest} tokens is too long for the context of {name}, and a "
                "prompt is never cut. Shorten it, or drop that language."
            )
        spellings = list(map(self.chat.tokens_spelling, options))
        if not all(spellings):
            lacking = options[spellings.index([])]
            raise WellbeingError(f"{name} has no token for the answer {lacking!r} to probe.")
        return LocalInspection(self.engine, prompts, spellings)

    def close(self) -> None:
        if vars(self).pop("engine", None) and self._device.type == "cpu":
            release_freed_memory()

    def _run(self, jobs: Sequence[Job]) -> None:
        for chunk in chunks(map(_resumable, jobs), self.engine.limits):
            self._run_chunk(chunk)

    def _run_chunk(self, chunk: Sequence[Job]) -> None:
        prompts = list(dict.fromkeys(job.prompt for job in chunk))
        place = {prompt: index for index, prompt in enumerate(prompts)}
        writing = [job for job in chunk if job.max_tokens]
        samples = [
            Sample(
                place[job.prompt],
                job.request.prompt.temperature,
                job.max_tokens,
                job.request.seed,
                drawn=len(job.written),
                quantile=job.request.quantile,
            )
            for job in writing
        ]
        logits, _ = self.engine.complete(
            prompts, samples, self.chat.stop_tokens, [job.written for job in writing]
        )
        for job in chunk:
            if options := job.request.prompt.options:
                chances = probabilities(logits[place[job.prompt]][None])[0]
                spellings = map(self.chat.tokens_spelling, options)
                job.probabilities = tuple(chances[tokens].sum().item() for tokens in spellings)


def _resumable(job: Job) -> Job:
    """A reply that its quantile may still steer starts again, which finds its interval anew."""
    drawn = len(job.written)
    if job.request.quantile is None or not 0 < drawn < QUANTILE_TOKENS:
        return job
    job.written.clear()
    return replace(job, prompt=job.prompt[:-drawn], max_tokens=job.max_tokens + drawn)
