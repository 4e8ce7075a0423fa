"""The most input that is taken, each far above what real use brings. See docs/limits.md."""

from pathlib import Path

from wellbeing.errors import WellbeingError

REPLY_CHARACTERS = 5_000_000
TABLE_ROWS = 50_000_000
ITEMS = 200_000
COMPARED_ITEMS = 2_000
NESTING_LEVELS = 100

CONFIG_MB = 1
INSTRUMENT_FILE_MB = 20
LEADERBOARD_FILE_MB = 200
IMPORTED_FILE_MB = 2_000
PACKAGE_FILE_MB = 4_000

REPLY_TOO_LONG = f"is over the limit of {REPLY_CHARACTERS:,} characters for a reply"
NESTED_TOO_DEEPLY = f"is nested past the limit of {NESTING_LEVELS} levels"


def nested_too_deeply(path: Path) -> WellbeingError:
    return WellbeingError(f"{path} {NESTED_TOO_DEEPLY}.")


def check_size(name: object, size: int, megabytes: int) -> None:
    if size > megabytes * 10**6:
        raise WellbeingError(f"{name} is over the limit of {megabytes:,} MB.")


def read_bytes(path: Path, megabytes: int) -> bytes:
    """A pipe or device has no size to check first, so reading stops at the limit too."""
    check_size(path, path.stat().st_size, megabytes)
    with path.open("rb") as file:
        content = file.read(None if path.is_file() else megabytes * 10**6 + 1)
    check_size(path, len(content), megabytes)
    return content
