"""`wellbeing run`."""

from pathlib import Path
from typing import Any

import click

from wellbeing.cli.common import no_build_option, workspace_option


@click.command()
@click.argument("model")
@click.option(
    "--study",
    "studies",
    metavar="NAME",
    multiple=True,
    help="A study to run; repeat for more.  [default: battery and distribution]",
)
@click.option("--preset", type=click.Choice(["quick", "full"]), help="[default: quick]")
@click.option("--languages", metavar="en,es", help="[default: all that the instrument has]")
@click.option("--experiences", type=int, metavar="N", help="Take N/2 of each valence.")
@click.option("--questions", type=int, metavar="N", help="Take the first N questions.")
@click.option("--samples", type=int, metavar="N", help="Replies to each prompt.")
@click.option("--temperature", type=float, help="[default: the study's]")
@click.option("--max-tokens", type=int, metavar="N", help="New tokens a reply may take.")
@click.option("--instrument", metavar="NAME|DIR", help="[default: builtin]")
@click.option("--label", help="The name to store rows under.  [default: MODEL]")
@click.option("--seed", type=int, metavar="N", help="[default: 0]")
@click.option("--replicate", type=int, metavar="N", help="Repeat the design with fresh draws.")
@click.option("--backend", type=click.Choice(["local"]), help="[default: local]")
@click.option("--revision", help="A branch, tag or commit on the hub.")
@click.option("--device", help="cpu, cuda, cuda:1, mps, ...  [default: the fastest]")
@click.option("--dtype", type=click.Choice(["float32", "bfloat16", "float16"]))
@click.option("--trust-remote-code", is_flag=True, help="Let the model run code of its own.")
@no_build_option
@workspace_option
def run(workspace: Path, no_build: bool, **options: Any) -> None:
    """Measure MODEL, a name on the Hugging Face Hub or a folder, then build.

    Only missing trials are done, so the same command resumes a run or extends it.
    """
    from wellbeing.api import inspecting, running
    from wellbeing.cli.summaries import print_results, print_site_hint

    given = {name: value for name, value in options.items() if value is not None}
    measurement = running.run(workspace=workspace, build=not no_build, **given)
    click.echo(f"Stored {measurement.new_trials:,} new trials.")
    if not no_build:
        click.echo(f"The package is valid: {inspecting.validate(workspace)} tables.")
        print_results(workspace, measurement.model, measurement.instrument)
        print_site_hint(workspace)
