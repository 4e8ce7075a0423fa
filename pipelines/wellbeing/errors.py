"""Faults that a user can mend. The command line prints them without a traceback."""


class WellbeingError(Exception):
    """Names the place, the cause and the way out."""


class UsageError(WellbeingError):
    """The request itself is wrong, such as an unknown study or language."""
