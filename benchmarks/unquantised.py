"""Run the pipeline on a training run's float weights, to measure what int8 costs."""

from collections.abc import Sequence
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch

from tempgraph.extract.distances import Indices
from tempgraph.extract.model import SHIPPED_MODEL, Model, Scores, load_model
from tempgraph.extract.windows import Window
from training.restore import restore_network


def use_weights(path: Path) -> None:
    """From now on every model runs these weights, from which the shipped one must be exported."""
    torch.set_grad_enabled(False)
    network = restore_network(SHIPPED_MODEL, load_model().labels).eval()
    network.load_state_dict(network.state_dict() | torch.load(path))

    quantised = Model.score_words

    def encode(_: Model, window: Window) -> Scores:
        pieces, first, last = map(torch.tensor, (window.pieces, window.first, window.last))
        return network.word_vectors(pieces, [len(pieces)], first, last).numpy()

    def score(
        model: Model, head: str, tasks: Sequence[str], *inputs: Scores | Indices
    ) -> list[Scores]:
        if head == "commitment":
            # This head is fitted after the export, so the run has no float weights for it.
            return quantised(model, head, tasks, np.asarray(inputs[0], np.float32))
        tensors = map(torch.tensor, inputs)
        if head == "arcs":
            return [network.arcs(*tensors).numpy()]
        reader = network.readers[head]
        outputs = dict(zip(reader.outputs, reader(*tensors), strict=True))
        return [outputs[task].numpy() for task in tasks]

    def score_pairs(
        model: Model,
        head: str,
        tasks: Sequence[str],
        vectors: Scores,
        pairs: tuple[Indices, Indices],
        distances: Indices,
    ) -> list[Scores]:
        return score(model, head, tasks, vectors, *pairs, distances)

    patch.multiple(Model, encode=encode, score_words=score, score_pairs=score_pairs).start()
