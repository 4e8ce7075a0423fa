"""The results of this family, in order."""

RESULTS = ()
