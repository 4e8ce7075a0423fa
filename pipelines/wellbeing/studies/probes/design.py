"""The options that only the probes take."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from wellbeing.runner.design import Design, as_names

MAX_DOSE = 100
Dose = Annotated[float, Field(gt=0, le=MAX_DOSE)]
Doses = Annotated[tuple[Dose, ...], BeforeValidator(as_names), Field(min_length=1, max_length=100)]


class ProbeDesign(Design):
    # Depth runs from the first layer to the last. A dose is a share of the activation's norm.
    steering_depth: float = Field(default=0.5, ge=0, le=1)
    doses: Doses = (0.05, 0.1, 0.2, 0.4, 0.8)
    replace_probes: bool = False
