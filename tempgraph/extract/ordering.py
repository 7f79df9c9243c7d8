"""The learned pair scorer: the order head's outputs and the rules' verdict, calibrated together."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from tempgraph.document import DOCUMENT_DATE, Event, Time
from tempgraph.errors import ModelError
from tempgraph.extract.distances import near_pairs
from tempgraph.extract.model import Scores, softmax
from tempgraph.extract.reading import Reading
from tempgraph.tree import Word

Pair = tuple[Word, Word]
"""The earlier word first. A word with itself stands for it and the document date."""

VERDICTS = 17
"""No verdict, and the sixteen relations."""
KINDS = 4
"""An event with the document date, with a time after or before it, or with another event."""
MARKS = VERDICTS + KINDS
_LEAST_CHANCE = 1e-3
_NOUN_PARTS = ("NOUN", "PROPN", "ADJ", "VERB")


class Pairs:
    """The pairs of a text's events and times."""

    def __init__(
        self,
        reading: Reading,
        events: Mapping[Word, Event],
        times: Mapping[Word, Time],
        time_words: Mapping[Word, Word],
    ) -> None:
        self._reading, self.labels = reading, reading.model.labels
        # The head reads a time at its last word.
        ends = {head: word for word, head in sorted(time_words.items(), key=lambda w: w[0].index)}
        self.nodes: dict[Word, Event | Time] = {ends[head]: t for head, t in times.items()}
        self.nodes |= events
        self._events = {word.index for word in events}

    def near(self) -> list[Pair]:
        words, sentence_of = self._reading.words, self._reading.sentence_of.tolist()
        pairs = near_pairs(sorted(word.index for word in self.nodes), self._events, sentence_of)
        return [(words[left], words[right]) for left, right in pairs]

    def share_sentence(self, pair: Pair) -> bool:
        first, second = self._reading.sentence_of[[word.index for word in pair]]
        return bool(first == second)

    def labels_noun(self, time: Event | Time) -> bool:
        """Whether a time stands inside a noun phrase, as in "the 3 May raid" or "Monday's vote"."""
        words = self._reading.words
        first, *_ = own = self._reading.words_in(time.start, time.end)
        after = words[own[-1].index + 1 : own[-1].index + 2]
        has_article = first.index > 0 and words[first.index - 1].tag == "DET"
        return any(w.form == "'s" or (has_article and w.tag in _NOUN_PARTS) for w in after)

    def ids(self, pairs: Sequence[Pair]) -> list[tuple[str, str]]:
        return [(self.nodes[a].id, DOCUMENT_DATE if a is b else self.nodes[b].id) for a, b in pairs]

    def features(self, pairs: Sequence[Pair], verdicts: Sequence[int]) -> Scores:
        """Each output's log probabilities, the verdict, and what kind of pair it is."""
        chances = self._reading.pair_chances("order", self._reading.model.order_outputs, pairs)
        kinds = [
            0 if a is b else (a.index in self._events) + 2 * (b.index in self._events)
            for a, b in pairs
        ]
        marks = [np.eye(VERDICTS)[np.array(verdicts, int)], np.eye(KINDS)[np.array(kinds, int)]]
        return np.hstack([np.log(np.hstack(chances) + _LEAST_CHANCE), *marks], dtype=np.float32)

    def chances(self, features: Scores, *tasks: str) -> Iterator[Scores]:
        """For each task, each pair's calibrated probabilities."""
        if not self._reading.model.calibration:
            raise ModelError("the model has no calibration; train it again with this release")
        return (softmax(features @ self._reading.model.calibration[task]) for task in tasks)
