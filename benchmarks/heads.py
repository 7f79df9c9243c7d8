"""The model's own outputs, with gold tokens or gold events and no rules."""

from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.scoring import Figures, accuracy
from tempgraph.document import Document
from tempgraph.extract.model import load_model
from tempgraph.extract.reading import Reading
from tempgraph.extract.sentences import split_sentences
from tempgraph.extract.tokens import plain_form
from tempgraph.tree import Token, Word
from training.corpora import Split
from training.corpora.documents import timeml_documents
from training.corpora.sentences import (
    FACTUALITY_CORPORA,
    TREEBANKS,
    Marked,
    factuality,
    treebank,
)


def _read(sentences: Sequence[Sequence[str]], language: str = "en") -> Reading:
    return Reading(
        load_model(), [[Token(plain_form(f), 0, 0) for f in forms] for forms in sentences], language
    )


def syntax_figures(split: Split) -> Figures:
    for name in TREEBANKS:
        gold = treebank(name, split)
        reading = _read(
            [[word.form for word in sentence] for sentence in gold], "en" if name == "ewt" else "pt"
        )
        pairs = list(
            zip((word for sentence in gold for word in sentence), reading.words, strict=True)
        )
        yield f"Tag accuracy, {name}", accuracy(g.tag == o.tag for g, o in pairs)
        yield (
            f"Lemma accuracy, {name}",
            accuracy(g.lemma.lower() == o.lemma.lower() for g, o in pairs),
        )
        yield (
            f"LAS, {name}",
            accuracy(
                ((g.head or g).index, g.relation) == ((o.head or o).index, o.relation)
                for g, o in pairs
            ),
        )


def with_gold_events(
    corpus: str, split: Split
) -> Iterator[tuple[Document, Reading, dict[str, Word]]]:
    for gold in timeml_documents(corpus, split):
        reading = Reading(load_model(), split_sentences(gold.text, gold.language), gold.language)
        yield gold, reading, {e.id: reading.words_in(e.start, e.end)[0] for e in gold.events}


def _scores(sentences: list[Marked], task: str) -> Iterator[tuple[object, np.ndarray]]:
    for forms, labels in sentences:
        reading = _read([forms])
        (scores,) = reading.score_words("modality", [task], [reading.words[i] for i in labels])
        yield from zip(labels.values(), scores, strict=True)


def factuality_figures(split: Split) -> Figures:
    for name in FACTUALITY_CORPORA:
        pairs = np.array(
            [(label, scores[0]) for label, scores in _scores(factuality(name, split), name)]
        )
        yield f"Factuality r x 100, {name}", 100 * float(np.corrcoef(pairs.T)[0, 1])
