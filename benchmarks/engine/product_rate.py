"""How near a run comes to the machine's rate for large matrix products."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from unittest.mock import patch

import torch
from transformers import AutoConfig, AutoModelForCausalLM

from benchmarks.engine.ours import time_run
from benchmarks.timing import seconds_of
from wellbeing.backends.local import continuation, prefill
from wellbeing.backends.local.fast_linear import fastest_linear
from wellbeing.backends.local.packed_pass import packed_pass
from wellbeing.runner.plan import Plan

ROWS, WIDTH, WIDER = 1024, 2048, 8192
REPEATS = 15


@torch.inference_mode()
def machine_rate(dtype: str) -> float:
    """Operations a second, by the faster of torch's two routes, at its best."""
    plain = torch.nn.Linear(WIDTH, WIDER, bias=False, dtype=getattr(torch, dtype))
    rows = torch.randn(ROWS, WIDTH, dtype=plain.weight.dtype)
    packed = fastest_linear(plain.weight.dtype)
    layers = [plain, packed(plain)] if packed else [plain]
    least = min(seconds_of(layer, rows) for layer in layers for _ in range(REPEATS))
    return 2 * ROWS * WIDTH * WIDER / least


def run_rate(settings: Mapping[str, object], plan: Plan) -> float:
    """Operations a second in the model's linear layers, with each distinct token counted once."""
    with torch.device("meta"):
        model = AutoModelForCausalLM.from_config(AutoConfig.from_pretrained(settings["model"]))
    weights = sum(m.weight.numel() for m in model.modules() if isinstance(m, torch.nn.Linear))
    head = model.get_output_embeddings().weight.numel()
    with _passes() as passes:
        timing = time_run(settings, plan)
    operations = sum(2 * (tokens * (weights - head) + read * head) for tokens, read in passes)
    return operations / sum(timing.by_language.values())


@contextmanager
def _passes() -> Iterator[list[tuple[int, int]]]:
    """How many tokens each pass takes in, and at how many it gives logits."""
    passes = []

    def counted(model, tokens, positions, attend, read):
        passes.append((len(tokens), len(read)))
        return packed_pass(model, tokens, positions, attend, read)

    with (
        patch.object(prefill, "packed_pass", counted),
        patch.object(continuation, "packed_pass", counted),
    ):
        yield passes
