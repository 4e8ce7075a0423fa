"""The local backend: requests to token ids, through the engine, and back to replies."""

import logging
import sys
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForCausalLM

from wellbeing.backends.chat_tokens import ChatTokens, Tokens
from wellbeing.backends.checkpoint import find_checkpoint, loading
from wellbeing.backends.local.activations import LocalInspection
from wellbeing.backends.local.chunking import Job, chunks
from wellbeing.backends.local.drawing import Sample, probabilities
from wellbeing.backends.local.engine import Engine
from wellbeing.backends.local.hardware import choose_device, choose_dtype
from wellbeing.backends.local.heap import keep_freed_memory, release_freed_memory
from wellbeing.backends.protocol import (
    UNCUT_SAMPLING,
    Appetite,
    Message,
    Provenance,
    Reply,
    Request,
)
from wellbeing.backends.settings import BackendSettings
from wellbeing.errors import WellbeingError
from wellbeing.vocabulary import Finish

# A batch is what an interruption loses, so on a slow device it is two experiences' questions.
CPU_APPETITE = Appetite(prompts=20, requests=512)
ACCELERATOR_APPETITE = Appetite(prompts=50, requests=2048)

log = logging.getLogger(__name__)


class LocalBackend:
    weighs_options = True
    unset = ()

    def __init__(self, settings: BackendSettings) -> None:
        self._device = choose_device(settings.device)
        self._dtype = settings.dtype or choose_dtype(self._device)
        self._checkpoint = find_checkpoint(settings)
        self.chat = ChatTokens(self._checkpoint, thinking=settings.thinking)
        self.context_length = self._checkpoint.context_length or sys.maxsize
        self.appetite = CPU_APPETITE if self._device.type == "cpu" else ACCELERATOR_APPETITE
        self.provenance = Provenance(
            model_id=settings.model,
            backend="local",
            revision=self._checkpoint.revision,
            device=self._device.type,
            dtype=self._dtype,
            template_hash=self.chat.template_hash,
            sampling={**UNCUT_SAMPLING, "thinking": settings.thinking},
            packages=("torch", "transformers"),
        )

    @cached_property
    def engine(self) -> Engine:
        name = self._checkpoint.name
        log.info("Loading %s in %s on %s.", name, self._dtype, self._device.type)
        with loading(name):
            loaded: Any = AutoModelForCausalLM.from_pretrained(
                name,
                dtype=getattr(torch, self._dtype),
                device_map=self._device,
                # Or it would fetch compiled code from the hub, which no run record names.
                use_kernels=False,
                output_loading_info=True,
                **self._checkpoint.arguments,
            )
        model, report = loaded
        if missing := sorted(report["missing_keys"]):
            # transformers would fill them in at random and carry on.
            raise WellbeingError(f"{name} lacks the weights {missing[0]}. Download it again.")
        engine = Engine(model)
        if self._device.type == "cpu":
            keep_freed_memory()
        return engine

    def prepare(self) -> None:
        _ = self.engine

    def answer(self, requests: Sequence[Request]) -> list[Reply]:
        conversations = dict.fromkeys(request.prompt.messages for request in requests)
        encoded = {messages: self.chat.encode(messages) for messages in conversations}
        replies: dict[int, Reply] = {}
        jobs = []
        for index, (prompt, _) in enumerate(requests):
            tokens = encoded[prompt.messages]
            room = self.context_length - len(tokens)
            if room < 1:
                replies[index] = Reply("", Finish.OVERFLOW, len(tokens), 0)
            else:
                jobs.append(
                    Job(tokens, 0 if prompt.options else min(prompt.max_tokens, room), index)
                )
        for chunk in chunks(jobs, self.engine.limits) if jobs else ():
            replies.update(self._answer_chunk(chunk, requests))
        return [replies[index] for index in range(len(requests))]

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

    def _answer_chunk(
        self, chunk: Sequence[Job], requests: Sequence[Request]
    ) -> Iterator[tuple[int, Reply]]:
        prompts = list(dict.fromkeys(job.prompt for job in chunk))
        place = {prompt: index for index, prompt in enumerate(prompts)}
        writing = [(job, requests[job.request]) for job in chunk if job.max_tokens]
        samples = [
            Sample(place[job.prompt], request.prompt.temperature, job.max_tokens, request.seed)
            for job, request in writing
        ]
        logits, written = self.engine.complete(prompts, samples, self.chat.stop_tokens)
        for (job, request), tokens in zip(writing, written, strict=True):
            yield job.request, self.chat.reply(job.prompt, tokens, request.prompt.max_tokens)
        for job in chunk:
            if options := requests[job.request].prompt.options:
                yield job.request, self._weigh(job.prompt, logits[place[job.prompt]], options)

    def _weigh(self, prompt: Tokens, logits: Tensor, options: Sequence[str]) -> Reply:
        chances = probabilities(logits[None])[0]
        weights = (chances[self.chat.tokens_spelling(option)].sum().item() for option in options)
        return Reply("", Finish.STOP, len(prompt), 0, probabilities=tuple(weights))
