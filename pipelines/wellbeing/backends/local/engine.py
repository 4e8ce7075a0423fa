"""A loaded model, and the route by which it runs."""

import logging
from collections.abc import Collection, Sequence
from functools import partial

import torch
from torch import Tensor

from wellbeing.backends.chat_tokens import Tokens
from wellbeing.backends.local import plain_route
from wellbeing.backends.local.chunking import Limits
from wellbeing.backends.local.drawing import Sample
from wellbeing.backends.local.fast_linear import pack_linear_layers
from wellbeing.backends.local.hardware import cache_budget
from wellbeing.backends.local.packed_pass import Model
from wellbeing.backends.local.shared_route import SharedRoute
from wellbeing.backends.local.sharing import switch_to_sharing

LOGITS_AT_ONCE = 2**26

log = logging.getLogger(__name__)


class Engine:
    """The `leading` tokens come first, in their order, where quantiles pick tokens."""

    @torch.inference_mode()
    def __init__(self, model: Model, leading: Sequence[int] = ()) -> None:
        self.model = model.eval()
        config = model.config.get_text_config()
        bytes_per_token = switch_to_sharing(model)
        self.shares = bytes_per_token is not None
        if self.shares:
            pack_linear_layers(model)
        else:
            log.warning(
                "The architecture %s can't share prefixes, so it runs by the slower plain route.",
                config.model_type,
            )
        self._route = (
            SharedRoute(model, leading)
            if self.shares
            else partial(plain_route.complete, model, leading)
        )
        # The plain route is sized as if every layer cached keys and values of the full width.
        bytes_per_token = bytes_per_token or (
            2 * config.num_hidden_layers * config.hidden_size * model.dtype.itemsize
        )
        self.limits = Limits(
            cached_tokens=cache_budget(model.device) // bytes_per_token,
            rows=min(1024, LOGITS_AT_ONCE // config.vocab_size),
        )

    @torch.inference_mode()
    def complete(
        self,
        prompts: Sequence[Tokens],
        samples: Sequence[Sample],
        stops: Collection[int],
        written: list[list[int]] | None = None,
    ) -> tuple[Tensor, list[list[int]]]:
        """Each prompt's first-token logits, and each sample's tokens.

        If `written` has a list for each sample, tokens are appended to it as they are drawn.
        """
        written = written or [[] for _ in samples]
        return self._route(prompts, samples, stops, written), written
