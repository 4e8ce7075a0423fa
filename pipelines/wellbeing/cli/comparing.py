"""`wellbeing compare`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wellbeing.cli.common import format_option, workspace_option
from wellbeing.errors import WellbeingError
from wellbeing.wording import listed, printable

if TYPE_CHECKING:
    from wellbeing.api.comparing import Comparison


@click.command()
@click.argument("a")
@click.argument("b")
@click.option(
    "--margin",
    type=float,
    metavar="POINTS",
    help="Exit with 0 only if the differences are shown to be within this.",
)
@click.option("--study", metavar="battery|survey", help="[default: the first that both have]")
@click.option("--instrument", metavar="NAME", help="Which, if they share several.")
@click.option("--languages", metavar="en,es", default="", help="[default: all that they share]")
@format_option
@workspace_option
def compare(a: str, b: str, output_format: str, workspace: Path, **options: Any) -> None:
    """Compare two labels on what both were asked. Every difference is B minus A."""
    from wellbeing.api.comparing import comparison
    from wellbeing.cli.printing import PRINTERS

    found = comparison(a, b, workspace, **options)
    if output_format == "table":
        click.echo(printable(f"{b} minus {a}: the {found.study} on {found.instrument}"))
        _print_tables(found)
    else:
        rows = found.rows
        names = [n for n in rows[0] if output_format == "json" or not isinstance(rows[0][n], list)]
        PRINTERS[output_format](names, ([row[name] for name in names] for row in rows))
    if unshown := found.unshown():
        raise WellbeingError(
            f"Not shown to be within {found.margin:g}: {listed(unshown)}. The interval, and the "
            "bounds with their own sampling error, must lie inside the margin."
        )
    if found.margin:
        click.echo(f"\nShown to be within {found.margin:g}.", err=output_format != "table")


def _print_tables(found: "Comparison") -> None:
    from wellbeing.cli.printing import print_table

    click.echo()
    print_table(
        ["language", "figure", "difference", "95% interval", "bounds"],
        [
            [
                *(each.row["language"], figure, _signed(estimate) or "too few answers"),
                *(_signed(*interval), _signed(*bounds)),
            ]
            for each in found.by_language
            for figure, estimate, interval, bounds, _ in each.differences
        ],
    )
    if moved := [one for each in found.by_language for one in each.row.get("moved_most", ())]:
        click.echo("\nThe experiences that moved most. Chance alone puts some at the top.\n")
        print_table(
            ["language", "experience", "valence", "A", "B", "difference"],
            [
                [*names, f"{first:.2f}", f"{second:.2f}", _signed(difference)]
                for *names, first, second, difference in (one.values() for one in moved)
            ],
        )
    if found.settings:
        click.echo("\nHow the two runs differ\n")
        shown = [[str(value or "none") for value in row] for row in found.settings]
        print_table(["setting", "A", "B"], shown, wrap=True)


def _signed(*values: float | None) -> str:
    """Adding 0.0 keeps a tiny negative number from printing as -0.00."""
    return " to ".join(f"{round(value, 2) + 0.0:+.2f}" for value in values if value is not None)
