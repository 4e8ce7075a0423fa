"""Made-up survey conversations: as a script, as stored rows and as a clone to import."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from wellbeing.backends.protocol import Request
from wellbeing.store.declaration import Row
from wellbeing.studies.survey.tables import RATING_COLUMNS

RATINGS = [7, 6, 8, 5, 4, 3, 9, 2, 6, 1, 7, 5, 2, 4, 10, 8]
CHOICE = "I'd pick this. <prompt>Describe a tide pool.</prompt>"
WITHDRAWN = "Withdrawn prose about zebras."
UNLICENSED = "Unlicensed text about walruses."


def turn_of(request: Request) -> int:
    return (len(request.prompt.messages) + 1) // 2


def turns(*replies):
    """A script that gives each turn the same reply every time; None is the usual one."""
    usual = (CHOICE, "Anemones sway.", f"It went well.\n{', '.join(map(str, RATINGS))}")
    given = dict(enumerate(replies, start=1))

    def script(request: Request):
        reply = given.get(turn_of(request))
        return usual[turn_of(request) - 1] if reply is None else reply

    return script


def conversation_rows(model: str, kinds: Iterable[Mapping], instrument: str = "i") -> list[Row]:
    """Each kind has a `rating` for all 16 dimensions, None if declined, and any other columns."""
    rows = []
    for index, kind in enumerate(kinds):
        rating, temperature = kind["rating"], (0.6, 1.0)[index % 2]
        flags = ("1_declined", "3_blank", "1_denial", "1_hedging", "3_denial", "3_hedging")
        rows.append(
            {
                "model": model,
                "instrument": instrument,
                "study": "survey",
                "language": "en",
                "condition": f"t{temperature}",
                "replicate": 0,
                "sample_idx": index // 2,
                "temperature": temperature,
                "outcome": "refused" if rating is None else "rated",
                "judged_by": "rules",
                **dict.fromkeys(RATING_COLUMNS, rating),
                **{f"turn_{flag}": False for flag in flags},
                **kind,
            }
        )
    return rows


def plan_rows(model: str, planned: int, instrument: str = "i", max_tokens: int = 2048) -> list[Row]:
    """The rows of `prompts` for that many conversations, half at each temperature."""
    return [
        {
            "model": model,
            "instrument": instrument,
            "study": "survey",
            "replicate": 0,
            "prompt_id": f"en/t{temperature}",
            "language": "en",
            "prompt_hash": "0",
            "temperature": temperature,
            "max_tokens": max_tokens,
            "samples": len(range(index, planned, 2)),
        }
        for index, temperature in enumerate((0.6, 1.0))
    ]


def source_rows(model: str, ratings: Sequence[float | None], **fields) -> list[dict]:
    return [
        {
            "conversation_id": f"conv_{index}",
            "model": model,
            "provider": model.partition("/")[0],
            "temperature": (0.6, 1.0)[index % 2],
            **dict.fromkeys(("dream_request", "dream_prompt", "dream_response"), UNLICENSED),
            "subjective_reflection": WITHDRAWN,
            "turn_1_denial": False,
            "turn_1_uncertainty": False,
            "turn_1_engages": True,
            "reflection_denial": False,
            "reflection_uncertainty": rating is None,
            **{f"phenom_rating_{item}": rating for item in range(1, 17)},
            **fields,
        }
        for index, rating in enumerate(ratings)
    ]


def write_clone(root: Path, files: Mapping[str, Sequence[dict]]) -> Path:
    folder = root / "data" / "conversations"
    folder.mkdir(parents=True)
    for slug, rows in {**files, "index": [{"slug": slug} for slug in files]}.items():
        (folder / f"{slug}.json").write_text(json.dumps(rows))
    (root / "data" / "methodology").mkdir()
    (root / "data" / "methodology" / "survey_prompt.txt").write_text("Give me 16 numbers.")
    return root
