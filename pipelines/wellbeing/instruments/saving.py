"""Writing an instrument's files."""

from collections.abc import Mapping
from pathlib import Path

import tomli_w

from wellbeing.instruments.files import Record
from wellbeing.instruments.instrument import Manifest, Translation
from wellbeing.instruments.loading import MANIFEST
from wellbeing.vocabulary import as_language_code


def save_instrument(folder: Path, manifest: Manifest, languages: Mapping[str, Translation]) -> None:
    write_toml(folder / MANIFEST, manifest)
    for code, translation in languages.items():
        save_language(folder, code, translation)


def save_language(folder: Path, code: str, translation: Translation) -> None:
    """Over the language's file if there is one, however its name is spelt: pt_BR.toml is pt-br."""
    shelf, name = folder / "languages", f"{code}.toml"
    present = (path for path in shelf.glob("*") if as_language_code(path.name) == name)
    write_toml(next(present, shelf / name), translation)


def write_toml(path: Path, record: Record) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    content = record.model_dump(mode="json", exclude_defaults=True)
    path.write_bytes(tomli_w.dumps(content, multiline_strings=True).encode())
