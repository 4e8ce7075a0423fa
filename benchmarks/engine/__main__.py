"""Time the local engine and its peers in turns, on the same model, device, dtype and prompts.

A ratio is the peer's time over ours: the median of the rounds, then the least and the greatest.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from functools import partial
from statistics import median

import click
import torch
from tabulate import tabulate

from benchmarks.engine.asking import ask_in_turns, ask_trials
from benchmarks.engine.ours import Timing, languages_of, time_run, time_turns
from benchmarks.engine.peers import PYTHONS, Peer
from benchmarks.engine.product_rate import machine_rate, run_rate
from benchmarks.engine.random_weights import with_random_weights
from benchmarks.engine.works import MODELS, USUAL_MODELS, USUAL_WORKS, WORKS
from benchmarks.timing import interleaved, ratio, spread
from wellbeing.api.run_settings import run_settings
from wellbeing.api.running import plan_run
from wellbeing.backends.local.hardware import BFLOAT16_INSTRUCTIONS, choose_device, choose_dtype
from wellbeing.runner.plan import Plan
from wellbeing.runner.turns import Answerer
from wellbeing.workspace import locate_workspace

# vLLM reads a prompt's last, partly filled block again for every sample, so small blocks suit it.
VLLM_SETTINGS = {
    "eager": {"enforce_eager": True},
    "compiled": {},
    "eager-32": {"enforce_eager": True, "block_size": 32},
    "compiled-32": {"block_size": 32},
}
OWN = "[default: each work's own]"


@click.command(help=__doc__)
@click.argument("works", nargs=-1, type=click.Choice(list(WORKS)))
@click.option(
    "--model",
    "--size",
    "models",
    multiple=True,
    default=USUAL_MODELS,
    type=click.Choice(list(MODELS)),
    show_default=True,
)
@click.option("--rounds", default=3, type=click.IntRange(1), show_default=True)
@click.option("--instrument", default="builtin", metavar="NAME|DIR", show_default=True)
@click.option("--languages", metavar="en,es", help=OWN)
@click.option("--questions", type=click.IntRange(1), help=OWN)
@click.option("--experiences", type=click.IntRange(2), help=OWN)
@click.option("--random-weights", is_flag=True, help="Fetch only the model's shape and tokenizer.")
@click.option("--dtype", default=choose_dtype(choose_device(None)), show_default=True)
@click.option(
    "--peer", "kinds", multiple=True, type=click.Choice(list(PYTHONS)), help=f"A rival.  {OWN}"
)
@click.option("--without", type=click.Choice(list(PYTHONS)), help="A peer to leave out.")
@click.option(
    "--vllm", multiple=True, default=["compiled-32"], type=click.Choice(list(VLLM_SETTINGS))
)
def main(
    works: Sequence[str],
    models: Sequence[str],
    rounds: int,
    random_weights: bool,
    dtype: str,
    kinds: Sequence[str],
    without: str | None,
    vllm: list[str],
    **design: object,
) -> None:
    for short_name in models:
        model = MODELS[short_name]
        if random_weights:
            model = with_random_weights(model, dtype).name
        with ExitStack() as stack:
            loaded: dict[str, Peer] = {}
            for name in works or USUAL_WORKS:
                settings = WORKS[name].settings_for(short_name)
                if name != "survey":
                    settings |= {option: value for option, value in design.items() if value}
                peers = {}
                wanted = set(kinds or WORKS[name].peers) - {without}
                for title, kind, options in _peers_of(wanted, vllm):
                    if title not in loaded:
                        peer = Peer(kind, model, dtype, **options)
                        loaded[title] = stack.enter_context(closing(peer))
                    peers[title] = loaded[title]
                click.echo(f"\n== {name}: {MODELS[short_name]} in {dtype} on {_processor()}")
                click.echo(settings)
                _time(name, {"model": model, "dtype": dtype, **settings}, peers, rounds)


def _processor() -> str:
    if choose_device(None).type == "cuda":
        return torch.cuda.get_device_name()
    has = torch.cpu.get_capabilities().get
    notable = filter(has, ("avx512_f", *BFLOAT16_INSTRUCTIONS))
    return ", ".join([has("cpu_name", "a CPU"), f"{torch.get_num_threads()} threads", *notable])


def _time(work: str, settings: Mapping, peers: Mapping[str, Peer], rounds: int) -> None:
    plan = plan_run(run_settings(settings), locate_workspace("."))
    if work == "product-rate":
        _rate(settings, plan, rounds)
    else:
        ours, ask = (time_turns, ask_in_turns) if work == "turns" else (time_run, ask_trials)
        _race(partial(ours, settings, plan), partial(ask, plan), languages_of(plan), peers, rounds)


def _peers_of(kinds: set[str], vllm: Sequence[str]) -> list[tuple[str, str, Mapping[str, object]]]:
    known = {
        "vllm": [(f"vLLM {name}", "vllm", VLLM_SETTINGS[name]) for name in vllm],
        "generate": [("generate", "generate", {})],
    }
    return [peer for kind in known if kind in kinds for peer in known[kind]]


def _race(
    time_ours: Callable[[], Timing],
    ask: Callable[[str, Answerer], None],
    languages: list[str],
    peers: Mapping[str, Peer],
    rounds: int,
) -> None:
    """A peer gets a whole language at once."""
    loading = []

    def ours() -> Mapping[str, float]:
        timing = time_ours()
        loading.append(timing.loading_seconds)
        return timing.by_language

    def theirs(peer: Peer) -> Mapping[str, float]:
        return {language: peer.time(partial(ask, language)) for language in languages}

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
