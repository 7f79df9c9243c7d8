"""Read a model folder's int8 weights back into PyTorch, so that training can go on from it."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from training.network import STUDENT, Network


def _constants(path: Path) -> dict[str, Tensor]:
    return {
        tensor.name.replace("_Transposed", ""): torch.tensor(numpy_helper.to_array(tensor))
        for tensor in onnx.load(path).graph.initializer
    }


def restore_head(head: nn.Module, path: Path) -> None:
    """An output that the file lacks keeps the weights that it has."""
    stored, state = _constants(path), head.state_dict()
    for key in state:
        if key in stored:
            state[key] = stored[key]
        elif f"{key}_quantized" in stored:
            state[key] = (stored[f"{key}_quantized"] * stored[f"{key}_scale"]).T
    head.load_state_dict(state)


def _encoder_weights(path: Path) -> Iterator[tuple[str, Tensor]]:
    """The constants come in the order in which `encoder_graph` adds them."""
    values = [value for value in _constants(path).values() if value.dtype != torch.int64]
    table, scale, positions, *values = values
    yield from (("pieces.weight", table * scale), ("positions.weight", positions))
    parts = ("attention", "mix", "mix_norm", "widen", "narrow", "norm")
    layers = sum(value.dtype == torch.int8 for value in values) // 4
    following = iter(values)
    for name in ("norm", *(f"layers.{n}.{part}" for n in range(layers) for part in parts)):
        weight, bias = next(following), next(following)
        if weight.dtype == torch.int8:
            scale, bias = (next(following), bias)[:: 1 if name.endswith("attention") else -1]
            weight = (weight * scale).T
        yield from ((f"{name}.weight", weight), (f"{name}.bias", bias))


def restore_network(folder: Path, labels: Mapping[str, Sequence[str]]) -> Network:
    weights = dict(_encoder_weights(folder / "encoder.onnx"))
    layers = sum(name.endswith("widen.bias") for name in weights)
    network = Network(STUDENT, len(weights["pieces.weight"]), layers, labels)
    # Pruning leaves each layer a size of its own, so the shapes are taken too.
    for name, parameter in network.encoder.named_parameters():
        parameter.data = weights[name].contiguous()
    for name, head in {"arcs": network.arcs, **network.readers}.items():
        restore_head(head, folder / f"{name}.onnx")
    return network
