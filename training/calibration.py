"""Fit the pair scorer's last layer, which weighs the order head against the rules' verdict.

The head has learned its training pairs by heart, so this one layer is fitted on dev.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from tempgraph.extract.model import Model
from tempgraph.extract.ordering import KINDS, MARKS
from training.corpora.documents import timeml_documents
from training.export import describe
from training.gold_pairs import GoldPairs

_TASKS = ("start", "dense", "timeml", "tempeval", "linked")
# How strongly the weights of the other outputs, and of the marks, are drawn to nothing. Dev is
# small, and cross-validation on it finds that looser ones score worse than the head alone.
_OUTPUT_PULL, _MARK_PULL = 3000.0, 30.0


def examples(documents: Iterable[GoldPairs], task: str) -> Iterator[tuple[NDArray[Any], list[int]]]:
    """For each document, the features of its labelled pairs and their labels' numbers."""
    for gold in documents:
        labels = gold.stages.reading.model.labels[task]
        if known := [
            (pair, labels.index(k)) for pair, k in gold.labelled(task) if pair and k in labels
        ]:
            yield gold.features([pair for pair, _ in known]), [label for _, label in known]


def unweighted(model: Model, task: str) -> NDArray[Any]:
    """The weights under which the scorer repeats the head's own output."""
    sizes = [len(model.labels[output]) for output in model.order_outputs]
    first = sum(sizes[: model.order_outputs.index(task)])
    return np.eye(sum(sizes) + MARKS, len(model.labels[task]), -first, np.float32)


def fit_weights(start: NDArray[Any], features: NDArray[Any], labels: list[int]) -> NDArray[Any]:
    """Logistic regression. The head's own output is scaled freely; the rest is drawn to nothing."""
    inputs, gold, own = torch.tensor(features), torch.tensor(labels), torch.tensor(start)
    scale, change = torch.ones(1, requires_grad=True), torch.zeros_like(own, requires_grad=True)
    is_output = torch.arange(len(own)) < len(own) - MARKS
    stiffness = torch.where(is_output, _OUTPUT_PULL, _MARK_PULL)[:, None]
    centre = inputs.mean(0) * is_output
    bias = torch.zeros(own.shape[1], requires_grad=True)
    optimizer = torch.optim.LBFGS(
        [scale, change, bias], max_iter=100, line_search_fn="strong_wolfe"
    )

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        scores = inputs @ (own * scale + change) - centre @ change + bias
        total = torch.nn.functional.cross_entropy(scores, gold, reduction="sum")
        total = total + (stiffness * change**2).sum() + _MARK_PULL * (bias**2).sum()
        torch.autograd.backward(total)
        return total

    optimizer.step(loss)  # type: ignore[no-untyped-call]
    with torch.no_grad():
        weights = own * scale + change
        # Every pair is of one kind, so the kinds' rows hold the bias.
        weights[-KINDS:] += bias - centre @ change
    return weights.numpy()


def calibrate(folder: Path) -> None:
    """Write the weights into an exported model's description."""
    model = Model(folder)
    corpora = {
        name: [GoldPairs(document, model) for document in timeml_documents(name, "dev")]
        for name in ("timebank", "aquaint", "timebankpt")
    }
    weights = {}
    for task in _TASKS:
        names = ["timebankpt"] if task == "tempeval" else ["timebank", "aquaint"]
        features, labels = zip(*examples((g for n in names for g in corpora[n]), task), strict=True)
        fitted = fit_weights(unweighted(model, task), np.vstack(features), [*chain(*labels)])
        weights[task] = fitted.astype(float).round(3).tolist()
    describe(folder, {"labels": model.labels, "calibration": weights})
