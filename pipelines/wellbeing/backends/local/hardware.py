"""Choosing the device, the number format and the memory budget."""

from functools import cache

import psutil
import torch

from wellbeing.errors import UsageError

BFLOAT16_INSTRUCTIONS = ("avx512_bf16", "amx_bf16", "bf16")
MAX_CPU_CACHE_BYTES = 6 * 2**30
SECONDS_PER_BATCH = 30
# What one core of a current server sustains. Timing the model instead would make batches, and so
# rounding and replies, differ from run to run.
FLOPS_PER_THREAD = {"bfloat16": 400e9, "other": 100e9}


def choose_device(requested: str | None) -> torch.device:
    if requested is None:
        return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    try:
        return torch.empty(0, device=requested).device
    except (RuntimeError, AssertionError) as error:
        cause = str(error).partition("\n")[0]
        raise UsageError(f"The device {requested!r} can't be used: {cause}") from error


def choose_dtype(device: torch.device) -> str:
    """bfloat16 where the processor computes in it; emulated, it is far slower than float32."""
    if device.type == "cpu":
        native = any(map(torch.cpu.get_capabilities().get, BFLOAT16_INSTRUCTIONS))
    else:
        native = device.type != "cuda" or torch.cuda.is_bf16_supported(including_emulation=False)
    return "bfloat16" if native else "float32"


@cache
def has_slow_fused_attention(device_type: str, dtype: torch.dtype) -> bool:
    """With AVX-512 BF16 but no AMX, plain products and a softmax take a third of its time."""
    has = torch.cpu.get_capabilities().get
    only_vectors = bool(has("avx512_bf16")) and not has("amx_bf16")
    return device_type == "cpu" and dtype == torch.bfloat16 and only_vectors


def tokens_per_batch(parameters: int, dtype: str) -> float:
    """How many tokens a CPU reads in the time that one batch should take."""
    flops = torch.get_num_threads() * FLOPS_PER_THREAD.get(dtype, FLOPS_PER_THREAD["other"])
    return SECONDS_PER_BATCH * flops / (2 * parameters)


def cache_budget(device: torch.device) -> int:
    """Bytes that keys and values may take, once the weights are loaded."""
    if device.type == "cuda":
        return torch.cuda.mem_get_info(device)[0] // 2
    return min(psutil.virtual_memory().total // 4, MAX_CPU_CACHE_BYTES)
