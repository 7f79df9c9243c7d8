"""Fit the head that scores a clause together with the predicate above it.

It needs trees, so it is fitted last, on the exported encoder's own reading of the corpora.
"""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tempgraph.extract.model import Model
from training.corpora.factuality import FACTUALITY_CORPORA, factuality, read_forms
from training.export import export_head
from training.network import commitment_head

_ROUNDS, _BATCH, _RATE, _DECAY = 6, 128, 1e-3, 0.1
_HIDDEN_INPUTS = 0.15


def _examples(model: Model) -> tuple[Tensor, Tensor, Tensor]:
    """Each target's vectors, the number of its corpus, and its score."""
    vectors, corpora = [], []
    scores: list[float] = []
    for number, name in enumerate(FACTUALITY_CORPORA):
        for sentences, labels in factuality(name, "train"):
            reading = read_forms(sentences, model=model)
            vectors.append(reading.with_governors([reading.words[i] for i in labels]))
            corpora += [number] * len(labels)
            scores += labels.values()
    return torch.tensor(np.vstack(vectors)), torch.tensor(corpora), torch.tensor(scores).float()


def fit_commitment(folder: Path) -> None:
    """The teacher's scores are left out, since they make this head worse on dev."""
    vectors, corpora, scores = _examples(Model(folder))
    torch.manual_seed(0)
    head = commitment_head()
    batches = [b for _ in range(_ROUNDS) for b in torch.split(torch.randperm(len(scores)), _BATCH)]
    optimizer = torch.optim.AdamW(head.parameters(), _RATE, weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _RATE, total_steps=len(batches))
    for batch in batches:
        outputs = torch.cat(head(functional.dropout(vectors[batch], _HIDDEN_INPUTS)), dim=1)
        guesses = outputs.gather(1, corpora[batch, None])[:, 0]
        optimizer.zero_grad()
        torch.autograd.backward(functional.mse_loss(guesses, scores[batch]))
        optimizer.step()
        schedule.step()
    export_head("commitment", head.eval(), folder)
