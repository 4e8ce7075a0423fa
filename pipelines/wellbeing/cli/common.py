"""Options that several commands take."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])


def _or_the_groups(context: click.Context, _: click.Parameter, folder: Path | None) -> Path:
    """`wellbeing -C DIR run` means the same as `wellbeing run -C DIR`."""
    return folder or (context.parent.params["workspace"] if context.parent else Path())


workspace_option = click.option(
    "-C",
    "workspace",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    callback=_or_the_groups,
    help="The workspace.  [default: here]",
)

instrument_option = click.option("--instrument", metavar="NAME|DIR", help="[default: builtin]")

format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "csv", "json"], case_sensitive=False),
    default="table",
    show_default=True,
)

no_build_option = click.option(
    "--no-build", is_flag=True, help="Store the rows, but leave the results and site as they are."
)


def _as_options(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> object:
    options = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not (name.strip() and equals):
            raise click.BadParameter("write it as NAME=VALUE, such as tensor_parallel_size=2.")
        options[name.strip().lstrip("-").replace("-", "_")] = _as_value(text)
    return options or None


def _as_value(text: str) -> object:
    try:
        return json.loads(text.lower() if text in ("True", "False") else text)
    except (ValueError, RecursionError):
        return text


_BACKEND_OPTIONS = (
    click.option(
        "--backend",
        type=click.Choice(["local", "vllm", "openai"], case_sensitive=False),
        help="[default: local, or openai with --base-url]",
    ),
    click.option("--thinking", is_flag=True, default=None, help="Let a reasoning model reason."),
    click.option("--thinking-tokens", type=int, metavar="N", help="Room for it.  [default: 4096]"),
    click.option(
        "--engine-option",
        "engine_options",
        metavar="NAME=VALUE",
        multiple=True,
        callback=_as_options,
        help="An argument of vLLM's LLM, or a field of each HTTP request; repeat for more.",
    ),
    click.option("--revision", help="A branch, tag or commit on the hub."),
    click.option("--device", help="cpu, cuda, cuda:1, mps, ...  [default: the fastest]"),
    click.option(
        "--dtype", type=click.Choice(["float32", "bfloat16", "float16"], case_sensitive=False)
    ),
    click.option(
        "--trust-remote-code", is_flag=True, default=None, help="Let the model run its own code."
    ),
    click.option(
        "--chat-template",
        metavar="FILE|MODEL",
        help="A Jinja file, or a model whose template to use. A base model needs one.",
    ),
    click.option("--base-url", metavar="URL", help="The server.  [default: OpenAI's]"),
    click.option("--api-key-env", metavar="NAME", help="The variable that holds its key."),
    click.option("--provider", metavar="NAME", help="The one host that OpenRouter may use."),
    click.option("--concurrency", type=int, metavar="N", help="Requests in flight.  [default: 16]"),
    click.option("--rate", type=float, metavar="N", help="The most requests a minute."),
    click.option("--timeout", type=float, metavar="SECONDS", help="How long a request may take."),
    click.option(
        "--patience",
        type=float,
        metavar="SECONDS",
        help="How long a server may keep failing.  [default: 90]",
    ),
    click.option("--ray", metavar="local|ADDRESS", help="Run the backend on Ray workers."),
    click.option("--workers", type=int, metavar="N", help="How many.  [default: 1]"),
)


def backend_options(command: Command) -> Command:
    """The fields of `BackendSettings` but `model` and `system`. One that isn't given is None."""
    for option in reversed(_BACKEND_OPTIONS):
        command = option(command)
    return command


def given(options: Mapping[str, object]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value not in (None, ())}
