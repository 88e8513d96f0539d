"""Eight-bit linear layers for x86 processors, run by oneDNN.

Plain dynamic quantisation ruins language models, because a few activations are hundreds of times larger than the
rest. Here each block of inputs is first rotated by a Hadamard matrix, which spreads those outliers evenly, and each
token is scaled on its own. The weights get the same rotation, so the product is unchanged but for rounding.
"""

import math
import platform
from functools import cache, lru_cache

import torch

_BLOCK = 64


def supported() -> bool:
    return platform.machine().lower() in ("x86_64", "amd64") and bool(torch.backends.mkldnn.is_available())


def quantise(layer: torch.nn.Linear) -> dict[str, torch.Tensor]:
    """Return the layer's rotated weights in eight bits, and the scale of each row."""
    rows = []
    for chunk in layer.weight.detach().split(4_096):  # A vocabulary's layer would take gigabytes as floats.
        weight = _rotate(chunk.float())
        scales = weight.abs().amax(1).clamp(min=1e-8) / 127
        rows.append((weight.div_(scales[:, None]).round_().to(torch.int8), scales))
    return {
        "weight": torch.cat([weights for weights, _ in rows]),
        "scales": torch.cat([row_scales for _, row_scales in rows]),
    }


class Int8Linear(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, weight: torch.Tensor, scales: torch.Tensor, bias: torch.Tensor | None = None) -> None:
        super().__init__()
        self._packed = torch.ops.onednn.qlinear_prepack(weight, None)
        self._scales = scales.clone()
        self._zeros = torch.zeros(len(scales), dtype=torch.long)
        self._bias = None if bias is None else bias.detach().float()
        self.weight = torch.empty(0)  # Some models ask a layer for its weights' type.

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rounded, scales = _rounded(inputs)
        outputs = torch.ops.onednn.qlinear_pointwise(
            rounded,
            1.0,
            _middle(),
            self._packed,
            self._scales,
            self._zeros,
            None,
            1.0,
            0,
            torch.float32,
            "none",
            [],
            "",
        ).mul_(scales)
        return (outputs if self._bias is None else outputs.add_(self._bias)).view(*inputs.shape[:-1], -1)


@lru_cache(maxsize=8)  # Tensors hash by identity. Queries, keys and values are all made from one input.
def _rounded(inputs: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Round each token to unsigned bytes with its own scale. On most processors oneDNN is slow with signed bytes."""
    rotated = _rotate(inputs.reshape(-1, inputs.shape[-1]))
    largest = torch.maximum(rotated.amax(-1, keepdim=True), -rotated.amin(-1, keepdim=True))
    scales = largest.clamp_(min=1e-8).div_(_middle() - 1)
    return rotated.div_(scales).add_(_middle() + 0.5).to(torch.uint8), scales


@cache
def _middle() -> int:
    """Return the byte that stands for zero. Without VNNI, sums have 16 bits, so inputs may use only seven."""
    capabilities = torch.cpu.get_capabilities()
    return 128 if capabilities.get("avx512_vnni") or capabilities.get("avx_vnni") else 64


def _rotate(values: torch.Tensor) -> torch.Tensor:
    rotation = _hadamard(math.gcd(values.shape[-1], _BLOCK))
    return (values.reshape(-1, len(rotation)) @ rotation).view(values.shape)


@cache
def _hadamard(size: int) -> torch.Tensor:
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / math.sqrt(2), _hadamard(size // 2))
