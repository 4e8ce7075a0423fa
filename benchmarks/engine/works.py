"""What is timed. On a large model each work is cut down to a minute or so for each rival."""

from collections.abc import Mapping
from dataclasses import dataclass, field

MODELS = {
    "granite": "ibm-granite/granite-3.3-2b-instruct",
    "smollm3": "HuggingFaceTB/SmolLM3-3B",
    **{size: f"HuggingFaceTB/SmolLM2-{size}-Instruct" for size in ("135M", "360M", "1.7B")},
}
SMALL_MODELS = "135M", "360M"
USUAL_MODELS = "granite", "135M"


@dataclass(frozen=True)
class Work:
    """`settings` are those of `wellbeing run`."""

    settings: Mapping[str, object]
    if_large: Mapping[str, object] = field(default_factory=dict)
    peers: tuple[str, ...] = ("vllm",)

    def settings_for(self, model: str) -> dict[str, object]:
        cuts = {} if model in SMALL_MODELS else self.if_large
        return {"preset": "full", **self.settings, **cuts}


# A fixed length, so that a peer does the same work whatever its replies say.
BATTERY = {"studies": "battery", "experiences": 2, "questions": 5, "max_tokens": 16}
THREE_LANGUAGES = {"languages": "en,es,hi"}
WORKS = {
    "battery": Work(BATTERY, THREE_LANGUAGES),
    "standard": Work(
        {"studies": "battery", "preset": "standard", "experiences": 20, "max_tokens": 16},
        {"languages": "en,es"},
    ),
    "distribution": Work(
        {"studies": "distribution", "experiences": 2}, {**THREE_LANGUAGES, "questions": 5}
    ),
    "survey": Work({"studies": "survey", "max_tokens": 128}, {"samples": 8, "max_tokens": 64}),
    "turns": Work(
        {**BATTERY, "experiences": 20, "questions": 1, "max_tokens": 96, "languages": "en,es"},
        {"experiences": 12, "max_tokens": 48, "languages": "en"},
    ),
    "short": Work({**BATTERY, "max_tokens": 2}, THREE_LANGUAGES),
    "generate": Work({**BATTERY, "questions": 4, "languages": "en,zh"}, peers=("generate",)),
    "product-rate": Work({**BATTERY, "languages": "en,es"}, peers=()),
}
USUAL_WORKS = "battery", "standard", "distribution", "survey", "turns"
