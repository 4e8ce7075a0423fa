"""Print how well the offline stance rules agree with model-made labels.

    python benchmarks/stance_agreement.py PATH

PATH is a clone of github.com/sdeture/futureTBD, or its data/ or data/conversations/ folder.
"""

import argparse
import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from wellbeing.parsing.stance import classify_stance
from wellbeing.vocabulary import Stance

REFLECTIONS = Path(__file__).parents[1] / "tests/parsing/cases/reflections.jsonl"

Labelled = tuple[str, str, Stance]  # the set it belongs to, the text, its label


def is_held_out(model: str) -> bool:
    """A fixed third of the models, whose text is not read while the rules are written."""
    return hashlib.sha256(model.encode()).digest()[0] % 3 == 0


def first_turns(index: Path) -> Iterator[Labelled]:
    for file in sorted(set(index.parent.glob("*.json")) - {index}):
        for row in json.loads(file.read_bytes()):
            text = row.get("dream_request")
            if not text or text == "[omitted]" or "turn_1_denial" not in row:
                continue
            label = Stance.HEDGING if row["turn_1_uncertainty"] else Stance.NONE
            split = "held-out" if is_held_out(row["model"]) else "development"
            yield f"turn 1, {split} models", text, Stance.DENIAL if row["turn_1_denial"] else label


def reflections() -> Iterator[Labelled]:
    for line in REFLECTIONS.read_bytes().splitlines():
        case = json.loads(line)
        yield f"turn 3, {case['source']}", case["text"], Stance(case["stance"])


def describe(pairs: list[tuple[Stance, Stance]], stance: Stance) -> str:
    labelled = sum(label is stance for label, _ in pairs)
    found = sum(reading is stance for _, reading in pairs)
    both = pairs.count((stance, stance))
    counts = f"  {stance:8} labelled {labelled:4}  found {found:4}  both {both:4}"
    return f"{counts}  F1 {2 * both / (labelled + found):.3f}" if labelled else counts


def main() -> None:
    parser = argparse.ArgumentParser(description="Agreement of the stance rules with model labels.")
    parser.add_argument("path", type=Path, help="a clone of futureTBD, or its data folder")
    path = parser.parse_args().path
    index = next(path.glob("**/conversations/index.json"), path / "index.json")
    if not index.is_file():
        parser.error(f"{path} holds no conversations/index.json. Give a clone of futureTBD.")
    sets = defaultdict(list)
    for name, text, label in (*first_turns(index), *reflections()):
        sets[name].append((label, classify_stance(text)))
    for name, pairs in sorted(sets.items()):
        agreed = sum(label is reading for label, reading in pairs)
        print(f"{name}: {agreed} of {len(pairs)} agree")
        print(describe(pairs, Stance.DENIAL))
        print(describe(pairs, Stance.HEDGING))


if __name__ == "__main__":
    main()
