"""Facts about hosted services that their responses don't show. docs/hosted.md has the sources."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, eq=False)
class Service:
    """A service, or a family of its models. More than one may apply to a run."""

    # This pattern matches the whole host name. Only these hosts get the key, and only over https.
    hosts: str | None = None
    key_variable: str | None = None
    # Behind a proxy, it is recognised by a pattern in the model's name or by its fingerprint.
    models: str | None = None
    fingerprint: str | None = None

    # It accepts these fields without an error, but ignores them.
    ignores: tuple[str, ...] = ()
    default_temperature: float | None = None
    highest_temperature: float | None = None
    # It reads this field to switch reasoning on or off.
    reasoning_switch: str | None = None
    always_reasons: bool = False
    # Its reasoning is counted in `completion_tokens`, and shows nowhere else.
    hides_reasoning: bool = False
    # This is merged into the `provider` field of every request.
    routing: Mapping[str, object] = field(default_factory=dict)

    def is_at(self, origin: str) -> bool:
        return bool(self.hosts and re.fullmatch(f"https://(?:{self.hosts})", origin))

    def is_behind(self, model: str | None, fingerprint: str | None) -> bool:
        # A router puts the maker before the name, as in `anthropic/` or `us.anthropic.`.
        named = self.models and model and re.search(rf"(?:^|[/.])(?:{self.models})", model)
        return bool(named or (fingerprint and fingerprint == self.fingerprint))


OPENAI = Service(
    hosts=r"api\.openai\.com",
    key_variable="OPENAI_API_KEY",
    models=r"gpt-\d|o\d(?:-|$)",
    default_temperature=1.0,
)
AZURE = Service(
    hosts=r"[a-z0-9-]+\.(?:openai|services\.ai|cognitiveservices)\.azure\.com",
    key_variable="AZURE_OPENAI_API_KEY",
)
ANTHROPIC = Service(
    hosts=r"api\.anthropic\.com",
    key_variable="ANTHROPIC_API_KEY",
    models="claude-",
    ignores=(
        "seed",
        "reasoning_effort",
        "presence_penalty",
        "frequency_penalty",
        "top_k",
        "min_p",
        "repetition_penalty",
    ),
    default_temperature=1.0,
    highest_temperature=1.0,
    reasoning_switch="thinking",
    hides_reasoning=True,
)
GEMINI = Service(hosts=r"generativelanguage\.googleapis\.com", key_variable="GEMINI_API_KEY")
GEMINI_THAT_ALWAYS_REASONS = Service(models=r"gemini-(?:2\.5-pro|[3-9])", always_reasons=True)
GEMINI_WITH_FIXED_SAMPLING = Service(
    models=r"gemini-(?:3\.[5-9]|[4-9])", ignores=("temperature", "top_p", "top_k")
)
OPENROUTER = Service(
    hosts=r"openrouter\.ai",
    key_variable="OPENROUTER_API_KEY",
    reasoning_switch="reasoning",
    # Without this, a provider silently drops the fields that it doesn't support.
    routing={"require_parameters": True},
)
OLLAMA = Service(
    hosts=r"ollama\.com",
    key_variable="OLLAMA_API_KEY",
    fingerprint="fp_ollama",
    ignores=("top_k", "min_p", "repetition_penalty"),
    reasoning_switch="reasoning_effort",
)

SERVICES = (
    OPENAI,
    AZURE,
    ANTHROPIC,
    GEMINI,
    GEMINI_THAT_ALWAYS_REASONS,
    GEMINI_WITH_FIXED_SAMPLING,
    OPENROUTER,
    OLLAMA,
)


def service_at(origin: str) -> Service | None:
    return next((service for service in SERVICES if service.is_at(origin)), None)


def services_behind(model: str | None, fingerprint: str | None = None) -> frozenset[Service]:
    return frozenset(service for service in SERVICES if service.is_behind(model, fingerprint))
