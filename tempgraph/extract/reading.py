"""One pass of the encoder over a document: trees, and the scores that later stages read."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, islice

import numpy as np

from tempgraph.extract.distances import pair_distances, word_distances
from tempgraph.extract.lemmas import choose_lemma
from tempgraph.extract.model import Model, Scores, softmax
from tempgraph.extract.spanning import best_tree
from tempgraph.extract.tokens import plain_form
from tempgraph.extract.windows import Window
from tempgraph.tree import Sentence, Token, Word, attach

_MENTION_TASKS = (
    "timebank_event", "aquaint_event", "timebankpt_event", "silver_event", "time", "silver_time",
)  # fmt: skip
_WINDOWS_PER_TURN = 32
_PAIRS_PER_CALL = 2000
# Another parser may give a sentence that is too long for one window.
_LONGEST_PART = 250
_SCRIPT_MARGIN = 7
_MOST_SCRIPTS = 8


def _encoded(model: Model, windows: Iterator[Window]) -> Iterator[tuple[Window, Scores]]:
    """The encoder's weights empty the processor's cache, so it takes its turn less often."""
    while turn := list(islice(windows, _WINDOWS_PER_TURN)):
        yield from [(window, model.encode(window)) for window in turn]


class Reading:
    """The trees of a text, and the model's view of each word. `trees` are another parser's."""

    def __init__(
        self,
        model: Model,
        sentences: Sequence[Sequence[Token | Word]],
        language: str,
        trees: Sequence[Sentence] | None = None,
    ) -> None:
        self.model, self._language = model, language
        self.sentences: list[Sentence] = list(trees or ())
        self.words = [word for sentence in self.sentences for word in sentence]
        for word in self.words:
            word.form = plain_form(word.form)
        vectors, mentions = [], []
        tokens = (token for sentence in sentences for token in sentence)
        parts = [
            [token.form for token in sentence[start : start + _LONGEST_PART]]
            for sentence in sentences
            for start in range(0, len(sentence), _LONGEST_PART)
        ]
        for window, encoded in _encoded(model, model.vocabulary.windows(parts)):
            if not trees:
                self._parse(list(islice(tokens, len(encoded))), window.sentence_lengths, encoded)
            mentions.append(model.score_words("mentions", _MENTION_TASKS, encoded))
            vectors.append(encoded.astype(np.float16))
        self._vectors = np.concatenate(vectors)
        self._mentions = {
            task: softmax(np.concatenate(parts))
            for task, parts in zip(_MENTION_TASKS, zip(*mentions, strict=True), strict=True)
        }
        self.sentence_of = np.repeat(np.arange(len(sentences)), list(map(len, sentences)))
        self._starts = [word.start for word in self.words]
        self._ends = [word.end for word in self.words]

    def blended(self, shares: Mapping[str, float]) -> Scores:
        """Each word's probabilities under a mixture of the corpora's outputs."""
        mixed: Scores = np.sum([self._mentions[task] * share for task, share in shares.items()], 0)
        return mixed

    def words_in(self, start: int, end: int) -> list[Word]:
        """The words that share a character with the span."""
        return self.words[bisect_right(self._ends, start) : bisect_left(self._starts, end)]

    def score_words(self, head: str, tasks: Sequence[str], words: Sequence[Word]) -> list[Scores]:
        vectors = self._vectors[[word.index for word in words]].astype(np.float32)
        return self.model.score_words(head, tasks, vectors)

    def with_governors(self, words: Sequence[Word]) -> Scores:
        """Each word's vector, and beside it that of the predicate above its clause, if any."""
        vectors = np.zeros((len(words), 2, self._vectors.shape[1]), np.float32)
        for row, word in zip(vectors, words, strict=True):
            row[0] = self._vectors[word.index]
            if above := (word.head if word.relation == "cop" and word.head else word).head:
                row[1] = self._vectors[above.index]
        return vectors.reshape(len(words), -1)

    def commitment(self, task: str, words: Sequence[Word]) -> list[float]:
        """How far the writer stands by each embedded clause, from -3 to 3."""
        (scores,) = self.model.score_words("commitment", [task], self.with_governors(words))
        return [float(score) for score in scores[:, 0]]

    def pair_chances(
        self, head: str, tasks: Sequence[str], pairs: Sequence[tuple[Word, Word]]
    ) -> list[Scores]:
        """For each task, a row of probabilities for each pair."""
        parts = [[np.zeros((0, len(self.model.labels[task])), np.float32) for task in tasks]]
        for start in range(0, len(pairs), _PAIRS_PER_CALL):
            ends = np.array([(a.index, b.index) for a, b in pairs[start : start + _PAIRS_PER_CALL]])
            used, rows = np.unique(ends.T.ravel(), return_inverse=True)
            scores = self.model.score_pairs(
                head,
                tasks,
                self._vectors[used].astype(np.float32),
                (rows[: len(ends)], rows[len(ends) :]),
                pair_distances(ends[:, 0], ends[:, 1], self.sentence_of),
            )
            parts.append(scores)
        return [softmax(np.concatenate(rows)) for rows in zip(*parts, strict=True)]

    def label_pairs(
        self, head: str, task: str, pairs: Sequence[tuple[Word, Word]]
    ) -> Iterator[tuple[str, float]]:
        """Each pair's likeliest label, with its probability."""
        (chances,) = self.pair_chances(head, [task], pairs)
        return zip(self._best(task, chances), chances.max(axis=1).tolist(), strict=True)

    def _best(self, task: str, scores: Scores) -> list[str]:
        labels = self.model.labels[task]
        return [labels[index] for index in scores.argmax(axis=1).tolist()]

    def _parse(self, tokens: list[Token | Word], lengths: list[int], vectors: Scores) -> None:
        model = self.model
        tags, features, scripts = model.score_words("tags", ["tag", "features", "lemma"], vectors)
        (arcs,) = model.score_words("arcs", ["arcs"], vectors)
        spans = [slice(end - n, end) for n, end in zip(lengths, accumulate(lengths), strict=True)]
        trees = [best_tree(arcs[span, span]) for span in spans]
        dependents = np.arange(len(tokens))
        heads = np.array([s.start + h for s, tree in zip(spans, trees, strict=True) for h in tree])
        (relations,) = model.score_pairs(
            "relations",
            ["relation"],
            vectors,
            (dependents, heads),
            word_distances(dependents, heads),
        )
        is_root = dependents == heads
        relations[:, model.labels["relation"].index("root")] = np.where(is_root, np.inf, -np.inf)
        columns = zip(
            tokens,
            self._best("tag", tags),
            self._best("features", features),
            self._scripts(scripts),
            self._best("relation", relations),
            strict=True,
        )
        words = [
            Word(
                index,
                token,
                choose_lemma(token.form, tag, marks, edits, self._language),
                tag,
                marks,
                label,
            )
            for index, (token, tag, marks, edits, label) in enumerate(columns, len(self.words))
        ]
        self.words += words
        self.sentences += [attach(words[s], tree) for s, tree in zip(spans, trees, strict=True)]

    def _scripts(self, scores: Scores) -> list[tuple[str, ...]]:
        """Each word's best edit scripts. A clear winner stands alone."""
        names = self.model.labels["lemma"]
        close = np.flatnonzero(scores > scores.max(axis=1, keepdims=True) - _SCRIPT_MARGIN)
        ranked = close[np.argsort(-scores.ravel()[close], kind="stable")]
        scripts: list[tuple[str, ...]] = [()] * len(scores)
        for place in ranked.tolist():
            row, column = divmod(place, len(names))
            if len(scripts[row]) < _MOST_SCRIPTS:
                scripts[row] += (names[column],)
        return scripts
