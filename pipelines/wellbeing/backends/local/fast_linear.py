"""Matrix products through oneDNN, with the weights laid out for it once."""

import torch
from torch import Tensor, nn

from wellbeing.backends.local.packed_pass import Model

TYPICAL_ROWS = 128


class PackedLinear(nn.Module):
    """`nn.Linear` as torch's own compiler runs it on a CPU: much faster when rows are few."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.weight = torch.ops.mkldnn._reorder_linear_weight(linear.weight.data, TYPICAL_ROWS)
        self.bias = linear.bias

    def forward(self, rows: Tensor) -> Tensor:
        product: Tensor = torch.ops.mkldnn._linear_pointwise(
            rows, self.weight, self.bias, "none", [], ""
        )
        return product


def pack_linear_layers(model: Model) -> None:
    if not _packing_works(model):
        return
    # By name, so that each old weight is freed before the next is copied.
    names = [name for name, module in model.named_modules() if type(module) is nn.Linear]
    for name in names:
        model.set_submodule(name, PackedLinear(model.get_submodule(name)))


def _packing_works(model: Model) -> bool:
    if model.device.type != "cpu" or not torch.backends.mkldnn.is_available():
        return False
    if model.dtype == torch.bfloat16:
        return bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())
    return bool(model.dtype == torch.float32)
