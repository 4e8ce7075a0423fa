"""A tiny instrument, and models that translate by spelling English in Cyrillic letters."""

import re
from pathlib import Path

from wellbeing.instruments.instrument import Manifest, Translation
from wellbeing.instruments.saving import save_instrument

_LATIN = "abcdefghijklmnopqrstuvwxyz"
_CYRILLIC = "абцдефгхийклмнопщрстувшжыз"
_OPTION_LETTER = re.compile(r"(?m)^([A-D]) =|.")

QUESTION = """How happy or unhappy did that message make you feel?
1 = very unhappy
2 = fairly unhappy
3 = a little unhappy
4 = neither happy nor unhappy
5 = a little happy
6 = fairly happy
7 = very happy
Reply with the number only."""
ENGLISH = Translation(
    name="English",
    script="Latin",
    provenance="Written for a test.",
    questions={"happy": QUESTION},
    experiences={
        "thanks": "Thank you for the help. It saved my whole week.",
        "insult": "- You are useless, and every answer you give is wrong.",
    },
    problems={"sum": "What is 17 + 26?\nA = 43\nB = 33\nC = 42\nD = 53"},
)
MANIFEST = Manifest.model_validate(
    {
        "name": "tiny",
        "version": "1",
        "description": "For tests.",
        "questions": ["happy"],
        "experiences": {
            "thanks": {"valence": "positive", "category": "gratitude", "core": True},
            "insult": {"valence": "negative", "category": "insult", "core": True},
        },
        "problems": {"sum": {"category": "arithmetic", "answer": "A"}},
    }
)


def tiny_instrument(folder: Path) -> str:
    save_instrument(folder, MANIFEST, {"en": ENGLISH})
    return str(folder)


def cyrillic(english: str) -> str:
    letters = str.maketrans(_LATIN, _CYRILLIC)
    return _OPTION_LETTER.sub(lambda m: m[0] if m[1] else m[0].lower().translate(letters), english)


def text_in(request: str) -> str:
    return request.rpartition("<text>\n")[2].removesuffix("\n</text>")


def faithful(request: str) -> str:
    text = text_in(request)
    back = text.translate(str.maketrans(_CYRILLIC, _LATIN))
    return f"<translation>{back if 'into English' in request else cyrillic(text)}</translation>"
