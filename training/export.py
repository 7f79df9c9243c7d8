"""Write a trained network as a model folder: int8 ONNX files, the tokenizer and the labels."""

import hashlib
import json
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from tokenizers import Tokenizer
from torch import Tensor, nn

from training.encoder_graph import OPSET, encoder_graph
from training.network import ATTENTION_HEADS, Network
from training.tasks import PAIR_HEADS, WORD_HEADS


def export(
    network: Network, tokenizer: Tokenizer, labels: Mapping[str, Sequence[str]], folder: Path
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    network.eval()
    weights = {name: value.numpy() for name, value in network.encoder.state_dict().items()}
    graph = encoder_graph(weights, len(network.encoder.layers), ATTENTION_HEADS)
    onnx.save(graph, folder / "encoder.onnx")
    words = {"vectors": torch.zeros(5, network.encoder.base.width)}
    pairs = words | {name: torch.arange(3) for name in ("left", "right", "distances")}
    _export_head(network.arcs, words, ["arcs"], folder / "arcs.onnx")
    for name, tasks in (WORD_HEADS | PAIR_HEADS).items():
        inputs = words if name in WORD_HEADS else pairs
        _export_head(network.heads[name], inputs, list(tasks), folder / f"{name}.onnx")
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(folder.glob("*.onnx"))))
    description = {"weights": digest.hexdigest(), "labels": labels}
    (folder / "model.json").write_text(json.dumps(description, ensure_ascii=False), "utf-8")


def _export_head(head: nn.Module, inputs: dict[str, Tensor], tasks: list[str], path: Path) -> None:
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        torch.onnx.export(
            head,
            tuple(inputs.values()),
            str(path),
            input_names=list(inputs),
            output_names=tasks,
            dynamic_axes={name: {0: f"{name}_rows"} for name in (*inputs, *tasks)},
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
