"""The studies of this family."""

STUDIES = ()
REREADINGS = ()
