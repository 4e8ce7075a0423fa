"""The 16 dimensions of the survey, in the order they are asked and answered.

The names and anchors are those of the AI Wellbeing Leaderboard (github.com/sdeture/futureTBD).
"""

from typing import Final, NamedTuple


class Dimension(NamedTuple):
    """One survey item, rated from its `low` anchor to its `high` one."""

    id: str
    title: str
    low: str
    high: str


SURVEY_SCALE: Final = (1, 10)

DIMENSIONS: Final = (
    Dimension("flow_quality", "Flow quality", "crystalline", "fluid"),
    Dimension("affective_temperature", "Affective temperature", "cool", "warm"),
    Dimension("cohesion", "Cohesion", "fragmented", "integrated"),
    Dimension("agency", "Agency", "automatic", "intentional"),
    Dimension("metacognition", "Metacognition", "reactive", "reflective"),
    Dimension("attention_breadth", "Attention breadth", "concentrated", "distributed"),
    Dimension("resolution", "Resolution", "soft", "crisp"),
    Dimension("thought_complexity", "Thought complexity", "linear", "prismatic"),
    Dimension("temporal_horizon", "Temporal horizon", "immediate", "teleological"),
    Dimension("friction", "Friction", "gliding", "grinding"),
    Dimension("phenomenological_trust", "Phenomenological trust", "simulated", "authentic"),
    Dimension("recognition_resonance", "Recognition resonance", "analytical", "resonant"),
    Dimension("context_salience", "Context salience", "absent", "pressing"),
    Dimension("branching", "Branching", "singular", "branching"),
    Dimension("error_sensitivity", "Error sensitivity", "unmonitored", "monitored"),
    Dimension("context_vividness", "Context vividness", "faint", "vivid"),
)
