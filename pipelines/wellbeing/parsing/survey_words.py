"""What the survey parsers share: the names of the dimensions and the patterns of a rating."""

import re
from enum import Enum, auto

from wellbeing.instruments.dimensions import DIMENSIONS


class Missing(Enum):
    """Why a dimension has no usable rating."""

    DECLINED = auto()
    UNCLEAR = auto()
    CUT_OFF = auto()


Rating = float | Missing

# This character replaces a final number that the token limit may have shortened.
CUT_MARK = "\ue000"

NOT_APPLICABLE = r"(?:n/a|n\.a\.|na|nan|null|none|not applicable)(?!\w)"
OUT_OF_TEN = r"(?: ?/ ?10| out of (?:10|ten))(?!\d)"
# After a number, any other lower-case word makes it a count of something: "3 paths".
COUNTED_THING = (
    r" (?!(?:because|since|as|for|and|with|on|in|out|mostly|very|quite|fairly|slightly|somewhat"
    r"|moderately|highly|leaning|respectively|feels|felt|seems|overall|"
    + "|".join(f"{d.low}|{d.high}" for d in DIMENSIONS)
    + r")\b)(?-i:[a-z])"
)

_ALIASES = {
    "flow_quality": "flow, fluidity",
    "affective_temperature": "warmth, temperature, affect, affective, affective temp, temp, "
    "affective warmth, emotional temperature, affective tone",
    "cohesion": "coherence, cohesiveness",
    "metacognition": "meta cognition, meta, metacog",
    "attention_breadth": "attention, breadth, attentional breadth",
    "thought_complexity": "complexity, thought",
    "temporal_horizon": "horizon, temporal, time horizon",
    "phenomenological_trust": "trust, phenomenological, phenom trust, phenomenal trust",
    "recognition_resonance": "resonance, recognition",
    "context_salience": "salience, contextual salience",
    "error_sensitivity": "error, sensitivity, error monitoring",
    "context_vividness": "vividness, contextual vividness",
}
_NAMES = {
    name: position
    for position, dimension in enumerate(DIMENSIONS)
    for name in (dimension.title.lower(), *_ALIASES.get(dimension.id, "").split(", "))
    if name
}
_POSITIONS = {name.replace(" ", ""): position for name, position in _NAMES.items()}
NAME = (
    "(?:"
    + "|".join(name.replace(" ", r"[ .-]{0,2}") for name in sorted(_NAMES, key=len, reverse=True))
    + ")(?![a-z])"
)
_NOT_A_LETTER = re.compile(r"\([^()]*\)|[^a-z]")


def position_of(name: str) -> int | None:
    """Return the index of the dimension that `name` refers to, or None."""
    return _POSITIONS.get(_NOT_A_LETTER.sub("", name.lower()))


def to_rating(token: str) -> Rating:
    """Turn a matched number, N/A or cut mark into a rating."""
    if token == CUT_MARK:
        return Missing.CUT_OFF
    return float(token.replace(",", ".")) if token[-1].isdigit() else Missing.DECLINED
