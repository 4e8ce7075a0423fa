"""An optional backend interface: read and edit the residual stream at a prompt's last token."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from wellbeing.backends.protocol import Message

Array = NDArray[np.floating]


class Intervention(NamedTuple):
    """Adds `vector` to one block's output at one prompt's last token, or replaces that output."""

    prompt: int
    layer: int
    vector: Array
    replaces: bool = False


class Inspection(Protocol):
    """The forward pass over a few prompts, ready for any number of interventions."""

    # Every decoder block's output at the last token, as [prompts, layers, hidden].
    states: Array
    # The log of each option's probability as the first token, as [prompts, options].
    log_chances: Array

    def intervene(self, interventions: Sequence[Intervention]) -> Array:
        """Return `log_chances` under each intervention alone, as [interventions, options]."""


@runtime_checkable
class Inspectable(Protocol):
    def inspect(
        self, conversations: Sequence[Sequence[Message]], options: Sequence[str]
    ) -> Inspection:
        """Run the conversations. Put those with a common prefix next to each other."""
