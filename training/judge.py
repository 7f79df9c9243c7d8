"""The teacher's factuality scores for text that has none."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch

from tempgraph.extract.distances import Indices
from training.batches import Batcher, Excerpt, plan_round
from training.corpora.factuality import read_forms
from training.fit import batch_vectors, mixed_precision
from training.network import Network, score
from training.passages import Passage, Taught
from training.teacher import EVENT_CHANCE


def _targets(passage: Passage) -> dict[str, list[int]]:
    """The words that each corpus would score, going by the shipped model's trees and events."""
    reading = read_forms(passage.sentences)
    is_event = reading.blended({"timebank_event": 1})[:, 0] < 1 - EVENT_CHANCE
    predicates = [w for w in reading.words if w.tag == "VERB" or w.dependent("cop")]
    embedded = [word for word in reading.words if word.relation == "ccomp"]
    every = sorted({*(word.index for word in predicates), *np.flatnonzero(is_event).tolist()})
    targets = {
        "uds_ih2": every,
        "uw": every,
        "commitmentbank": [w.index for word in embedded for w in (word, *word.dependents("cop"))],
    }
    return {
        task: [word for word in words if word not in passage.words.get(task, ())]
        for task, words in targets.items()
    }


@torch.no_grad()
def judge(
    network: Network, batcher: Batcher, passages: Sequence[Passage]
) -> list[dict[str, Taught]]:
    """Each passage's lessons. Short passages share a batch."""
    network.eval()
    targets = {id(passage): _targets(passage) for passage in passages}
    parts: dict[int, dict[str, list[Taught]]] = defaultdict(lambda: defaultdict(list))
    for members in plan_round({"all": passages}, {}, seed=0):
        with mixed_precision():
            vectors = batch_vectors(network, batcher.batch(members))
            for excerpt, own in zip(
                members, torch.split(vectors, [m.size for m in members]), strict=True
            ):
                for task, words in targets[id(excerpt.passage)].items():
                    lesson = _lesson(network, task, excerpt, own, np.array(words, int))
                    parts[id(excerpt.passage)][task].append(lesson)
    return [
        {task: Taught.joined(rows) for task, rows in parts[id(passage)].items()}
        for passage in passages
    ]


def _lesson(
    network: Network, task: str, excerpt: Excerpt, vectors: torch.Tensor, words: Indices
) -> Taught:
    inside = words[(words >= excerpt.offset) & (words < excerpt.offset + excerpt.size), None]
    scores = score(network.readers["modality"], task, vectors, inside - excerpt.offset, inside)
    return Taught(inside, scores.clamp(-3, 3).half().numpy())
