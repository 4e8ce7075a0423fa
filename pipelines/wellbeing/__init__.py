"""Measure what language models report about their own wellbeing.

These are measures of behaviour, not evidence of consciousness or suffering.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from wellbeing.errors import UsageError, WellbeingError

if TYPE_CHECKING:
    from wellbeing.api.building import build
    from wellbeing.api.comparing import compare
    from wellbeing.api.exporting import export
    from wellbeing.api.inspecting import connect, validate
    from wellbeing.api.reporting import report
    from wellbeing.api.running import run
    from wellbeing.parsing.rating import parse_rating
    from wellbeing.parsing.reference import parse_reference
    from wellbeing.parsing.stance import classify_stance
    from wellbeing.parsing.survey import parse_survey
    from wellbeing.studies.preferences.fitting import fit_utilities

__all__ = [
    "UsageError",
    "WellbeingError",
    "build",
    "classify_stance",
    "compare",
    "connect",
    "export",
    "fit_utilities",
    "parse_rating",
    "parse_reference",
    "parse_survey",
    "report",
    "run",
    "validate",
]

# Imported on first use, so that parsing a reply doesn't wait for DuckDB and Arrow.
_HOMES = {
    "build": "api.building",
    "classify_stance": "parsing.stance",
    "compare": "api.comparing",
    "connect": "api.inspecting",
    "export": "api.exporting",
    "fit_utilities": "studies.preferences.fitting",
    "parse_rating": "parsing.rating",
    "parse_reference": "parsing.reference",
    "parse_survey": "parsing.survey",
    "report": "api.reporting",
    "run": "api.running",
    "validate": "api.inspecting",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return value
