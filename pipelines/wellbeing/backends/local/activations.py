"""Activations at the last token, through hooks on the decoder blocks.

Nothing before the last token can see an intervention there, so the rest of a prompt is read
once and each intervention costs one token.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import groupby
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor, nn

from wellbeing.backends.activations import Array, Intervention
from wellbeing.backends.chat_tokens import Tokens
from wellbeing.backends.local.blocks import Context
from wellbeing.backends.local.continuation import Continuation
from wellbeing.backends.local.engine import Engine
from wellbeing.backends.local.packed_pass import Model
from wellbeing.backends.local.plain_route import PROMPT_TOKENS_AT_ONCE
from wellbeing.backends.local.prefill import Prefill
from wellbeing.errors import WellbeingError

# Given a layer and its output at each row's last token, which it may change in place.
Visit = Callable[[int, Tensor], None]

# The tokens whose keys and values each living inspection holds. Memory is the process's.
_held: WeakKeyDictionary["LocalInspection", int] = WeakKeyDictionary()


def decoder_blocks(model: Model) -> nn.ModuleList:
    """Looked for inside the text decoder, since a vision tower has a list of blocks too."""
    wanted = model.config.get_text_config().num_hidden_layers
    for module in model.get_decoder().modules():
        if isinstance(module, nn.ModuleList) and len(module) == wanted:
            return module
    raise WellbeingError(f"{type(model).__name__} has no list of {wanted} decoder blocks to probe.")


class LocalInspection:
    """Each of `options` is the tokens that spell one answer."""

    @torch.inference_mode()
    def __init__(
        self, engine: Engine, prompts: Sequence[Tokens], options: Sequence[Sequence[int]]
    ) -> None:
        self._engine, self._prompts, self._options = engine, prompts, options
        self._blocks = decoder_blocks(engine.model)
        self._kept: Context | None = None
        context = self._read_context()
        size = len(prompts) * max(map(len, prompts))
        if context and sum(_held.values()) + size <= engine.limits.cached_tokens:
            self._kept, _held[self] = context, size

        seen: list[list[Tensor]] = [[] for _ in self._blocks]

        def record(layer: int, last: Tensor) -> None:
            seen[layer].append(last.clone())

        rows = range(len(prompts))
        passes = [self._pass(context, batch, record) for batch in self._batches(rows)]
        self.log_chances: Array = np.concatenate(passes)
        states = torch.stack([torch.cat(layer) for layer in seen], dim=1)
        self.states: Array = states.float().numpy(force=True)

    @torch.inference_mode()
    def intervene(self, interventions: Sequence[Intervention]) -> Array:
        context = self._kept or self._read_context()
        order = sorted(range(len(interventions)), key=lambda place: interventions[place].prompt)
        answers, done = np.empty((len(order), len(self._options))), 0
        for rows in self._batches([interventions[place].prompt for place in order]):
            places = order[done : done + len(rows)]
            change = partial(_apply, [interventions[place] for place in places])
            answers[places] = self._pass(context, rows, change)
            done += len(rows)
        return answers

    def _read_context(self) -> Context | None:
        if not self._engine.shares:
            return None
        return Context(Prefill(self._engine.model, [prompt[:-1] for prompt in self._prompts]))

    def _batches(self, rows: Sequence[int]) -> Iterator[Sequence[int]]:
        """A row is a prompt's place. A plain pass has one prompt, so nothing is ever padded."""
        shares = self._engine.shares
        for run in [rows] if shares else [list(same) for _, same in groupby(rows)]:
            size = self._engine.limits.rows
            if not shares:
                size = min(size, max(1, PROMPT_TOKENS_AT_ONCE // len(self._prompts[run[0]])))
            yield from (run[start : start + size] for start in range(0, len(run), size))

    def _pass(self, context: Context | None, rows: Sequence[int], visit: Visit) -> Array:
        model, prompts = self._engine.model, [self._prompts[row] for row in rows]
        with self._visiting(visit):
            if context:
                last_tokens = torch.tensor([prompt[-1] for prompt in prompts])
                logits = Continuation(context, 1).step(torch.tensor(rows), last_tokens)
            else:
                tokens = torch.tensor(prompts, device=model.device)
                logits = model(tokens, use_cache=False, logits_to_keep=1).logits[:, -1]
        every = logits.float().log_softmax(dim=-1)
        options = torch.stack([every[:, ids].logsumexp(dim=-1) for ids in self._options], dim=1)
        if not options.isfinite().all():
            raise WellbeingError("The model's output is not a number. Try --dtype float32.")
        return options.numpy(force=True).astype(np.float64)

    @contextmanager
    def _visiting(self, visit: Visit) -> Iterator[None]:
        def hook(layer: int, _block: object, _inputs: object, output: Tensor) -> None:
            hidden = output[0] if isinstance(output, tuple) else output
            if hidden.ndim != 3:
                raise WellbeingError("This model has several residual streams; probes need one.")
            visit(layer, hidden[0] if self._engine.shares else hidden[:, -1])

        with ExitStack() as hooks:
            for layer, block in enumerate(self._blocks):
                hooks.enter_context(block.register_forward_hook(partial(hook, layer)))
            yield


def _apply(interventions: Sequence[Intervention], layer: int, last: Tensor) -> None:
    if rows := [row for row, one in enumerate(interventions) if one.layer == layer]:
        vectors = np.stack([interventions[row].vector for row in rows], dtype=np.float32)
        new = torch.from_numpy(vectors).to(last.device)
        replaced = torch.tensor([[interventions[row].replaces] for row in rows], device=last.device)
        last[rows] = torch.where(replaced, new, last[rows] + new).to(last.dtype)
