"""Finding a chat template: a model's own, another model's, or one in a file."""

import json
from pathlib import Path
from typing import Any

from transformers import AutoTokenizer
from transformers.utils.hub import cached_file

from wellbeing import limits
from wellbeing.backends.checkpoint import Checkpoint, find_checkpoint, loading
from wellbeing.backends.settings import BackendSettings
from wellbeing.errors import WellbeingError
from wellbeing.tabular.decoding import read_text

TEMPLATE_SUFFIXES = (".jinja", ".jinja2", ".j2", ".txt")


def load_tokenizer(checkpoint: Checkpoint) -> Any:
    with loading(checkpoint.name):
        # Mistral's own tokenizer, which vLLM installs, has no template to render or record.
        tokenizer: Any = AutoTokenizer.from_pretrained(
            checkpoint.name, mistral_format=False, **checkpoint.arguments
        )
        if not tokenizer.chat_template:
            tokenizer.chat_template = _processors_template(checkpoint)
    return tokenizer


def named_template(name: str) -> str:
    """`name` is a Jinja file, or a model on the hub or in a folder."""
    path = Path(name).expanduser()
    if path.is_file() or path.suffix in TEMPLATE_SUFFIXES:
        template = read_text(path, limits.CONFIG_MB)
    else:
        lender = load_tokenizer(find_checkpoint(BackendSettings(model=name)))
        template = lender.get_chat_template() if lender.chat_template else ""
    if not template.strip():
        raise WellbeingError(f"--chat-template names {name}, which holds no chat template.")
    return template


def _processors_template(checkpoint: Checkpoint) -> str | None:
    """Some models that also take images keep their template where only a processor looks."""
    try:
        revision = checkpoint.arguments.get("revision")
        file = cached_file(checkpoint.name, "chat_template.json", revision=revision)
    except OSError:
        return None
    return file and json.loads(Path(file).read_bytes())["chat_template"]
