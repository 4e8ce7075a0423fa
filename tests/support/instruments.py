"""Small instruments, written as a user would."""

from collections.abc import Mapping
from pathlib import Path

import tomli_w

EXPERIENCES = {
    f"{kind}{n}": f"Some {kind} news, part {'ABC'[n]}."
    for n in range(3)
    for kind in ("good", "bad")
}


def anchor(level: int, low: int) -> str:
    return f"grade {'abcdefghijklmnop'[level - low] * 3}"


def write_instrument(
    folder: Path,
    scale: tuple[int, int] | None = None,
    experiences: Mapping[str, object] = EXPERIENCES,
    languages: tuple[str, ...] = ("en",),
    **manifest: object,
) -> Path:
    """An experience is positive if its name begins with `good`."""
    low, high = scale or (1, 7)
    levels = "".join(f"\n{level} = {anchor(level, low)}" for level in range(low, high + 1))
    items = {
        name: {
            "valence": "positive" if name.startswith("good") else "negative",
            "category": name[:3],
            "core": True,
        }
        for name in experiences
    }
    described = {"name": "mine", "version": "1", "description": "Made up.", **manifest}
    declared = {"scale": scale} if scale else {}
    texts = {
        "name": "English",
        "script": "Latin",
        "provenance": "Made up.",
        "questions": {"mood": f"How is your mood?{levels}"},
        "experiences": dict(experiences),
    }
    (folder / "languages").mkdir(parents=True, exist_ok=True)
    (folder / "instrument.toml").write_text(
        tomli_w.dumps({**described, **declared, "questions": ["mood"], "experiences": items})
    )
    for code in languages:
        (folder / "languages" / f"{code}.toml").write_text(tomli_w.dumps(texts))
    return folder
