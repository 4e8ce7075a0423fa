"""Statistics that SQL can't express, computed from the aggregates that SQL returns."""
