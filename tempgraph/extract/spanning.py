"""The best tree under arc scores (Chu, Liu and Edmonds).

The maintained libraries for this are under the GPL or, like networkx, slower than the encoder.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def best_tree(scores: NDArray[Any]) -> list[int]:
    """Each word's head, where `scores[d, h]` rates `h` as the head of `d`.

    There is one root, which is its own head: the word that most prefers being so.
    """
    heads: list[int] = scores.argmax(axis=1).tolist()
    roots = [word for word, head in enumerate(heads) if word == head]
    if len(roots) == 1 and not _cycle(heads):
        return heads
    arcs = scores.astype(np.float64)
    np.fill_diagonal(arcs, -np.inf)
    root = int((scores.diagonal() - arcs.max(axis=1)).argmax())
    arcs[root] = -np.inf
    arcs[root, root] = 0
    return _arborescence(arcs)


def _cycle(heads: list[int]) -> list[int]:
    visited_from = [-1] * len(heads)
    for start in range(len(heads)):
        word = start
        while visited_from[word] < 0:
            visited_from[word] = start
            word = heads[word]
        if visited_from[word] == start and heads[word] != word:
            cycle = [word]
            while heads[cycle[-1]] != word:
                cycle.append(heads[cycle[-1]])
            return cycle
    return []


def _arborescence(arcs: NDArray[np.float64]) -> list[int]:
    heads: list[int] = arcs.argmax(axis=1).tolist()
    cycle = _cycle(heads)
    if not cycle:
        return heads
    rest = [word for word in range(len(heads)) if word not in cycle]
    # The cycle becomes one last node. Giving a member an outside head costs it its present one.
    gains = arcs[cycle][:, rest] - arcs[cycle].max(axis=1, keepdims=True)
    into_cycle = arcs[rest][:, cycle]
    smaller = np.full((len(rest) + 1, len(rest) + 1), -np.inf)
    smaller[:-1, :-1] = arcs[rest][:, rest]
    smaller[-1, :-1] = gains.max(axis=0)
    smaller[:-1, -1] = into_cycle.max(axis=1)
    *outer, entry = _arborescence(smaller)
    for position, head in enumerate(outer):
        inside = head == len(rest)
        heads[rest[position]] = cycle[into_cycle[position].argmax()] if inside else rest[head]
    heads[cycle[gains[:, entry].argmax()]] = rest[entry]
    return heads
