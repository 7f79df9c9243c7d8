"""Which pairs of words the pair heads read, and how far apart they see them."""

from collections.abc import Container, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]

_STEPS = np.array([-20, -11, -7, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 8, 12, 21])
_SAME_SENTENCE = len(_STEPS) + 1
_FARTHEST_SENTENCE = 3
TO_DOCUMENT_DATE = _SAME_SENTENCE + _FARTHEST_SENTENCE
DISTANCES = TO_DOCUMENT_DATE + 1
_REACH = 14


def near_pairs(
    words: Sequence[int], events: Container[int], sentence_of: Sequence[int]
) -> Iterator[tuple[int, int]]:
    """Each event with itself, and with the events and times of its own and the next sentence."""
    for position, left in enumerate(words):
        for right in words[position : position + _REACH]:
            if sentence_of[right] > sentence_of[left] + 1:
                break
            if left in events or right in events:
                yield left, right


def word_distances(left: Indices, right: Indices) -> Indices:
    """Buckets for pairs within one sentence."""
    return np.searchsorted(_STEPS, right - left, side="right")


def pair_distances(left: Indices, right: Indices, sentence_of: Indices) -> Indices:
    """Buckets for any pairs. A word paired with itself stands for it and the document date."""
    apart = np.minimum(np.abs(sentence_of[right] - sentence_of[left]), _FARTHEST_SENTENCE)
    buckets = np.where(apart > 0, _SAME_SENTENCE - 1 + apart, word_distances(left, right))
    return np.where(left == right, TO_DOCUMENT_DATE, buckets)
