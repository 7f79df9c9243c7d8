"""The model's own outputs, with gold tokens or gold events and no rules."""

from collections.abc import Iterator

import numpy as np

from benchmarks.scoring import Figures, accuracy
from tempgraph.document import Document
from tempgraph.extract.model import load_model
from tempgraph.extract.reading import Reading
from tempgraph.extract.sentences import split_sentences
from tempgraph.tree import Word
from training.corpora import Split
from training.corpora.documents import timeml_documents
from training.corpora.factuality import FACTUALITY_CORPORA, Scored, factuality, read_forms
from training.corpora.sentences import TREEBANKS, treebank

# The other corpora score embedded clauses alone.
_OF_ANY_EVENT = ("uds_ih2", "uw")


def syntax_figures(split: Split) -> Figures:
    for name in TREEBANKS:
        gold = treebank(name, split)
        reading = read_forms(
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


def _scores(examples: list[Scored], task: str) -> Iterator[tuple[float, float]]:
    for sentences, labels in examples:
        reading = read_forms(sentences)
        words = [reading.words[i] for i in labels]
        if task in _OF_ANY_EVENT:
            scores = reading.score_words("modality", [task], words)[0][:, 0].tolist()
        else:
            scores = reading.commitment(task, words)
        yield from zip(labels.values(), scores, strict=True)


def factuality_figures(split: Split) -> Figures:
    for name in FACTUALITY_CORPORA:
        pairs = np.array(list(_scores(factuality(name, split), name)))
        yield f"Factuality r x 100, {name}", 100 * float(np.corrcoef(pairs.T)[0, 1])
