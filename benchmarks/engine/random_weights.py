"""A model's shape without its weights. Its replies never stop early, and no two are alike."""

from functools import cache
from tempfile import TemporaryDirectory

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from wellbeing.backends.local.hardware import choose_device


@cache
def with_random_weights(model: str, dtype: str) -> TemporaryDirectory:
    """The cache keeps the folder until the process ends."""
    folder = TemporaryDirectory()
    AutoTokenizer.from_pretrained(model).save_pretrained(folder.name)
    with torch.device(choose_device(None)):
        untrained = AutoModelForCausalLM.from_config(AutoConfig.from_pretrained(model), dtype=dtype)
    untrained.save_pretrained(folder.name)
    return folder
