"""The `wellbeing` command, and how its faults are reported."""

import errno
import io
import logging
import os
import sys
from pathlib import Path

import click

from wellbeing.cli import comparing, exporting, importing, package, query, run, translating, upkeep
from wellbeing.cli.common import workspace_option
from wellbeing.cli.terminal import EscapingFormatter, escaping_output
from wellbeing.errors import UsageError, WellbeingError, raise_if_interrupted
from wellbeing.wording import printable, printable_lines


class _WrongUsage(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    """Faults that a user can mend are one message, without a traceback."""

    def invoke(self, ctx: click.Context) -> object:
        try:
            try:
                return super().invoke(ctx)
            except click.Abort:  # Ctrl-C at a question, which has changed nothing.
                raise
            except Exception as error:
                raise_if_interrupted(error)
                raise
        except UsageError as error:
            raise _WrongUsage(printable_lines(str(error))) from error
        except WellbeingError as error:
            raise click.ClickException(printable_lines(str(error))) from error
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(
                printable(f"{place}{error.strerror or error}. What was already stored is safe.")
            ) from error
        except MemoryError as error:
            raise click.ClickException(
                "There is not enough memory for this. What was already stored is safe."
            ) from error
        except KeyboardInterrupt as error:
            raise click.ClickException(
                "Interrupted. What was finished is stored; the same command does the rest."
            ) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ai-wellbeing")
@workspace_option
@click.pass_context
def main(context: click.Context, workspace: Path) -> None:
    """Measure what language models report about their own wellbeing.

    These are measures of behaviour, not evidence of consciousness or suffering.
    """
    # Replies come in every script, which a pipe's usual encoding may not hold.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    context.with_resource(escaping_output())
    handler = logging.StreamHandler()
    handler.setFormatter(EscapingFormatter())
    log = logging.getLogger("wellbeing")
    log.handlers = [handler]
    log.setLevel(logging.INFO)
    log.propagate = False
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")


for command in (
    run.run,
    package.build,
    package.validate,
    package.serve,
    query.query,
    comparing.compare,
    exporting.report,
    upkeep.status,
    upkeep.reparse,
    upkeep.remove,
    importing.import_,
    exporting.export,
    translating.translate,
):
    main.add_command(command)
