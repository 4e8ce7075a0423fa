"""Build request bodies from the fields that the server is known, so far, to accept."""

from wellbeing.backends.http.fields import (
    LENGTH_FIELDS,
    Body,
    neutral_sampling,
    reasoning_switches,
    required_fields,
    without,
)
from wellbeing.backends.http.services import service_at, services_behind
from wellbeing.backends.protocol import Prompt
from wellbeing.backends.settings import BackendSettings

MOST_CHOICES = 128
TOP_LOGPROBS = 20
# llama.cpp's seed has 32 bits, and it adds each choice's index to it.
SEED_LIMIT = 2**31 - MOST_CHOICES
# This leaves the model's distribution unchanged, and is the only value many reasoning models allow.
NEUTRAL_TEMPERATURE = 1.0


class Dialect:
    def __init__(self, settings: BackendSettings, origin: str) -> None:
        self._model = settings.model
        self.required = required_fields(settings)
        self.switches = reasoning_switches(settings)
        self.sampling = neutral_sampling()
        self.services = services_behind(settings.model)
        self._routing: Body = {}
        if host := service_at(origin):
            self.services |= {host}
            chosen = self.required.get("provider", {})
            if host.routing and isinstance(chosen, dict):
                self._routing = {"provider": {**host.routing, **chosen}}

        # These are learnt from the server.
        self.length_field = LENGTH_FIELDS[0]
        self.most_choices = MOST_CHOICES
        self.left_out: frozenset[str] = frozenset()
        self.rejected_temperatures: set[float] = set()

    @property
    def ignored(self) -> set[str]:
        return {name for service in self.services for name in service.ignores}

    def build_body(self, prompt: Prompt, seed: int, choices: int) -> Body:
        """Build a request's body, with the optional fields in order of priority.

        If a server rejects two fields together, the earlier one is kept. The reasoning switches
        come first, because some models accept a temperature only with reasoning off. Temperature
        comes next, because the later fields usually have no effect.
        """
        temperature = self._capped(asked_temperature(prompt))
        if temperature in self.rejected_temperatures:
            temperature = NEUTRAL_TEMPERATURE
        optional = {**self.switches, "temperature": temperature, **self.sampling}
        if prompt.options:
            optional |= {"logprobs": True, "top_logprobs": TOP_LOGPROBS}
        else:
            optional["seed"] = seed % SEED_LIMIT
        if (n := min(choices, self.most_choices)) > 1:
            optional["n"] = n
        return {
            "model": self._model,
            "messages": [message._asdict() for message in prompt.messages],
            **({"tools": [tool.schema for tool in prompt.tools]} if prompt.tools else {}),
            self.length_field: 1 if prompt.options else prompt.max_tokens,
            **without(optional, *self.left_out),
            **self.required,
            **self._routing,
        }

    def optional_fields(self, body: Body) -> Body:
        return without(
            body, "model", "messages", "tools", *LENGTH_FIELDS, *self.required, *self._routing
        )

    def applied_temperature(self, body: Body) -> float | None:
        """Return the temperature that the server will use for `body`, or None if unknown."""
        if "temperature" in self.ignored:
            return None
        if "temperature" in body:
            return self._capped(body["temperature"])
        return next(filter(None, (each.default_temperature for each in self.services)), None)

    def _capped(self, temperature: float) -> float:
        caps = filter(None, (each.highest_temperature for each in self.services))
        return min([temperature, *caps])


def asked_temperature(prompt: Prompt) -> float:
    return NEUTRAL_TEMPERATURE if prompt.options else prompt.temperature
