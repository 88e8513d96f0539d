"""Eight-bit linear layers for x86 processors.

Plain dynamic quantisation ruins language models, because a few activations are hundreds of times larger than the
rest. Here each block of inputs is first rotated by a Hadamard matrix, which spreads those outliers evenly, and each
token is scaled on its own. The weights get the same rotation, so the product is unchanged but for rounding.
"""

import math
import warnings
from functools import cache

import torch

from rebut.models.embedded.runtime import checkpoint

_BLOCK = 64


def supported() -> bool:
    return bool(torch.backends.quantized.engine in ("x86", "fbgemm"))


def quantise(model: torch.nn.Module) -> None:
    """Replace the linear layers one at a time, so that the model is never in memory twice."""
    for name in [name for name, layer in model.named_modules() if isinstance(layer, torch.nn.Linear)]:
        checkpoint()
        model.set_submodule(name, Int8Linear(model.get_submodule(name)))


class Int8Linear(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        self._rotation = _hadamard(math.gcd(layer.in_features, _BLOCK))
        weight = self._rotate(layer.weight.detach().float())
        scales = weight.abs().amax(1).clamp(min=1e-8).double() / 127
        with warnings.catch_warnings(action="ignore"):  # Deprecated in torch; pyproject.toml bounds the version.
            packed = torch.quantize_per_channel(weight, scales, torch.zeros_like(scales).long(), 0, torch.qint8)
        self._packed = torch.ops.quantized.linear_prepack(packed, None)
        self._bias = None if layer.bias is None else layer.bias.detach().float()

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rotated = self._rotate(inputs)
        scales = rotated.abs().amax(-1, keepdim=True).clamp_(min=1e-8)
        outputs = torch.ops.quantized.linear_dynamic(rotated.div_(scales), self._packed, True).mul_(scales)
        return outputs if self._bias is None else outputs.add_(self._bias)

    def _rotate(self, values: torch.Tensor) -> torch.Tensor:
        return (values.reshape(-1, len(self._rotation)) @ self._rotation).view(values.shape)


@cache
def _hadamard(size: int) -> torch.Tensor:
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / math.sqrt(2), _hadamard(size // 2))
