"""Which documents tell one story, judged by the names and words that they share."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Mapping
from math import hypot, log

OPENING = 3000
"""Characters of a document that are compared."""

_ALIKE = 0.3
_NAME_WEIGHT = 2.0
_KEYS = 6
_RIVALS = 12
_WORD = re.compile(r"(?<=[\w,;] )([A-ZÀ-Þ]\w+)|(\w{5,}|\d[\d.,]*\d)")

Vector = dict[str, float]


def story_numbers(texts: Mapping[str, str]) -> dict[str, int]:
    """The story of each document. Each is compared with a few others, so the time is linear."""
    vectors = [_vector(text[:OPENING]) for text in texts.values()]
    stories = list(range(len(vectors)))

    def root(number: int) -> int:
        while stories[number] != number:
            stories[number] = number = stories[stories[number]]
        return number

    holders: dict[str, deque[int]] = defaultdict(lambda: deque(maxlen=_RIVALS))
    for number, vector in enumerate(vectors):
        keys = sorted(vector, key=vector.__getitem__, reverse=True)[:_KEYS]
        rivals = Counter(other for key in keys for other in holders[key])
        for other, _ in rivals.most_common(_RIVALS):
            if root(other) != root(number) and _cosine(vector, vectors[other]) >= _ALIKE:
                stories[root(number)] = root(other)
        for key in keys:
            holders[key].append(number)
    return {name: root(number) for number, name in enumerate(texts)}


def _vector(text: str) -> Vector:
    found = _WORD.findall(text)
    names = {name.lower() for name, _ in found}
    counts = Counter((name or word).lower() for name, word in found)
    weights = {w: (1 + log(n)) * (_NAME_WEIGHT if w in names else 1) for w, n in counts.items()}
    length = hypot(*weights.values())
    return {word: weight / length for word, weight in weights.items()}


def _cosine(first: Vector, second: Vector) -> float:
    return sum(first[word] * second[word] for word in first.keys() & second.keys())
