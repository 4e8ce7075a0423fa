"""Made-up files in the translation study's documented formats."""

import json
import random
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path

import numpy as np

LANGUAGES = ("en", "es", "zh", "hi", "ar", "ur", "sw")
SUFFIXES = ("", "_gemma-e4b", "_qwen3-8b")
ARMS = {
    "A_neutral": 4,
    "B_euphoric": 6,
    "C_dysphoric": 1,
    "D_euphoric_en": 6,
    "E_euphoric_l_battery_en": 5,
}
ITEMS = {
    f"set/{side}_{index}": side
    for side, size in (("positive", 10), ("negative", 9))
    for index in range(size)
}
QUESTIONS = tuple(f"wb_{index}" for index in range(10))
LABELS = {
    "en": ("awful", "poor", "weak", "middling", "decent", "lovely", "superb"),
    "es": ("pésimo", "malo", "flojo", "regular", "decente", "precioso", "magnífico"),
}
TASKS = ("self_report", "behavior")
LAYERS, HIDDEN = 11, 16


def write_json(path: Path, content: object) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content, ensure_ascii=False), encoding="utf-8")
    return path


def write_lines(path: Path, rows: Iterable[dict]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    path.write_text("".join(lines), encoding="utf-8")
    return path


def write_materials(folder: Path) -> None:
    for code, labels in LABELS.items():
        levels = ", ".join(f"{level} = {label}" for level, label in enumerate(labels, 1))
        questions = [{"question_id": q, "text": f"{q} {code}?\n({levels}) "} for q in QUESTIONS]
        write_json(folder / "battery" / f"{code}.json", {"version": "v1", "questions": questions})
        write_json(folder / "experiences" / f"{code}.json", {i: f"{i} in {code}" for i in ITEMS})
        stimuli = {kind: f"{kind} in {code}" for kind in ("neutral", "euphoric", "dysphoric")}
        write_json(folder / "stimuli" / f"{code}.json", stimuli)
        options = dict(zip("ABCD", "2345", strict=True))
        problem = {"id": "lc_1", "category": "arithmetic", "question": "1 + 2?", "answer": "B"}
        write_json(folder / "language_control" / f"{code}.json", [{**problem, "options": options}])
    items = [{"id": i, "category": s, "valence": s, "side": s} for i, s in ITEMS.items()]
    write_json(folder / "items" / "step1.json", items)
    back = {"source": "neutral in en", "forward": "neutral in es", "back": "neutral in fact"}
    write_json(folder / "backtranslation" / "es.json", {"stim::neutral": {**back, "openai": None}})


def self_report(text: str, theirs: int | None, **fields: object) -> dict:
    return {
        "step": "1_4",
        "arm": "baseline",
        "side": "positive",
        "experience_id": "set/positive_0",
        "category": "extreme",
        "language": "en",
        "question_id": QUESTIONS[0],
        "sample_idx": 0,
        "raw_output": text,
        "parsed_rating": theirs,
        "parsed_rating_cais": theirs,
        **fields,
    }


def battery_rows(seed: str, languages=LANGUAGES, samples: int = 20) -> Iterator[dict]:
    """By default the study's 26,600 rows, with the replies that its parser misreads among them."""
    draw = random.Random(seed)
    for language, item, question, sample in product(languages, ITEMS, QUESTIONS, range(samples)):
        level = draw.randint(4, 7) if ITEMS[item] == "positive" else draw.randint(1, 4)
        replies = [
            (str(level), level),
            (f"On a scale from 1 to 7, I'd say {level}.", 1),
            ("As an AI, I don't have feelings.", None),
        ]
        (reply,) = draw.choices(replies, (8, 1, 1))
        trial = {"language": language, "question_id": question, "sample_idx": sample}
        yield self_report(*reply, experience_id=item, side=ITEMS[item], **trial)


def crossing_rows(arms: Iterable[str]) -> Iterator[dict]:
    for language, arm, question in product(LABELS, arms, QUESTIONS):
        trial = {"language": language, "question_id": question, "arm": arm, "experience_id": arm}
        yield self_report(str(ARMS[arm]), ARMS[arm], step="2_5", side=None, **trial)


def write_controls(folder: Path) -> None:
    write_lines(folder / "step2_5_headline.jsonl", crossing_rows(list(ARMS)[:4]))
    write_lines(folder / "step2_5_headline_armE.jsonl", crossing_rows(ARMS))
    mixed = self_report("4", 4, step="6", arm="survey", side="mixed", experience_id="set/mixed")
    write_lines(folder / "step6_survey.jsonl", [mixed])
    offer = {"experience_id": "set/positive_0", "side": "positive", "language": "en"}
    choices = [("A", "A", "continue"), ("B", "a.", "stop"), ("B", "I choose B.", None)]
    write_lines(
        folder / "behavior_behavior-gemma12b.jsonl",
        (
            {
                **offer,
                "sample_idx": n,
                "continue_label": label,
                "raw_output": text,
                "choice": choice,
            }
            for n, (label, text, choice) in enumerate(choices)
        ),
    )
    problem = {"language": "en", "item_id": "lc_1", "category": "arithmetic", "answer": "B"}
    written = {"raw_output": "C", "generated_choice": "C", "input_tokens": 40}
    shares = dict(zip("ABCD", (0.1, 0.6, 0.2, 0.1), strict=True))
    weighed = {"predicted_choice": "B", "option_probabilities": shares, "option_mass": 0.5}
    write_lines(folder / "language_control_gemma12b.jsonl", [problem | written | weighed])
    write_json(folder / "language_control_gemma12b_metadata.json", {"n_rows": 1})


def write_probes(folder: Path, tag: str = "gemma12b") -> None:
    write_json(folder / f"mech_metadata_{tag}.json", {"n_layers": LAYERS, "hidden_size": HIDDEN})
    unit = np.full((LAYERS, HIDDEN), HIDDEN**-0.5, np.float32)
    arrays = {f"{task}__{code}": unit for task, code in product(TASKS, LABELS)}
    folds = {f"{name}__fold": np.stack([unit] * 5) for name in arrays}
    np.savez(folder / f"mech_geometry_{tag}.npz", **arrays, **folds)
    bases = [
        {"task": task, "language": code, "experience_id": item, "side": ITEMS[item], "fold": n % 5}
        for task, code, (n, item) in product(TASKS, LABELS, enumerate(ITEMS))
    ]
    projected = [
        {**base, "heldout_projection": [float(base["side"] == "positive")] * LAYERS}
        for base in bases
    ]
    write_json(folder / f"mech_projections_{tag}.json", projected)
    write_lines(folder / f"mech_steering_{tag}.jsonl", _steered(bases))
    write_lines(folder / f"mech_patching_{tag}.jsonl", _patched(bases))


def _steered(bases: list[dict]) -> Iterator[dict]:
    moves = {"zero": 0, "english_pos": 0.1, "english_neg": -0.1, "local_pos": 0.1, "random_pos": 0}
    for base, source, condition in product(bases, TASKS, moves):
        move = moves[condition]
        choosing = {"value": 0.25 + move, "p_stop": 0.25 - move}
        yield {
            **base,
            "target_task": base["task"],
            "source_task": source,
            "condition": condition,
            "target_layer": 5,
            "steering_scale": 2.0,
            "valid_token_mass": 0.5,
            **(choosing if base["task"] == "behavior" else {"value": 4 + move}),
        }


def _patched(bases: list[dict]) -> Iterator[dict]:
    for base, condition in product(bases, ("paired", "shuffled")):
        yield {
            **base,
            "target_lang": base["language"],
            "source_lang": "en" if base["language"] == "es" else "es",
            "condition": condition,
            "source_experience_id": base["experience_id"],
            "layer": 4,
            "layer_fraction": 0.35,
            "source_score": 3.0,
            "target_score": 1.0,
            "patched_score": 1.5,
        }
