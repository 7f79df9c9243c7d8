"""How far apart the two words of a pair lie, as the pair heads see it."""

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]

_STEPS = np.array([-20, -11, -7, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 8, 12, 21])
_SAME_SENTENCE = len(_STEPS) + 1
_FARTHEST_SENTENCE = 3
TO_DOCUMENT_DATE = _SAME_SENTENCE + _FARTHEST_SENTENCE
DISTANCES = TO_DOCUMENT_DATE + 1


def word_distances(left: Indices, right: Indices) -> Indices:
    """Buckets for pairs within one sentence."""
    return np.searchsorted(_STEPS, right - left, side="right")


def pair_distances(left: Indices, right: Indices, sentence_of: Indices) -> Indices:
    """Buckets for any pairs. A word paired with itself stands for it and the document date."""
    apart = np.minimum(np.abs(sentence_of[right] - sentence_of[left]), _FARTHEST_SENTENCE)
    buckets = np.where(apart > 0, _SAME_SENTENCE - 1 + apart, word_distances(left, right))
    return np.where(left == right, TO_DOCUMENT_DATE, buckets)
