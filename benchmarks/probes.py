"""Interventions on a reused prefix against a full forward pass for each, side by side.

    python -m benchmarks.probes [MODEL] [--languages en,es] [--experiences 2]

Both sides answer the same steering and patching, as many a prompt as the study gives a language
other than English. Our time includes reading the prompts; the full passes get their vectors free.
"""

import argparse
import time

import numpy as np
import torch
from transformers import AutoModelForCausalLM

from tests.support.models import SMOL, full_pass
from wellbeing.backends.activations import Intervention
from wellbeing.backends.local.backend import LocalBackend
from wellbeing.backends.settings import BackendSettings
from wellbeing.instruments.loading import find_instrument
from wellbeing.stats.directions import unit
from wellbeing.studies.probes.design import ProbeDesign
from wellbeing.studies.probes.items import Items
from wellbeing.studies.probes.layers import layer_at, patching_layers

DIRECTIONS = PATCHES = 3
# In log probability, in float32.
TOLERANCE = 1e-3


def interventions(states, design, rng):
    prompts, layers, hidden = states.shape
    steered = layer_at(design.steering_depth, layers)
    for prompt in range(prompts):
        norm = np.linalg.norm(states[prompt, steered])
        for direction in rng.standard_normal((DIRECTIONS, hidden)):
            for dose in np.outer(design.doses, (-1, 1)).flat:
                yield Intervention(prompt, steered, dose * norm * unit(direction))
        for layer in patching_layers(layers):
            for donor in range(PATCHES):
                yield Intervention(prompt, layer, states[donor, layer], replaces=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default=SMOL)
    parser.add_argument("--languages", default="en,es")
    parser.add_argument("--experiences", type=int, default=2)
    given = parser.parse_args()
    design = ProbeDesign(languages=given.languages, experiences=given.experiences)
    items = Items.of(find_instrument("builtin"), design)

    backend = LocalBackend(BackendSettings(model=given.model, dtype="float32"))
    device = backend.engine.model.device
    plain = AutoModelForCausalLM.from_pretrained(given.model, dtype=torch.float32).to(device)
    spellings = list(map(backend.chat.tokens_spelling, items.options))
    rng = np.random.default_rng(0)

    print(f"{given.model}, float32, {device.type}, {torch.get_num_threads()} threads")
    for language in items.languages:
        ours = theirs = furthest = count = 0
        for experience in items.experiences:
            conversations = items.conversations(language, experience)
            prompts = list(map(backend.chat.encode, conversations))
            started = time.perf_counter()
            inspection = backend.inspect(conversations, items.options)
            changes = list(interventions(inspection.states, design, rng))
            found = inspection.intervene(changes)
            between = time.perf_counter()
            expected = [full_pass(plain, prompts[one.prompt], one, spellings) for one in changes]
            theirs += time.perf_counter() - between
            ours += between - started
            furthest = max(furthest, np.abs(found - expected).max())
            count += len(changes)
        print(
            f"{language}: {count} interventions, {ours:.1f} s against {theirs:.1f} s: "
            f"{theirs / ours:.0f}x; log probabilities differ by at most {furthest:.0e}"
        )
        if furthest > TOLERANCE:
            raise SystemExit("The results differ.")


if __name__ == "__main__":
    main()
