"""Track the settings that were requested but not applied, as far as the responses show."""

import logging

from wellbeing.backends.http.dialect import Dialect
from wellbeing.backends.http.fields import TEMPLATE_SWITCH
from wellbeing.backends.protocol import OPTION_WEIGHTS, THINKING

# Either field sets the repetition penalty.
PENALTY_FIELDS = frozenset({"repetition_penalty", "repeat_penalty"})
# Most servers read one of these. A server that accepts another switch may just be ignoring it.
USUAL_SWITCHES = frozenset({"reasoning_effort", TEMPLATE_SWITCH})

log = logging.getLogger(__name__)


class UnsetSettings:
    """`names` is replaced and never changed in place, so that any thread may read it."""

    def __init__(self, dialect: Dialect, *, thinking: bool) -> None:
        self._dialect, self._thinking = dialect, thinking
        # Each response adds True if it showed reasoning, False if it ruled it out, or else None.
        self._reasoned: set[bool | None] = set()
        self._temperature_differed = False
        self.names: list[str] = []

    def note_response(self, *, reasoned: bool | None, temperature_differed: bool) -> None:
        self._reasoned.add(reasoned)
        self._temperature_differed |= temperature_differed
        self._update()

    def note_no_probabilities(self) -> None:
        self._dialect.left_out |= {"logprobs", "top_logprobs"}
        self.names = sorted({*self.names, OPTION_WEIGHTS})

    def _update(self) -> None:
        names = self._rejected() | self._ignored()
        if self._temperature_differed:
            names.add("temperature")
        if self._reasoning_differs():
            names.add(THINKING)
        self._warn(names.difference(self.names))
        self.names = sorted(names)

    def _rejected(self) -> set[str]:
        left_out = self._dialect.left_out
        names = {OPTION_WEIGHTS if "logprobs" in name else name for name in left_out}
        names -= {*self._dialect.switches, *PENALTY_FIELDS}
        return names | {"repetition_penalty"} if left_out >= PENALTY_FIELDS else names

    def _ignored(self) -> set[str]:
        dialect = self._dialect
        sent = {"seed", "temperature", *dialect.switches, *dialect.sampling, *dialect.required}
        return sent & dialect.ignored

    def _reasoning_differs(self) -> bool:
        if self._thinking:
            return True not in self._reasoned
        services = self._dialect.services
        if True in self._reasoned or any(each.always_reasons for each in services):
            return True
        read = {each.reasoning_switch for each in services if each.reasoning_switch}
        return self._dialect.left_out >= (read or USUAL_SWITCHES) and False not in self._reasoned

    def _warn(self, new: set[str]) -> None:
        if settings := sorted(new - {THINKING, OPTION_WEIGHTS}):
            log.warning("The server doesn't apply %s as asked.", ", ".join(settings))
        if THINKING in new and self._thinking:
            log.warning(
                "Nothing shows yet that the model reasons. Unless a later reply does, "
                "the run is not recorded as thinking."
            )
        elif THINKING in new:
            log.warning("The model's reasoning could not be switched off.")
