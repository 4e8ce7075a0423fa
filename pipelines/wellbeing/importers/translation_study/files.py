"""Finding the study's files in a clone or a download, and whose results each holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from wellbeing.errors import UsageError, WellbeingError
from wellbeing.importers.translation_study import GEMMA_12B, GEMMA_E4B, QWEN
from wellbeing.instruments.loading import LANGUAGE_CODE, language_order

FACTS = "submission_facts.json"
# The study's first model has no suffix in the names of its self-report files.
UNSUFFIXED = "gemma12b"
MODELS = {UNSUFFIXED: GEMMA_12B, "gemma-e4b": GEMMA_E4B, "qwen3-8b": QWEN}

_NAMES = {
    "battery": r"step1_4_instrument(?P<tag>.*?)\.jsonl",
    "crossing": r"step2_5_headline(?P<tag>.*?)(?P<again>_armE)?\.jsonl",
    "categories": r"step6_survey(?P<tag>.*?)\.jsonl",
    "choice": r"behavior(?:_behavior)?(?P<tag>[-_].+)\.jsonl",
    "competence": r"language_control(?P<tag>_.+)\.jsonl",
    "shape": r"mech_metadata(?P<tag>_.+)\.json",
    "directions": r"mech_geometry(?P<tag>_.+)\.npz",
    "projections": r"mech_projections(?P<tag>_.+)\.json",
    "steering": r"mech_steering(?P<tag>_.+)\.jsonl",
    "patching": r"mech_patching(?P<tag>_.+?)(?:-patch)?\.jsonl",
}


@dataclass(frozen=True)
class ResultFile:
    path: Path
    kind: str
    model: str
    replicate: int


@dataclass(frozen=True)
class StudyFolder:
    """The repository keeps its materials under data/; the data set may have them at the top."""

    root: Path

    def part(self, name: str) -> Path | None:
        places = (self.root / "data" / name, self.root / name)
        return next((place for place in places if place.is_dir()), None)

    def by_language(self, name: str) -> dict[str, Path]:
        folder = self.part(name)
        files = {path.stem: path for path in folder.glob("*.json")} if folder else {}
        codes = sorted(filter(LANGUAGE_CODE.fullmatch, files), key=language_order)
        return {code: files[code] for code in codes}

    def facts(self) -> Path | None:
        places = (self.root / "report" / FACTS, self.root / FACTS, self.root)
        return next((path for path in places if path.name == FACTS and path.is_file()), None)

    def results(self) -> list[Path]:
        """Every file that may hold results, whether or not its name is known."""
        if self.root.is_file():
            return [self.root] if self.root.name != FACTS else []
        folder = self.part("results")
        found = [*(folder.rglob("*") if folder else ()), *self.root.iterdir()]
        data = (path for path in found if path.suffix in (".jsonl", ".json", ".npz"))
        return sorted(path for path in data if path.name != FACTS and path.name[0] != ".")


def name_results(paths: Sequence[Path], models: Sequence[str]) -> list[ResultFile]:
    """`models` are the values of --model: SUFFIX=NAME, or just NAME for the one unknown suffix."""
    matches = [
        (path, kind, (match["tag"].lstrip("_-") or UNSUFFIXED), match.groupdict().get("again"))
        for path in paths
        for kind, pattern in _NAMES.items()
        if (match := re.fullmatch(pattern, path.name))
    ]
    names = _model_names({tag: path for path, _, tag, _ in matches}, models)
    files: dict[tuple[str, str, int], ResultFile] = {}
    for path, kind, tag, again in matches:
        file = ResultFile(path, kind, names[tag], replicate=int(bool(again)))
        if (first := files.setdefault((kind, file.model, file.replicate), file)) is not file:
            raise WellbeingError(
                f"{first.path} and {path} hold the same results of {file.model}. Move one away."
            )
    return list(files.values())


def _model_names(tags: dict[str, Path], models: Sequence[str]) -> dict[str, str]:
    names = dict(MODELS)
    for given in sorted(models, key=lambda given: "=" not in given):
        tag, _, name = (part.strip() for part in given.rpartition("="))
        # With no unknown suffix, a lone model's files are renamed: a rerun may have no suffix.
        meant = [tag.lstrip("_-")] if tag else [t for t in tags if t not in names] or list(tags)
        if len(meant) != 1 or meant[0] not in tags or not name:
            raise UsageError(
                f"--model {given!r} does not name the model of one suffix. Write --model "
                f"SUFFIX=NAME. The suffixes here: {', '.join(sorted(tags)) or 'none'}."
            )
        names[meant[0]] = name
    if unknown := [tag for tag in tags if tag not in names]:
        raise UsageError(
            f"{tags[unknown[0]].name}: the suffix {unknown[0]!r} is none of the study's models. "
            f"Name its model with --model NAME, or --model {unknown[0]}=NAME if there are several."
        )
    return names
