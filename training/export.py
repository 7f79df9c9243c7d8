"""Write a trained network as a model folder: int8 ONNX files, the tokenizer and the labels."""

import hashlib
import json
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from tokenizers import Tokenizer
from torch import nn

from training.encoder_graph import OPSET, encoder_graph
from training.network import STUDENT, Network, PairHead, WordHead, commitment_head


def export(
    network: Network, tokenizer: Tokenizer, labels: Mapping[str, Sequence[str]], folder: Path
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    network.eval()
    weights = {name: value.numpy() for name, value in network.encoder.state_dict().items()}
    graph = encoder_graph(weights, len(network.encoder.layers), STUDENT.head_size)
    onnx.save(graph, folder / "encoder.onnx")
    heads = {"arcs": network.arcs, "commitment": commitment_head().eval(), **network.readers}
    for name, head in heads.items():
        export_head(name, head, folder)
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    describe(folder, {"labels": labels})


def describe(folder: Path, description: Mapping[str, Any]) -> None:
    """Write `model.json`. It names the weights, so that its own hash is the model's version."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(folder.glob("*.onnx"))))
    text = json.dumps({**description, "weights": digest.hexdigest()}, ensure_ascii=False)
    (folder / "model.json").write_text(text, "utf-8")


def export_head(name: str, head: nn.Module, folder: Path) -> None:
    path = folder / f"{name}.onnx"
    tasks = list(head.outputs) if isinstance(head, WordHead | PairHead) else [name]
    width = head.hidden.in_features if isinstance(head, WordHead) else STUDENT.width
    inputs = {"vectors": torch.zeros(5, width)}
    if isinstance(head, PairHead):
        inputs |= {key: torch.arange(3) for key in ("left", "right", "distances")}
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        torch.onnx.export(
            head,
            tuple(inputs.values()),
            str(path),
            input_names=list(inputs),
            output_names=tasks,
            dynamic_axes={key: {0: f"{key}_rows"} for key in (*inputs, *tasks)},
            opset_version=OPSET,
            dynamo=False,
        )
    quantize_dynamic(
        onnx.load(path),
        path,
        op_types_to_quantize=["MatMul"],
        per_channel=True,
        reduce_range=True,
        weight_type=QuantType.QInt8,
    )
