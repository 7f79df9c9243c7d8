"""The encoder and its heads on ONNX Runtime."""

import hashlib
import json
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from tempgraph.errors import ModelError
from tempgraph.extract.distances import Indices
from tempgraph.extract.windows import Vocabulary, Window

Scores = NDArray[np.float32]

SHIPPED_MODEL = Path(__file__).parent.parent / "model"
_LARGEST_SCORE = 80
_CPU = "CPUExecutionProvider"
_GRAPHS = (
    "encoder",
    "tags",
    "arcs",
    "relations",
    "mentions",
    "modality",
    "commitment",
    "subordination",
    "order",
)


class Model:
    """A model folder, loaded. Each call runs on one core, and threads may share the object."""

    def __init__(self, folder: Path) -> None:
        for name in ("model.json", "tokenizer.json", *(f"{graph}.onnx" for graph in _GRAPHS)):
            if not (folder / name).is_file():
                raise ModelError(f"{folder} has no {name}; give a folder that training wrote")
        source = (folder / "model.json").read_bytes()
        description = json.loads(source)
        self.version = hashlib.sha256(source).hexdigest()[:12]
        weights = description.get("calibration", {})
        self.calibration = {task: np.array(rows, np.float32) for task, rows in weights.items()}
        self.labels: dict[str, list[str]] = description["labels"]
        self.vocabulary = Vocabulary(Tokenizer.from_file(str(folder / "tokenizer.json")))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # Memory patterns are kept for each input length, of which text has hundreds.
        options.enable_mem_pattern = False
        # The graphs are written in their fused form, so optimising them only slows the start.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        providers = _providers()
        self._graphs = {
            graph: onnxruntime.InferenceSession(
                folder / f"{graph}.onnx", options, providers=providers
            )
            for graph in _GRAPHS
        }
        self.order_outputs = [output.name for output in self._graphs["order"].get_outputs()]

    def encode(self, window: Window) -> Scores:
        """One vector for each word of the window."""
        pieces = np.array(window.pieces, dtype=np.int64)
        (hidden,) = self._graphs["encoder"].run(None, {"pieces": pieces})
        vectors: Scores = hidden[window.first] + hidden[window.last]
        return vectors

    def score_words(self, head: str, tasks: Sequence[str], vectors: Scores) -> list[Scores]:
        """For each task, a row of scores for each word."""
        scores: list[Scores] = self._graphs[head].run(tasks, {"vectors": vectors})
        return scores

    def score_pairs(
        self,
        head: str,
        tasks: Sequence[str],
        vectors: Scores,
        pairs: tuple[Indices, Indices],
        distances: Indices,
    ) -> list[Scores]:
        """For each task, a row of scores for each pair of rows of `vectors`."""
        inputs = {"vectors": vectors, "left": pairs[0], "right": pairs[1], "distances": distances}
        scores: list[Scores] = self._graphs[head].run(tasks, inputs)
        return scores


def _providers() -> list[str]:
    """The one that the user asks for, such as a GPU's, and the CPU's for what that cannot run."""
    asked, installed = os.environ.get("TEMPGRAPH_PROVIDER"), onnxruntime.get_available_providers()
    if asked and asked not in installed:
        raise ModelError(
            f"TEMPGRAPH_PROVIDER is {asked}, but ONNX Runtime has only {', '.join(installed)}; "
            "for a GPU, install onnxruntime-gpu in its place"
        )
    return list(dict.fromkeys([asked or _CPU, _CPU]))


@cache
def load_model(folder: Path = SHIPPED_MODEL) -> Model:
    return Model(folder)


def softmax(scores: NDArray[Any]) -> Scores:
    """For each row. NumPy is slow at the maximum and sum of short rows, so neither is used."""
    powers = np.exp(np.clip(scores, -_LARGEST_SCORE, _LARGEST_SCORE))
    probabilities: Scores = powers / (powers @ np.ones((powers.shape[-1], 1), np.float32))
    return probabilities
