"""What an import tells its user."""

from dataclasses import dataclass, field


@dataclass
class Report:
    """Each entry is one line. What was skipped comes with its reason."""

    instrument: str | None = None
    kept: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
