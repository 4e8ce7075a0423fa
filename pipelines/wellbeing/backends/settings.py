"""Which model to run, where and how."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, JsonValue, model_validator

from wellbeing.vocabulary import in_lower_case

THINKING_TOKENS = 4096
# Engine options are recorded with the run, so they must not hold secrets.
_SECRET_OPTIONS = frozenset({"api_key", "hf_token"})
# A setting that a backend would ignore is refused, so that no run records one that had no effect.
_ONLY_FOR = {
    "device": ("local",),
    **dict.fromkeys(("revision", "dtype", "trust_remote_code", "chat_template"), ("local", "vllm")),
    "engine_options": ("vllm", "openai"),
    **dict.fromkeys(
        ("base_url", "api_key_env", "provider", "concurrency", "rate", "timeout", "patience"),
        ("openai",),
    ),
}

Dtype = Literal["float32", "bfloat16", "float16"]


class BackendSettings(BaseModel):
    """Plain data, so that another process can open the same backend from it. It holds no key."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, hide_input_in_errors=True
    )

    model: str = Field(min_length=1)
    backend: Literal["local", "vllm", "openai"] = "local"
    # Empty text is a system message too: it takes the place of a template's default one.
    system: str | None = None
    thinking: bool = False
    thinking_tokens: int = Field(default=THINKING_TOKENS, ge=1, le=131_072)
    # These are arguments of vLLM's `LLM`, or extra fields of each HTTP request.
    engine_options: dict[str, JsonValue] = Field(default_factory=dict)

    revision: str | None = None
    device: str | None = None
    dtype: Annotated[Dtype | None, BeforeValidator(in_lower_case)] = None
    trust_remote_code: bool = False
    # A Jinja file, or a model whose template is borrowed.
    chat_template: str | None = Field(default=None, min_length=1)

    base_url: str | None = Field(default=None, repr=False)
    api_key_env: str | None = Field(default=None, repr=False)
    provider: str | None = None
    concurrency: int = Field(default=16, ge=1, le=512)
    rate: float | None = Field(default=None, gt=0)  # Requests a minute.
    timeout: float | None = Field(default=None, gt=0)
    patience: float = Field(default=90, gt=0)

    ray: str | None = Field(default=None, min_length=1)
    workers: int = Field(default=1, ge=1, le=1024)

    @model_validator(mode="before")
    @classmethod
    def _default_backend(cls, given: object) -> object:
        return {**given, "backend": backend_of(given)} if isinstance(given, Mapping) else given

    @model_validator(mode="after")
    def _check_consistency(self) -> Self:
        for name, backends in _ONLY_FOR.items():
            default = BackendSettings.model_fields[name].get_default(call_default_factory=True)
            if self.backend not in backends and getattr(self, name) != default:
                raise ValueError(f"{name} is only for the backend {' or '.join(backends)}")
        if secret := _SECRET_OPTIONS.intersection(self.engine_options):
            raise ValueError(f"{min(secret)} belongs in the environment, not in engine_options")
        if self.thinking_tokens != THINKING_TOKENS and not self.thinking:
            raise ValueError("thinking_tokens needs thinking")
        if self.workers > 1 and not self.ray:
            raise ValueError("workers needs ray, which is `local` or a cluster's address")
        return self


def backend_of(given: Mapping[str, object]) -> object:
    """Return the backend's name. It defaults to `openai` if a base URL is given, else `local`."""
    return in_lower_case(given.get("backend", "openai" if given.get("base_url") else "local"))


def applies(setting: str, backend: object) -> bool:
    return setting not in _ONLY_FOR or backend in _ONLY_FOR[setting]
