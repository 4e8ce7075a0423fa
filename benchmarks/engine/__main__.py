"""Time the local engine and its peers in turns, on the same model, device, dtype and prompts.

A ratio is the peer's time over ours: the median of the rounds, then the least and the greatest.
"""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from statistics import median

import click
from tabulate import tabulate

from benchmarks.engine.ours import time_run
from benchmarks.engine.peers import Peer
from benchmarks.engine.product_rate import machine_rate, run_rate
from benchmarks.engine.random_weights import with_random_weights
from benchmarks.timing import interleaved, ratio, spread
from wellbeing.api.run_settings import run_settings
from wellbeing.api.running import plan_run
from wellbeing.backends.local.hardware import choose_device, choose_dtype
from wellbeing.runner.plan import Plan
from wellbeing.workspace import locate_workspace

# vLLM reads a prompt's last, partly filled block again for every sample, so small blocks suit it.
VLLM_SETTINGS = {
    "eager": {"enforce_eager": True},
    "compiled": {},
    "eager-32": {"enforce_eager": True, "block_size": 32},
    "compiled-32": {"block_size": 32},
}
# A fixed length, so that a peer does the same work whatever its replies say.
BATTERY = {"studies": "battery", "experiences": 2, "questions": 5, "max_tokens": 16}


@dataclass(frozen=True)
class Work:
    size: str
    peers: tuple[str, ...]
    settings: Mapping[str, object] = field(default_factory=dict)


WORKS = {
    "battery": Work("135M", ("vllm",), BATTERY),
    "short": Work("135M", ("vllm",), {**BATTERY, "max_tokens": 2}),
    "distribution": Work("135M", ("vllm",), {"studies": "distribution", "experiences": 2}),
    "generate": Work("135M", ("generate",), {**BATTERY, "questions": 4, "languages": "en,zh"}),
    "survey": Work("135M", ("vllm", "generate"), {"studies": "survey", "max_tokens": 128}),
    "battery-360M": Work("360M", ("vllm",), {**BATTERY, "questions": 3}),
    "product-rate": Work("1.7B", (), {**BATTERY, "languages": "en,es"}),
}


@click.command(help=__doc__)
@click.argument("works", nargs=-1, type=click.Choice(list(WORKS)))
@click.option("--rounds", default=3, type=click.IntRange(1), show_default=True)
@click.option("--instrument", default="builtin", metavar="NAME|DIR", show_default=True)
@click.option("--languages", metavar="en,es", help="[default: each work's own]")
@click.option("--questions", type=click.IntRange(1), help="[default: each work's own]")
@click.option("--experiences", type=click.IntRange(2), help="[default: each work's own]")
@click.option("--size", type=click.Choice(["135M", "360M", "1.7B"]), help="[default: the same]")
@click.option("--random-weights", is_flag=True, help="Fetch only the model's shape and tokenizer.")
@click.option("--dtype", default=choose_dtype(choose_device(None)), show_default=True)
@click.option("--without", type=click.Choice(["vllm", "generate"]), help="A peer to leave out.")
@click.option(
    "--vllm", multiple=True, default=["compiled-32"], type=click.Choice(list(VLLM_SETTINGS))
)
def main(
    works: Sequence[str],
    rounds: int,
    instrument: str,
    size: str | None,
    random_weights: bool,
    dtype: str,
    without: str | None,
    vllm: list[str],
    **design: object,
) -> None:
    with ExitStack() as stack:
        loaded: dict[tuple[str, str], Peer] = {}
        for name in works or WORKS:
            work = WORKS[name]
            model = f"HuggingFaceTB/SmolLM2-{size or work.size}-Instruct"
            if random_weights:
                model = with_random_weights(model, dtype).name
            settings = {"model": model, "dtype": dtype, "preset": "full", **work.settings}
            if work.settings["studies"] != "survey":
                settings["instrument"] = instrument
                settings |= {option: value for option, value in design.items() if value}
            if any(other != model for other, _ in loaded):
                stack.close()
                loaded.clear()
            peers = {}
            for title, kind, options in _peers_of(set(work.peers) - {without}, vllm):
                if (model, title) not in loaded:
                    peer = Peer(kind, model, dtype, **options)
                    loaded[model, title] = stack.enter_context(closing(peer))
                peers[title] = loaded[model, title]
            click.echo(f"\n== {name}: {settings}")
            plan = plan_run(run_settings(settings), locate_workspace("."))
            _race(settings, plan, peers, rounds) if work.peers else _rate(settings, plan, rounds)


def _peers_of(kinds: set[str], vllm: Sequence[str]) -> list[tuple[str, str, Mapping[str, object]]]:
    known = {
        "vllm": [(f"vLLM {name}", "vllm", VLLM_SETTINGS[name]) for name in vllm],
        "generate": [("generate", "generate", {})],
    }
    return [peer for kind in known if kind in kinds for peer in known[kind]]


def _race(settings: Mapping, plan: Plan, peers: Mapping[str, Peer], rounds: int) -> None:
    languages = list(dict.fromkeys(c.key["language"] for cs in plan.cells.values() for c in cs))
    loading = []

    def ours() -> Mapping[str, float]:
        sitting = time_run(settings, plan)
        loading.append(sitting.loading_seconds)
        return sitting.by_language

    def theirs(peer: Peer) -> Mapping[str, float]:
        return {language: peer.time(plan, language) for language in languages}

    rivals = {"ours": ours} | {title: partial(theirs, peer) for title, peer in peers.items()}
    results = interleaved(rivals, rounds)
    rows = []
    for part in [*([code] for code in languages if languages[1:]), languages]:
        seconds = {
            title: [sum(turn[code] for code in part) for turn in turns]
            for title, turns in results.items()
        }
        against = [
            (f"{median(seconds[t]):.1f} s", ratio(seconds[t], seconds["ours"])) for t in peers
        ]
        row = ["all" if part is languages else part[0], f"{median(seconds['ours']):.1f} s"]
        rows.append([*row, *(cell for pair in against for cell in pair)])
    click.echo(
        tabulate(rows, ["", "ours", *(head for title in peers for head in (title, "ratio"))])
    )
    apart = "".join(f", {title} {peer.loading_seconds:.0f} s" for title, peer in peers.items())
    click.echo(f"Loading, not counted above: ours {median(loading):.0f} s{apart}.")


def _rate(settings: Mapping, plan: Plan, rounds: int) -> None:
    rivals = {
        "machine": partial(machine_rate, settings["dtype"]),
        "ours": partial(run_rate, settings, plan),
    }
    rates = interleaved(rivals, rounds)
    for name, values in rates.items():
        click.echo(f"{name}: {spread([value / 1e9 for value in values], ' GFLOP/s')}")
    click.echo(f"Ours is {ratio(rates['ours'], rates['machine'])} the machine's rate.")


if __name__ == "__main__":
    main()
