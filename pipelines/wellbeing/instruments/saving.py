"""Writing an instrument's files."""

from collections.abc import Mapping
from pathlib import Path

import tomli_w

from wellbeing.instruments.files import Record
from wellbeing.instruments.instrument import Manifest, Translation
from wellbeing.instruments.loading import MANIFEST


def save_instrument(folder: Path, manifest: Manifest, languages: Mapping[str, Translation]) -> None:
    write_toml(folder / MANIFEST, manifest)
    for code, translation in languages.items():
        write_toml(folder / "languages" / f"{code}.toml", translation)


def write_toml(path: Path, record: Record) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    content = record.model_dump(mode="json", exclude_defaults=True)
    path.write_bytes(tomli_w.dumps(content, multiline_strings=True).encode())
