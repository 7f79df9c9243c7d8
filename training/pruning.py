"""Drop the attention heads and feed-forward units that matter least, to speed up the encoder."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn

from training.batches import Batch
from training.fit import batch_loss
from training.network import Network

KEPT_HEADS = 8
KEPT_UNITS = 896
"""The mean number in a layer. Layers that matter more keep more."""
# Matrix kernels are fastest on multiples of this.
_UNIT_BLOCK = 32
_STEPS = 3


def prune(network: Network, batches: Sequence[Batch]) -> None:
    """Cut in steps, since a part is worth more once those that stood in for it have gone."""
    network.eval()
    layers, size = network.encoder.blocks, network.encoder.base.head_size
    for step in range(_STEPS):
        heads, units = _worth(network, batches[step::_STEPS])
        for layer, kept in zip(layers, _best(heads, 1, KEPT_HEADS, _STEPS - step), strict=True):
            columns = (kept[:, None] * size + torch.arange(size)).ravel()
            width = layer.mix.weight.shape[1]
            rows = torch.cat([columns + part * width for part in range(3)])
            _keep(layer.attention, rows, layer.mix, columns)
        chosen = _best(units, _UNIT_BLOCK, KEPT_UNITS, _STEPS - step)
        for layer, kept in zip(layers, chosen, strict=True):
            _keep(layer.widen, kept, layer.narrow, kept)


def _worth(network: Network, batches: Iterable[Batch]) -> tuple[list[Tensor], list[Tensor]]:
    """For each layer's heads and units, the first-order change in the loss if it were silenced."""
    layers, size = network.encoder.blocks, network.encoder.base.head_size
    weights = [layer.mix.weight for layer in layers] + [layer.narrow.weight for layer in layers]
    groups = [size] * len(layers) + [1] * len(layers)
    worth = [torch.zeros(w.shape[1] // group) for w, group in zip(weights, groups, strict=True)]
    for batch in batches:
        slopes = torch.autograd.grad(batch_loss(network, batch), weights)
        for total, weight, slope in zip(worth, weights, slopes, strict=True):
            total += (weight.detach() * slope).sum(0).view(len(total), -1).sum(1).abs()
    return worth[: len(layers)], worth[len(layers) :]


def _best(worth: list[Tensor], block: int, final: int, steps_left: int) -> list[Tensor]:
    """What each layer keeps at this step, in whole blocks, and at least one."""
    ranked = [layer.sort(descending=True) for layer in worth]
    blocks = [values.view(-1, block).sum(1) for values, _ in ranked]
    every = torch.cat(blocks).sort().values
    least = every[max(len(every) - final * len(worth) // block, 0) // steps_left]
    return [
        order[: block * max(int((sums >= least).sum()), 1)].sort().values
        for (_, order), sums in zip(ranked, blocks, strict=True)
    ]


def _keep(maker: nn.Linear, rows: Tensor, reader: nn.Linear, columns: Tensor) -> None:
    maker.weight, maker.bias = nn.Parameter(maker.weight[rows]), nn.Parameter(maker.bias[rows])
    reader.weight = nn.Parameter(reader.weight[:, columns].contiguous())
