"""Which documents tell one story, judged by the names and words that they share."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Mapping
from math import hypot, log

OPENING = 1000
"""Characters of a document that are compared."""

_ALIKE = 0.15
_NAME_WEIGHT = 3
"""Two earthquakes are told in the same words, and differ in their names and numbers."""
_UNSEEN_DOCUMENTS = 20
"""Added to the count of documents, so that a word is not common only because there are few."""
_KEYS = 8
_RIVALS = 6
_WORD = re.compile(r"(?<=[\w,;] )[A-ZÀ-Þ]\w+|\w{4,}|\d[\d.,]*\d")

Vector = dict[str, float]


class _Story:
    """The sum of its documents' vectors."""

    def __init__(self, number: int) -> None:
        self.number = number
        self._sum: Vector = defaultdict(float)
        self._size = 0

    def likeness(self, vector: Vector) -> float:
        """The mean cosine with its documents."""
        shared = vector.keys() & self._sum.keys()
        return sum(vector[word] * self._sum[word] for word in shared) / self._size

    def add(self, vector: Vector) -> None:
        self._size += 1
        for word, weight in vector.items():
            self._sum[word] += weight


def story_numbers(texts: Mapping[str, str]) -> dict[str, int]:
    """The story of each document. Each is compared with a few stories, so the time is linear."""
    counts = {name: _counts(text[:OPENING]) for name, text in texts.items()}
    spread = Counter(word for words in counts.values() for word in words)
    rarity = {word: log((len(texts) + _UNSEEN_DOCUMENTS) / n) for word, n in spread.items()}
    holders: dict[str, deque[_Story]] = defaultdict(lambda: deque(maxlen=_RIVALS))
    numbers: dict[str, int] = {}
    # The fullest accounts found the stories.
    for name in sorted(counts, key=lambda name: (-len(counts[name]), name)):
        weights = {word: weight * rarity[word] for word, weight in counts[name].items()}
        length = hypot(*weights.values())
        vector = {word: weight / length for word, weight in weights.items() if spread[word] > 1}
        keys = sorted(vector, key=vector.__getitem__, reverse=True)[:_KEYS]
        rivals = Counter(story for key in keys for story in holders[key]).most_common(_RIVALS)
        scored = [(story.likeness(vector), story) for story, _ in rivals]
        likeness, home = max(scored, key=lambda pair: pair[0], default=(0, None))
        if home is None or likeness < _ALIKE:
            home = _Story(len(numbers))
        home.add(vector)
        numbers[name] = home.number
        for key in keys:
            if home not in holders[key]:
                holders[key].append(home)
    return numbers


def _counts(text: str) -> Vector:
    words = _WORD.findall(text)
    common = set(filter(str.islower, words))
    return {
        word: (1 + log(count)) * (1 if word in common else _NAME_WEIGHT)
        for word, count in Counter(map(str.lower, words)).items()
    }
