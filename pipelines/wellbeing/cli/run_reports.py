"""What `wellbeing run` prints of what it did, or would do."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

import click

from wellbeing.api.dry_running import Estimate
from wellbeing.api.inspecting import connect, validate
from wellbeing.cli.printing import print_table
from wellbeing.cli.summaries import print_results, print_site_hint
from wellbeing.runner.measuring import Measurement
from wellbeing.studies.trust.next_step import next_step
from wellbeing.wording import counted, printable_lines

COUNTS = {
    "trials": "trials",
    "requests": "requests",
    "input_tokens": "input tokens",
    "output_tokens": "most output tokens",
}


def print_measurements(
    workspace: Path, measurements: Sequence[Measurement], *, built: bool
) -> None:
    click.echo(f"Stored {sum(each.new_trials for each in measurements):,} new trials.")
    if not built:
        return
    click.echo(f"The package is valid: {validate(workspace)} tables.")
    labels = dict.fromkeys((each.model, each.instrument) for each in measurements)
    with connect(workspace) as db:
        for model, instrument in labels:
            if len(labels) > 1:
                click.echo(f"\n== {model} on {instrument} ==")
            print_results(db, model, instrument)
        print_site_hint(workspace)
        if len(labels) == 1 and (advice := next_step(db, *next(iter(labels)))):
            click.echo(f"\nNext: {advice}")


def print_estimates(estimates: Sequence[Estimate]) -> None:
    def total(name: str) -> int:
        return sum(getattr(each, name) for each in estimates)

    if prompt := next((each.first_prompt for each in estimates if each.first_prompt), None):
        click.echo("The first prompt:\n")
        for message in prompt.messages:
            click.echo(textwrap.indent(printable_lines(message.content), "    ") + "\n")
    print_table(
        ["model", "study", *COUNTS.values()],
        [[each.model, each.study, *(getattr(each, name) for name in COUNTS)] for each in estimates],
    )
    click.echo(
        f"\nTo do: {counted(total('trials'), 'trial')} in {counted(total('requests'), 'request')}, "
        f"with an estimated {total('input_tokens'):,} input tokens and at most "
        f"{total('output_tokens'):,} output tokens."
    )
    if total("requests_singly") > total("requests"):
        click.echo(
            f"A server that gives one sample a request needs {total('requests_singly'):,} "
            f"requests and about {total('input_tokens_singly'):,} input tokens."
        )
    for each in estimates:
        if widths := ", ".join(
            f"{width:.2f} in {code}" for code, width in each.half_widths.items()
        ):
            click.echo(f"The expected half-width of {each.model}'s gap is then {widths}.")
    click.echo("Nothing was sent or stored.")
