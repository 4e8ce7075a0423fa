"""The tables of this family."""

TABLES = ()
