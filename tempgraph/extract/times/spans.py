"""The encoder's own time spans, for what the grammar reads only in part or not at all."""

from collections.abc import Iterator
from typing import NamedTuple, cast

import numpy as np

from tempgraph.document import TimeType
from tempgraph.extract.model import Scores
from tempgraph.extract.reading import Reading
from tempgraph.tree import Word

_INSIDE = 0.5
_SURE = 0.8


class Span(NamedTuple):
    words: list[Word]
    type: TimeType


def sure_spans(reading: Reading, chances: Scores) -> Iterator[Span]:
    """The spans whose words the encoder is sure of, given each word's chances of each label."""
    labels = reading.model.labels["time"]
    support = 1 - chances[:, 0]
    (inside,) = np.nonzero(support >= _INSIDE)
    best = [labels[label] for label in (chances[inside, 1:].argmax(axis=1) + 1).tolist()]
    spans: list[Span] = []
    for index, label in zip(inside.tolist(), best, strict=True):
        if not spans or label.startswith("B") or spans[-1].words[-1].index != index - 1:
            spans.append(Span([], cast(TimeType, label[2:])))
        spans[-1].words.append(reading.words[index])
    for span in spans:
        first, last = span.words[0].index, span.words[-1].index
        is_whole = reading.sentence_of[first] == reading.sentence_of[last]
        if is_whole and support[first : last + 1].min() >= _SURE:
            yield span
