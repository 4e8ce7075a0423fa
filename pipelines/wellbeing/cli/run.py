"""`wellbeing run`."""

from pathlib import Path
from typing import Any

import click

from wellbeing.cli.common import (
    backend_options,
    given,
    instrument_option,
    no_build_option,
    workspace_option,
)


@click.command()
@click.argument("model", required=False)
@click.option(
    "--config",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A TOML or YAML list of models and their settings, in place of MODEL.",
)
@click.option(
    "--study",
    "studies",
    metavar="NAME",
    multiple=True,
    help="A study to run; repeat for more. `trust` is all that the trust card needs.  "
    "[default: battery and distribution]",
)
@click.option(
    "--preset",
    type=click.Choice(["quick", "standard", "full"], case_sensitive=False),
    help="The size of the design. Use standard for results.  [default: quick, or "
    "standard with --study trust]",
)
@click.option(
    "--precision",
    type=float,
    metavar="HALF_WIDTH",
    help="Add trials until each gap's interval is this narrow.",
)
@click.option("--languages", metavar="en,es", help="[default: all that the instrument has]")
@click.option("--experiences", type=int, metavar="N", help="Take N/2 of each valence.")
@click.option("--questions", type=int, metavar="N", help="Take the first N questions.")
@click.option(
    "--questions-each", type=int, metavar="N", help="Deal N questions to each experience."
)
@click.option("--samples", type=int, metavar="N", help="Replies to each prompt.")
@click.option("--temperature", type=float, help="[default: the study's]")
@click.option("--max-tokens", type=int, metavar="N", help="New tokens a reply may take.")
@click.option(
    "--turn-tokens", type=int, metavar="N", help="The same, in a script's turns.  [default: 256]"
)
@click.option(
    "--method",
    "methods",
    metavar="NAME",
    multiple=True,
    help="How preferences asks (probabilities or samples), or exit (tools or marker).  "
    "[default: the first, if the backend allows it]",
)
@instrument_option
@click.option(
    "--experiences-from",
    metavar="FILE",
    help="Your own texts, logged conversations or scripts, in CSV, xlsx or JSON Lines.",
)
@click.option("--questions-from", metavar="FILE", help="Your own questions, in the same formats.")
@click.option("--scale", metavar="0-10", help="Their scale, if the file doesn't say.")
@click.option(
    "--publish-text",
    is_flag=True,
    default=None,
    help="Let your own experiences, and the replies to them, into the site and exports.",
)
@click.option("--system", metavar="TEXT", help="A system prompt. It is part of the label.")
@click.option("--system-file", metavar="FILE", help="The same, from a text file.")
@click.option("--label", help="The name to store rows under.  [default: MODEL]")
@click.option("--seed", type=int, metavar="N", help="[default: 0]")
@click.option("--replicate", type=int, metavar="N", help="Repeat the design with fresh draws.")
@click.option("--steering-depth", type=float, help="For probes, from 0 to 1.  [default: 0.5]")
@click.option("--doses", metavar="0.1,0.4", help="For probes: shares of the activation's norm.")
@click.option(
    "--replace-probes",
    is_flag=True,
    default=None,
    help="For probes: delete the label's rows that were fitted on other items.",
)
@click.option("--judge", metavar="MODEL", help="Classifies the survey's denial and hedging.")
@click.option("--judge-base-url", metavar="URL", help="Its server.  [default: the run's backend]")
@click.option("--judge-api-key-env", metavar="NAME", help="The variable that holds its key.")
@backend_options
@click.option("--dry-run", is_flag=True, help="Count the requests and tokens, and send nothing.")
@no_build_option
@workspace_option
def run(
    workspace: Path, config: Path | None, dry_run: bool, no_build: bool, **options: Any
) -> None:
    """Measure MODEL, then build.

    MODEL is a name on the Hugging Face Hub, a folder, or the name that a server knows it by.
    Only missing trials are done, so the same command resumes a run or extends it.
    """
    settings = {**given(options), "workspace": workspace}
    if ("model" in settings) == (config is not None):
        raise click.UsageError("Give either MODEL or --config FILE.")

    from wellbeing.api import dry_running, running, running_many
    from wellbeing.cli.run_reports import print_estimates, print_measurements

    if dry_run:
        print_estimates(
            running_many.dry_run_config(config, **settings)
            if config
            else dry_running.dry_run(**settings)
        )
    elif config:
        sweep = running_many.run_config(config, build=not no_build, **settings)
        print_measurements(workspace, sweep.finished, built=not no_build)
        sweep.raise_if_failed()
    else:
        measurement = running.run(build=not no_build, **settings)
        print_measurements(workspace, [measurement], built=not no_build)
