"""The vLLM backend against a plain `LLM.generate` with n=20, on one engine and the same prompts.

.ci/with-vllm-cpu -m benchmarks.vllm_speed [--experiences 2] [--rounds 3]
"""

import argparse
import statistics
import time
from contextlib import closing

from tests.support.models import SMOL
from wellbeing.api.run_settings import run_settings
from wellbeing.api.running import plan_run
from wellbeing.backends.settings import BackendSettings
from wellbeing.backends.vllm_backend import VllmBackend
from wellbeing.runner.batching import batches
from wellbeing.runner.turns import converse
from wellbeing.workspace import locate_workspace

SAMPLES = 20


def main() -> None:
    from vllm import SamplingParams

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=SMOL)
    parser.add_argument("--dtype", default="float32")
    parser.add_argument("--languages", default="en")
    parser.add_argument("--experiences", type=int, default=2)
    parser.add_argument("--questions", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=3)
    options = vars(parser.parse_args())
    rounds = options.pop("rounds")
    engine = {"backend": "vllm", "engine_options": {"enforce_eager": True, "max_model_len": 2048}}
    design = {"studies": "battery", "samples": SAMPLES, "max_tokens": 16}
    settings = run_settings({**options, **engine, **design})
    plan = plan_run(settings, locate_workspace("."))
    prompts = [cell.prompts[0] for cells in plan.cells.values() for cell in cells]

    def ours() -> int:
        return sum(
            exchange.replies[0].completion_tokens
            for batch in batches(plan, {}, backend.batch_limits)
            for ended in converse(plan, backend.answer, batch)
            for exchange in ended
        )

    def plain() -> int:
        inputs = [{"prompt_token_ids": list(backend.chat.encode(p.messages))} for p in prompts]
        sampling = SamplingParams(n=SAMPLES, max_tokens=prompts[0].max_tokens)
        outputs = backend.engine.generate(inputs, sampling, use_tqdm=False)
        return sum(len(sample.token_ids) for output in outputs for sample in output.outputs)

    seconds: dict[str, list[float]] = {"ours": [], "plain": []}
    with closing(VllmBackend(settings.part(BackendSettings))) as backend:
        backend.engine.generate("Warm up.", use_tqdm=False)
        for turn in range(rounds):
            for way in (plain, ours) if turn % 2 else (ours, plain):
                backend.engine.reset_prefix_cache()
                start = time.perf_counter()
                tokens = way()
                seconds[way.__name__].append(time.perf_counter() - start)
                print(f"{way.__name__}: {seconds[way.__name__][-1]:.1f} s, {tokens:,} tokens")
    medians = {name: statistics.median(times) for name, times in seconds.items()}
    print(
        f"{len(prompts)} prompts. Plain takes {medians['plain'] / medians['ours']:.2f} of our time."
    )


if __name__ == "__main__":
    main()
