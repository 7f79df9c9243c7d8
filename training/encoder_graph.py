"""Write the encoder as an ONNX graph of ONNX Runtime's fused operators.

The graph reads one window at a time. That needs no padding or mask, and activations are
quantised within the window, so a result never depends on the text that was read beside it.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

OPSET = 17
_FUSED = "com.microsoft"
# Seven bits: processors without VNNI add two products in 16 bits, which eight would overflow.
_WEIGHT_LIMIT = 63
_EMBEDDING_LIMIT = 127
NORM_EPSILON = 1e-12


def _quantise(matrix: NDArray[Any], axis: int, limit: int) -> tuple[NDArray[Any], NDArray[Any]]:
    scale = np.maximum(np.abs(matrix).max(axis=axis, keepdims=True), 1e-8) / limit
    return np.round(matrix / scale).astype(np.int8), scale.astype(np.float32)


class _Graph:
    def __init__(self, weights: Mapping[str, NDArray[Any]]) -> None:
        self.weights = weights
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def add(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
            names.append(value if isinstance(value, str) else self.constants[-1].name)
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def linear(self, name: str, source: str) -> str:
        matrix, scale = _quantise(self.weights[f"{name}.weight"].T, 0, _WEIGHT_LIMIT)
        bias = self.weights[f"{name}.bias"]
        return self.add(
            "DynamicQuantizeMatMul", source, matrix, scale.ravel(), "", bias, domain=_FUSED
        )

    def attend(self, name: str, source: str, head_size: int) -> str:
        matrix, scale = _quantise(self.weights[f"{name}.weight"].T, 0, _WEIGHT_LIMIT)
        values, step, zero = (f"{name}.{part}" for part in ("values", "step", "zero"))
        self.nodes.append(helper.make_node("DynamicQuantizeLinear", [source], [values, step, zero]))
        inputs = (values, matrix, self.weights[f"{name}.bias"], step, scale.ravel(), "", zero)
        heads = scale.size // (3 * head_size)
        return self.add("QAttention", *inputs, num_heads=heads, domain=_FUSED)

    def add_and_norm(self, name: str, first: str, second: str) -> str:
        scale, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return self.add(
            "LayerNormalization", self.add("Add", first, second), scale, bias, epsilon=NORM_EPSILON
        )

    def embed(self) -> str:
        table, scale = _quantise(self.weights["pieces.weight"], 1, _EMBEDDING_LIMIT)
        rows = self.add("Cast", self.add("Gather", table, "pieces"), to=TensorProto.FLOAT)
        pieces = self.add("Mul", rows, self.add("Gather", scale, "pieces"))
        zero = np.array([0])
        length = self.add("Shape", "pieces")
        positions = self.add("Slice", self.weights["positions.weight"], zero, length, zero)
        return self.add("Unsqueeze", self.add_and_norm("norm", pieces, positions), zero)

    def layer(self, name: str, source: str, head_size: int) -> str:
        attended = self.attend(f"{name}.attention", source, head_size)
        mixed = self.add_and_norm(f"{name}.mix_norm", self.linear(f"{name}.mix", attended), source)
        wide = self.add("Gelu", self.linear(f"{name}.widen", mixed), domain=_FUSED)
        return self.add_and_norm(f"{name}.norm", self.linear(f"{name}.narrow", wide), mixed)


def encoder_graph(
    weights: Mapping[str, NDArray[Any]], layers: int, head_size: int
) -> onnx.ModelProto:
    """The int8 graph from a window's piece ids to one vector for each piece."""
    graph = _Graph(weights)
    hidden = graph.embed()
    for index in range(layers):
        hidden = graph.layer(f"layers.{index}", hidden, head_size)
    output = graph.add("Squeeze", hidden, np.array([0]))
    width = len(weights["norm.bias"])
    return helper.make_model(
        helper.make_graph(
            graph.nodes,
            "encoder",
            [helper.make_tensor_value_info("pieces", TensorProto.INT64, ["length"])],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, ["length", width])],
            graph.constants,
        ),
        opset_imports=[helper.make_opsetid("", OPSET), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    )
