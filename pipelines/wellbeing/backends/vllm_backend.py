"""vLLM's offline engine, fed the same token ids as the local backend."""

import logging
import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from importlib.metadata import packages_distributions
from importlib.util import find_spec
from typing import Any

from wellbeing.backends.chat_tokens import Tokens
from wellbeing.backends.protocol import AUTO_DTYPE, UNCUT_SAMPLING, BatchLimits
from wellbeing.backends.settings import BackendSettings
from wellbeing.backends.token_backend import Job, TokenBackend
from wellbeing.errors import UsageError, WellbeingError

if find_spec("vllm") is None:
    raise ModuleNotFoundError(name="vllm")

# vLLM reads these when it is imported. It would otherwise report its use to its makers.
os.environ.setdefault("VLLM_NO_USAGE_STATS", "1")
os.environ.setdefault("VLLM_LOGGING_LEVEL", "WARNING")
os.environ.setdefault("VLLM_LOGGING_STREAM", "ext://sys.stderr")
# A forked engine would inherit this process's threads and file locks.
os.environ.setdefault("VLLM_WORKER_MULTIPROC_METHOD", "spawn")

# The engine idles at the end of each batch, and a batch is what an interruption loses.
CPU_LIMITS = BatchLimits(prompts=20, requests=1024)
ACCELERATOR_LIMITS = BatchLimits(prompts=400, requests=8192)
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


class VllmBackend(TokenBackend):
    def __init__(self, settings: BackendSettings) -> None:
        from vllm.platforms import current_platform

        super().__init__(settings)
        checkpoint = self._checkpoint
        fixed = {
            "model": checkpoint.name,
            "revision": checkpoint.arguments.get("revision"),
            "trust_remote_code": settings.trust_remote_code,
            "dtype": settings.dtype or AUTO_DTYPE,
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
        self.batch_limits = CPU_LIMITS if on_cpu else ACCELERATOR_LIMITS
        self.provenance = replace(
            self.provenance,
            device=current_platform.device_type,
            dtype=settings.dtype or AUTO_DTYPE,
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

    @property
    def context_length(self) -> int:
        return int(self.engine.model_config.max_model_len)

    def prepare(self) -> None:
        chosen = str(self.engine.model_config.dtype).removeprefix("torch.")
        self.provenance = replace(self.provenance, dtype=chosen)

    def close(self) -> None:
        if engine := vars(self).pop("engine", None):
            engine.llm_engine.engine_core.shutdown()

    def _run(self, jobs: Sequence[Job]) -> None:
        # In order of their tokens, prompts that begin alike meet in the prefix cache.
        in_order = sorted(jobs, key=lambda job: job.prompt)
        samplings = [list(self._samplings(job)) for job in in_order]
        pairs = list(zip(in_order, samplings, strict=True))
        generated = iter(self._generate([(job.prompt, s) for job, own in pairs for s in own]))
        for job, own in pairs:
            self._take(job, [next(generated).outputs[0] for _ in own])

    def _samplings(self, job: Job) -> Iterator[dict[str, object]]:
        """Each sample is a request of its own.

        vLLM splits `n` into such requests anyway, but would give them neighbouring seeds in place
        of their trials' own.
        """
        if options := job.request.prompt.options:
            tokens = [token for option in options for token in self.chat.tokens_spelling(option)]
            for start in range(0, max(len(tokens), 1), TOKENS_WEIGHED_AT_ONCE):
                weighed = tokens[start : start + TOKENS_WEIGHED_AT_ONCE] or None
                yield {"temperature": 0, "max_tokens": 1, "logprob_token_ids": weighed}
        else:
            yield {
                "temperature": job.request.prompt.temperature,
                "max_tokens": job.max_tokens,
                # A reply that goes on must not repeat the draws of its beginning.
                "seed": job.request.seed ^ len(job.written),
                "stop_token_ids": sorted(self.chat.stop_tokens),
            }

    def _generate(self, jobs: Sequence[tuple[Tokens, dict[str, object]]]) -> list[Any]:
        from vllm import SamplingParams

        prompts = [{"prompt_token_ids": list(prompt)} for prompt, _ in jobs]
        samplings = [SamplingParams(**NEUTRAL_SAMPLING, **sampling) for _, sampling in jobs]
        try:
            return list(self.engine.generate(prompts, samplings, use_tqdm=False))
        except Exception as error:
            raise _engine_fault("stopped", error) from error

    def _take(self, job: Job, outputs: Sequence[Any]) -> None:
        if broken := {output.finish_reason for output in outputs} - {"stop", "length"}:
            raise WellbeingError(f"vLLM ended a reply with {broken.pop()!r}. Run this again.")
        if not job.request.prompt.options:
            job.written.extend(outputs[0].token_ids)
            return
        chances = {
            token: math.exp(entry.logprob)
            for output in outputs
            for position in output.logprobs or ()
            for token, entry in position.items()
        }
        job.probabilities = tuple(
            math.fsum(chances[token] for token in self.chat.tokens_spelling(option))
            for option in job.request.prompt.options
        )


def _engine_fault(what: str, error: Exception) -> WellbeingError:
    cause = " ".join(str(error).split())[:400].rstrip(".")
    return WellbeingError(
        f"vLLM {what}: {cause}. Its settings are passed with --engine-option, such as "
        "max_model_len=8192 or tensor_parallel_size=2."
    )
