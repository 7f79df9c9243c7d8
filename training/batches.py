"""Passages to shuffled batches of windows and label ids."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from tempgraph.extract.windows import UNKNOWN_PIECE, Vocabulary
from training.passages import Passage, Taught
from training.tasks import SCORED

_BATCH_WORDS = 640
_EXCERPT_WORDS = (120, 320)
_LOWER_CASED = 0.05
_HIDDEN_PIECES = 0.03


class Excerpt(NamedTuple):
    """The passage's sentences from `start` up to `stop`, the first word being number `offset`."""

    passage: Passage
    start: int
    stop: int
    offset: int
    size: int


@dataclass
class Batch:
    """Windows laid end to end, with labels on word positions counted through the batch."""

    pieces: list[int] = field(default_factory=list)
    lengths: list[int] = field(default_factory=list)
    first: list[int] = field(default_factory=list)
    last: list[int] = field(default_factory=list)
    sentence_of: list[int] = field(default_factory=list)
    parsed: list[range] = field(default_factory=list)
    words: dict[str, list[tuple[int, float]]] = field(default_factory=lambda: defaultdict(list))
    pairs: dict[str, list[tuple[int, int, int]]] = field(default_factory=lambda: defaultdict(list))
    taught: dict[str, list[Taught]] = field(default_factory=lambda: defaultdict(list))


def excerpts(passage: Passage, chance: random.Random) -> Iterator[Excerpt]:
    """Cut at new places each time, so that every pair of neighbouring sentences gets learned."""
    edges = [0, *accumulate(map(len, passage.sentences))]
    start, wanted = 0, chance.randint(*_EXCERPT_WORDS)
    for stop in range(1, len(edges)):
        if edges[stop] - edges[start] >= wanted or stop == len(edges) - 1:
            yield Excerpt(passage, start, stop, edges[start], edges[stop] - edges[start])
            start, wanted = stop, chance.randint(*_EXCERPT_WORDS)


def plan_round(
    corpora: Mapping[str, Sequence[Passage]], shares: Mapping[str, float], seed: int
) -> list[list[Excerpt]]:
    """One round's batches. The same seed gives the same plan, which lets a run resume."""
    chance = random.Random(seed)
    chosen = [
        excerpt
        for name, passages in corpora.items()
        for passage in passages
        for excerpt in excerpts(passage, chance)
        if chance.random() < shares.get(name, 1)
    ]
    chance.shuffle(chosen)
    plan: list[list[Excerpt]] = [[]]
    for excerpt in chosen:
        if sum(member.size for member in plan[-1]) >= _BATCH_WORDS:
            plan.append([])
        plan[-1].append(excerpt)
    return plan


class Batcher:
    """Turns excerpts into a batch; with a source of chance, it adds noise for training.

    Without one, windows have the first of the sizes.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        labels: Mapping[str, Sequence[str]],
        window_sizes: Sequence[int],
    ) -> None:
        self._vocabulary, self._window_sizes = vocabulary, window_sizes
        self._ids = {
            task: {name: i for i, name in enumerate(names)} for task, names in labels.items()
        }

    def batch(self, members: Sequence[Excerpt], chance: random.Random | None = None) -> Batch:
        batch = Batch()
        for excerpt in members:
            self._add_labels(batch, excerpt)
            self._add_windows(batch, excerpt, chance)
        if chance:
            batch.pieces = [
                UNKNOWN_PIECE
                if piece > UNKNOWN_PIECE and chance.random() < _HIDDEN_PIECES
                else piece
                for piece in batch.pieces
            ]
        return batch

    def _add_windows(self, batch: Batch, excerpt: Excerpt, chance: random.Random | None) -> None:
        sentences = excerpt.passage.sentences[excerpt.start : excerpt.stop]
        if chance and chance.random() < _LOWER_CASED:
            sentences = [[form.lower() for form in forms] for forms in sentences]
        size = chance.choice(self._window_sizes) if chance else self._window_sizes[0]
        for window in self._vocabulary.windows(sentences, size):
            if "head" in excerpt.passage.words:
                batch.parsed.append(range(len(batch.first), len(batch.first) + len(window.first)))
            batch.first += [len(batch.pieces) + position for position in window.first]
            batch.last += [len(batch.pieces) + position for position in window.last]
            batch.pieces += window.pieces
            batch.lengths.append(len(window.pieces))
            for length in window.sentence_lengths:
                batch.sentence_of += [
                    batch.sentence_of[-1] + 1 if batch.sentence_of else 0
                ] * length

    def _add_labels(self, batch: Batch, excerpt: Excerpt) -> None:
        inside = range(excerpt.offset, excerpt.offset + excerpt.size)
        shift = len(batch.first) - excerpt.offset
        for task, labels in excerpt.passage.words.items():
            is_number = task == "head" or task in SCORED
            for word in inside:
                value = labels.get(word) if is_number else self._ids[task].get(labels.get(word, ""))
                if value is not None:
                    batch.words[task].append((word + shift, value))
        for task, pairs in excerpt.passage.pairs.items():
            for (left, right), label in pairs.items():
                if left in inside and right in inside and label in self._ids[task]:
                    batch.pairs[task].append((left + shift, right + shift, self._ids[task][label]))
        for task, (words, targets) in excerpt.passage.taught.items():
            rows = ((words >= inside.start) & (words < inside.stop)).all(axis=1)
            if rows.any():
                batch.taught[task].append(Taught(words[rows] + shift, targets[rows]))
