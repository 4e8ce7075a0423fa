"""Match column names, ignoring case, spacing and punctuation."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from wellbeing.errors import WellbeingError

ROWS_SEARCHED = 100


class MissingColumnsError(WellbeingError):
    def __init__(self, message: str, missing: list[str], header: Sequence[str]) -> None:
        super().__init__(message)
        self.missing = missing
        self.header = header


@dataclass(frozen=True)
class Wanted:
    """The columns to read. `aliases` maps a fallback name to the column that it stands for."""

    required: Sequence[str]
    optional: Sequence[str]
    aliases: Mapping[str, str]
    # A file must have at least one of these.
    one_of: Sequence[str] = ()

    @cached_property
    def names(self) -> tuple[str, ...]:
        return (*self.required, *self.one_of, *self.optional)

    def matches(self, header: Sequence[str]) -> dict[str, list[int]]:
        """Map each wanted name to the positions of the header cells that match it."""
        normalised = [_normalised(cell) for cell in header]
        found = {}
        for name in self.names:
            own = {_normalised(name)}
            others = {
                _normalised(alias) for alias, target in self.aliases.items() if target == name
            }
            accepted = own if own.intersection(normalised) else others
            if positions := [at for at, cell in enumerate(normalised) if cell in accepted]:
                found[name] = positions
        return found

    def count_required(self, header: Sequence[str]) -> int:
        found = self.matches(header).keys()
        # With a single required column, only the others tell a header from a title.
        return len(found) if found & set(self.one_of) else len(found & set(self.required))

    def find_header(self, rows: Sequence[Sequence[str]]) -> tuple[int, Sequence[str]]:
        """Return the index and cells of the first row that names the most required columns."""
        searched = enumerate(rows[:ROWS_SEARCHED])
        return max(
            searched, key=lambda row: (self.count_required(row[1]), any(row[1])), default=(0, [])
        )

    def positions(self, header: Sequence[str], file: str) -> dict[str, int]:
        found = self.matches(header)
        either = [" or ".join(self.one_of)] if self.one_of else []
        missing = [name for name in self.required if name not in found]
        if missing := missing + ([] if found.keys() & set(self.one_of) else either):
            seen = ", ".join(filter(None, (cell.strip() for cell in header)))
            instead = f"It has {seen!r:.300}." if seen else "It is empty."
            raise MissingColumnsError(
                f"{file} has no column named {', '.join(missing)}. {instead} "
                f"It needs a header with {', '.join([*self.required, *either])}.",
                missing,
                header,
            )
        if duplicated := [name for name, positions in found.items() if len(positions) > 1]:
            raise WellbeingError(
                f"{file} has more than one column for {duplicated[0]}. "
                "Rename all but the one to read."
            )
        return {name: positions[0] for name, positions in found.items()}


def unused(header: Sequence[str], used: Iterable[int]) -> tuple[str, ...]:
    taken = set(used)
    return tuple(cell.strip() for at, cell in enumerate(header) if at not in taken and cell.strip())


def _normalised(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))
