"""The studies of this family."""

STUDIES = ()
