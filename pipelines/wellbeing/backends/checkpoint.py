"""A model's files, on the hub or in a folder, pinned to one revision."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from transformers import AutoConfig
from transformers.utils.hub import cached_file

from wellbeing.backends.settings import BackendSettings
from wellbeing.errors import WellbeingError

MODEL_FILE_SUFFIXES = frozenset({".json", ".jinja", ".safetensors", ".bin", ".model"})
BLOCKS_PER_FILE = 256
BLOCK_BYTES = 16_384


@dataclass(frozen=True)
class Checkpoint:
    name: str
    revision: str
    # These arguments of `from_pretrained` pin the revision, so that all files come from one commit.
    arguments: dict[str, Any]
    config: Any

    @property
    def context_length(self) -> int | None:
        return getattr(self.config.get_text_config(), "max_position_embeddings", None)

    @property
    def rough_parameters(self) -> int:
        """An estimate of the parameters used per token: 12 × layers × hidden size²."""
        text = self.config.get_text_config()
        return int(
            12 * getattr(text, "num_hidden_layers", 1) * getattr(text, "hidden_size", 1) ** 2
        )


def find_checkpoint(settings: BackendSettings) -> Checkpoint:
    folder = Path(settings.model).expanduser()
    arguments: dict[str, Any] = {"trust_remote_code": settings.trust_remote_code}
    with loading(settings.model):
        if folder.is_dir():
            name, revision = str(folder.resolve()), _fingerprint(folder)
        else:
            name = settings.model
            # The hub's cache keeps each file in a folder named after its commit.
            config_file = cached_file(name, "config.json", revision=settings.revision)
            revision = arguments["revision"] = Path(str(config_file)).parent.name
        return Checkpoint(name, revision, arguments, AutoConfig.from_pretrained(name, **arguments))


@contextmanager
def loading(model: str) -> Iterator[None]:
    """Turn the many kinds of error that transformers raises on loading into one clear message."""
    try:
        yield
    except Exception as error:
        if "trust_remote_code" in str(error):
            raise WellbeingError(
                f"{model} needs to run code of its own. If you trust it, pass --trust-remote-code."
            ) from error
        cause = str(error).strip().partition("\n")[0]
        raise WellbeingError(
            f"Can't load the model {model}: {cause} "
            "Give a chat model's name on the Hugging Face Hub, or its folder."
        ) from error


def _fingerprint(folder: Path) -> str:
    """Hash blocks spread through each file, to identify a checkpoint without reading it all."""
    digest = hashlib.sha256()
    for path in sorted(path for path in folder.iterdir() if path.suffix in MODEL_FILE_SUFFIXES):
        size = path.stat().st_size
        digest.update(os.fsencode(f"{path.name} {size}"))
        with path.open("rb") as file:
            for offset in range(0, size, max(BLOCK_BYTES, size // BLOCKS_PER_FILE)):
                file.seek(offset)
                digest.update(file.read(BLOCK_BYTES))
    return f"files:{digest.hexdigest()[:32]}"
