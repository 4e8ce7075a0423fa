"""`python -m wellbeing` is the `wellbeing` command."""

from wellbeing.cli.main import main

main(prog_name="wellbeing")
