"""`wellbeing translate` and `export`."""

COMMANDS = ()
