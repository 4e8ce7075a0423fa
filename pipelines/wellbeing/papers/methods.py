"""A methods section, made from the records of the runs."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from wellbeing.backends.protocol import UNCUT_SAMPLING
from wellbeing.papers.escaping import latex, markdown
from wellbeing.papers.references import TOOLKIT, Work, known_works, work_of
from wellbeing.presentation.markup import language_name
from wellbeing.presentation.results import Results, group
from wellbeing.results.queries import read_sql
from wellbeing.store.database import Record
from wellbeing.store.transcripts import Label
from wellbeing.study_folder import Summary
from wellbeing.vocabulary import Origin
from wellbeing.wording import counted

_BACKENDS = {
    "local": "with the toolkit's own engine",
    "vllm": "with vLLM",
    "openai": "through a chat completions API",
}


class Sentence(NamedTuple):
    """Plain text. Its citations go before its last full stop."""

    text: str
    cites: Sequence[Work] = ()

    def as_latex(self) -> str:
        cited = rf"~\cite{{{','.join(work.key for work in self.cites)}}}" if self.cites else ""
        return f"{latex(self.text.removesuffix('.'))}{cited}."

    def as_markdown(self) -> str:
        cited = f" ({'; '.join(work.in_text for work in self.cites)})" if self.cites else ""
        return markdown(f"{self.text.removesuffix('.')}{cited}.")


Paragraph = list[Sentence]


def methods_of(
    results: Results, labels: Sequence[Label], summaries: Iterable[Summary]
) -> list[Paragraph]:
    works, summaries = known_works(), list(dict.fromkeys(summaries))
    followed = list(dict.fromkeys(works[key] for each in summaries for key in each.cites))
    opening = [
        Sentence("Self-reports were analysed with the ai-wellbeing toolkit.", [works[TOOLKIT]]),
        *([Sentence("The design follows earlier work.", followed)] if followed else []),
        *(Sentence(each.method) for each in summaries if each.method),
        Sentence("These are measures of behaviour, not evidence of consciousness or suffering."),
    ]
    designs = group(results.query(read_sql("designs")), "model", "instrument")
    paragraphs = [opening]
    for name in dict.fromkeys(label.instrument for label in labels):
        described = results.one("instruments", instrument=name)["description"]
        paragraphs.append([Sentence(f"The instrument {name} is described as follows. {described}")])
        paragraphs += (
            list(_of_label(results, label, designs.get(label, []), works.values()))
            for label in labels
            if label.instrument == name
        )
    return paragraphs


def _of_label(
    results: Results, label: Label, designs: Sequence[Record], works: Iterable[Work]
) -> Iterator[Sentence]:
    entry = results.one("models", **label._asdict())
    if runs := sorted(results.rows("runs", **label._asdict()), key=lambda run: run["started_at"]):
        yield from map(Sentence, _of_runs(label.model, runs))
        by_study = group(runs, "study")
        yield from (Sentence(_of_design(row, by_study[row["study"],])) for row in designs)
    elif entry["source_id"]:
        source = results.one("sources", source_id=entry["source_id"])
        what = (
            "figures were copied" if entry["origin"] == Origin.PUBLISHED else "replies were taken"
        )
        yield Sentence(
            f"For {label.model}, the {what} from another source, and its settings are not "
            f"recorded here: {source['title']}",
            [work_of(source, works)] if source["url"] else [],
        )


def _of_runs(model: str, runs: Sequence[Record]) -> Iterator[str]:
    run = runs[-1]
    revision = run["revision"] or ""
    is_folder = revision.startswith("files:")
    facts = [
        # A folder's path is the author's own affair.
        "a local checkpoint" if is_folder else run["model_id"] != model and run["model_id"],
        revision and f"{'fingerprint' if is_folder else 'revision'} {revision.split(':')[-1][:12]}",
        run["served_model"] and f"served as {run['served_model']}",
    ]
    named = f"{model} ({', '.join(filter(None, facts))})" if any(facts) else model
    first, last = (each["started_at"][:10] for each in (runs[0], run))
    when = f"on {first}" if first == last else f"from {first} to {last}"
    dtype = f" in {run['dtype']}" if run["dtype"] else ""
    engine = _BACKENDS.get(run["backend"], f"with {run['backend']}")
    toolkit = json.loads(run["packages"]).get("ai-wellbeing")
    yield f"{named} was run{dtype} {engine} {when}, with seed {run['seed']} and version {toolkit}."
    if run["system_hash"]:
        yield f"It had a system prompt, whose SHA-256 begins {run['system_hash']}."
    else:
        yield "It was given no system prompt, though its chat template or server may add one."
    applied = json.loads(run["sampling"]) | json.loads(run["engine_options"])
    if UNCUT_SAMPLING.items() <= applied.items():
        applied = {name: value for name, value in applied.items() if name not in UNCUT_SAMPLING}
        yield "Replies were sampled without top-k, top-p or a repetition penalty."
    if settings := [f"{name} = {json.dumps(v)}" for name, v in applied.items() if v is not None]:
        yield f"It ran with {_in_a_row(settings)}."
    if run["unset"]:
        yield f"The backend could not apply {run['unset']}."


def _of_design(design: Record, runs: Sequence[Record]) -> str:
    languages = [language_name(code) for code in design["languages"].split(", ")]
    where = f"in {'each of ' if languages[1:] else ''}{_in_a_row(languages)}"
    said = f"The study {design['study']} asked {counted(design['prompts'], 'prompt')} {where}"
    if design["max_tokens"] > 1:
        samples = " to ".join(dict.fromkeys(str(design[end]) for end in ("fewest", "most")))
        temperature, early = runs[-1]["temperature"], runs[-1]["early_stop_tokens"]
        said += f", with {samples} {'sample' if samples == '1' else 'samples'} each"
        said += "" if temperature is None else f" at temperature {temperature:g}"
        said += f" and up to {design['max_tokens']} new tokens"
        said += f", or {early} for a reply that had answered by then" if early else ""
    done, planned = design["done"], design["planned"]
    if done < planned:
        return f"{said}. Only {done:,} of its {planned:,} trials were done."
    return f"{said} ({counted(done, 'trial')} in all)."


def _in_a_row(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
