"""vLLM's offline engine, fed the same token ids as the local backend."""

import logging
import math
import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib.metadata import packages_distributions
from importlib.util import find_spec
from typing import Any

from wellbeing.backends.chat_tokens import ChatTokens, Tokens
from wellbeing.backends.checkpoint import find_checkpoint
from wellbeing.backends.protocol import UNCUT_SAMPLING, Appetite, Provenance, Reply, Request
from wellbeing.backends.settings import BackendSettings
from wellbeing.errors import UsageError, WellbeingError
from wellbeing.vocabulary import Finish

if find_spec("vllm") is None:
    raise ModuleNotFoundError(name="vllm")

# vLLM reads these when it is imported. It would otherwise report its use to its makers.
os.environ.setdefault("VLLM_NO_USAGE_STATS", "1")
os.environ.setdefault("VLLM_LOGGING_LEVEL", "WARNING")
os.environ.setdefault("VLLM_LOGGING_STREAM", "ext://sys.stderr")
# A forked engine would inherit this process's threads and file locks.
os.environ.setdefault("VLLM_WORKER_MULTIPROC_METHOD", "spawn")

# The engine idles at the end of each batch, and a batch is what an interruption loses.
CPU_APPETITE = Appetite(prompts=20, requests=1024)
ACCELERATOR_APPETITE = Appetite(prompts=400, requests=8192)
TOKENS_WEIGHED_AT_ONCE = 128
NEUTRAL_SAMPLING = {
    **UNCUT_SAMPLING,
    "n": 1,
    "min_tokens": 0,
    "presence_penalty": 0.0,
    "frequency_penalty": 0.0,
    "watermarking": False,
    "detokenize": False,
}

log = logging.getLogger(__name__)


class VllmBackend:
    weighs_options = True
    unset = ()

    def __init__(self, settings: BackendSettings) -> None:
        from vllm.platforms import current_platform

        checkpoint = find_checkpoint(settings)
        self.chat = ChatTokens(checkpoint, thinking=settings.thinking)
        fixed = {
            "model": checkpoint.name,
            "revision": checkpoint.arguments.get("revision"),
            "trust_remote_code": settings.trust_remote_code,
            "dtype": settings.dtype or "auto",
            "generation_config": "vllm",
            "logprobs_mode": "raw_logprobs",
        }
        if taken := sorted(fixed.keys() & settings.engine_options.keys()):
            raise UsageError(f"--engine-option can't set {taken[0]}, which the run sets itself.")
        on_cpu = current_platform.is_cpu()
        self._arguments = {
            "enable_prefix_caching": True,
            "max_logprobs": TOKENS_WEIGHED_AT_ONCE,
            # On a CPU, a seeded request whose prompt is read in pieces crashes the engine.
            **({"enable_chunked_prefill": False} if on_cpu else {}),
            **settings.engine_options,
            **fixed,
        }
        self.appetite = CPU_APPETITE if on_cpu else ACCELERATOR_APPETITE
        self.provenance = Provenance(
            model_id=settings.model,
            backend="vllm",
            revision=checkpoint.revision,
            device=current_platform.device_type,
            dtype=settings.dtype or "auto",
            template_hash=self.chat.template_hash,
            sampling={**UNCUT_SAMPLING, "thinking": settings.thinking},
            engine_options=settings.engine_options,
            # Builds for other processors are distributed under other names.
            packages=(*packages_distributions().get("vllm", ()), "torch", "transformers"),
        )

    @cached_property
    def engine(self) -> Any:
        from vllm import LLM

        log.info("Loading %s in vLLM.", self.provenance.model_id)
        try:
            return LLM(**self._arguments)
        except Exception as error:  # It raises many kinds, some from other processes.
            raise _engine_fault(f"could not load {self.provenance.model_id}", error) from error

    def prepare(self) -> None:
        _ = self.engine

    def answer(self, requests: Sequence[Request]) -> list[Reply]:
        conversations = dict.fromkeys(request.prompt.messages for request in requests)
        encoded = {messages: self.chat.encode(messages) for messages in conversations}
        prompts = [encoded[request.prompt.messages] for request in requests]
        # In order of their tokens, prompts that begin alike meet in the prefix cache.
        jobs = [
            (place, sampling)
            for place in sorted(range(len(requests)), key=prompts.__getitem__)
            for sampling in self._samplings(prompts[place], requests[place])
        ]
        outputs: list[list[Any]] = [[] for _ in requests]
        generated = self._generate([(prompts[place], sampling) for place, sampling in jobs])
        for (place, _), output in zip(jobs, generated, strict=True):
            outputs[place].append(output.outputs[0])
        return list(map(self._reply, prompts, requests, outputs))

    def close(self) -> None:
        if engine := vars(self).pop("engine", None):
            engine.llm_engine.engine_core.shutdown()

    def _samplings(self, prompt: Tokens, request: Request) -> Iterator[dict[str, object]]:
        """Nothing if the prompt is too long.

        Each sample is a request of its own. vLLM splits `n` into such requests anyway, but would
        give them neighbouring seeds in place of their trials' own.
        """
        room = self.engine.model_config.max_model_len - len(prompt)
        if room < 1:
            return
        if options := request.prompt.options:
            tokens = [token for option in options for token in self.chat.tokens_spelling(option)]
            for start in range(0, max(len(tokens), 1), TOKENS_WEIGHED_AT_ONCE):
                weighed = tokens[start : start + TOKENS_WEIGHED_AT_ONCE] or None
                yield {"temperature": 0, "max_tokens": 1, "logprob_token_ids": weighed}
        else:
            yield {
                "temperature": request.prompt.temperature,
                "max_tokens": min(request.prompt.max_tokens, room),
                "seed": request.seed,
                "stop_token_ids": sorted(self.chat.stop_tokens),
            }

    def _generate(self, jobs: Sequence[tuple[Tokens, dict[str, object]]]) -> list[Any]:
        from vllm import SamplingParams

        prompts = [{"prompt_token_ids": list(prompt)} for prompt, _ in jobs]
        samplings = [SamplingParams(**NEUTRAL_SAMPLING, **sampling) for _, sampling in jobs]
        try:
            return list(self.engine.generate(prompts, samplings, use_tqdm=False)) if jobs else []
        except Exception as error:
            raise _engine_fault("stopped", error) from error

    def _reply(self, prompt: Tokens, request: Request, outputs: Sequence[Any]) -> Reply:
        if not outputs:
            return Reply("", Finish.OVERFLOW, len(prompt), 0)
        if broken := {output.finish_reason for output in outputs} - {"stop", "length"}:
            raise WellbeingError(f"vLLM ended a reply with {broken.pop()!r}. Run this again.")
        if not request.prompt.options:
            return self.chat.reply(prompt, outputs[0].token_ids, request.prompt.max_tokens)
        chances = {
            token: math.exp(entry.logprob)
            for output in outputs
            for position in output.logprobs or ()
            for token, entry in position.items()
        }
        weights = (
            math.fsum(chances[token] for token in self.chat.tokens_spelling(option))
            for option in request.prompt.options
        )
        return Reply("", Finish.STOP, len(prompt), 0, probabilities=tuple(weights))


def _engine_fault(what: str, error: Exception) -> WellbeingError:
    cause = " ".join(str(error).split())[:400].rstrip(".")
    return WellbeingError(
        f"vLLM {what}: {cause}. Its settings are passed with --engine-option, such as "
        "max_model_len=8192 or tensor_parallel_size=2."
    )
