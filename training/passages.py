"""Corpora as passages: consecutive sentences with labels on words and on pairs of words."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import accumulate, permutations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tempgraph.document import DOCUMENT_DATE, Document, Span
from tempgraph.extract.distances import near_pairs
from tempgraph.extract.lemmas import edit_script
from tempgraph.extract.sentences import split_sentences
from tempgraph.extract.tokens import plain_form
from tempgraph.tree import Sentence
from training.corpora import Split, orderings
from training.corpora.documents import timeml_documents, wikiwars_documents
from training.corpora.factuality import Scored, factuality
from training.corpora.portuguese_modals import portuguese_senses
from training.corpora.sentences import Marked, letters, modal_senses, moverb, treebank

NOTHING = "O"
_FEATURES = (
    "Definite", "Gender", "Mood", "Number", "Person", "Polarity", "Poss", "PronType", "Reflex",
    "Tense", "VerbForm", "Voice",
)  # fmt: skip
# TIMEX2 takes in trailing clauses where TIMEX3 stops, so its long spans teach nothing.
_LONGEST_TIMEX2 = 6


class Taught(NamedTuple):
    """A teacher's probabilities or scores. A row of `words` is one word or a pair."""

    words: NDArray[Any]
    targets: NDArray[Any]

    @classmethod
    def joined(cls, parts: Iterable[tuple[NDArray[Any], NDArray[Any]]]) -> "Taught":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


@dataclass
class Passage:
    """Labels by task, on word positions counted through the passage.

    A pair of a word with itself stands for that word and the document date.
    """

    sentences: list[list[str]]
    words: dict[str, dict[int, Any]] = field(default_factory=dict)
    pairs: dict[str, dict[tuple[int, int], str]] = field(default_factory=dict)
    taught: dict[str, Taught] = field(default_factory=dict)


def corpus_passages(split: Split) -> dict[str, list[Passage]]:
    """Every corpus that has this split, by name."""
    corpora = {
        "ewt": _treebank_passages(treebank("ewt", split), factuality("uds_ih2", split)),
        "bosque": _treebank_passages(treebank("bosque", split), []),
        "wikiwars": [_wikiwars_passage(document) for document in wikiwars_documents(split)],
        "modal_senses": _marked_passages(modal_senses(split), "sense"),
        # So few are read twice a round.
        "portuguese_senses": _marked_passages(portuguese_senses(split), "sense") * 2,
    }
    for name in ("uw", "commitmentbank", "megaveridicality", "ross_pavlick"):
        corpora[name] = scored_passages(name, split)
    causes = {document.id: document for document in timeml_documents("causal-timebank", split)}
    originals = {document.id: document for document in timeml_documents("timebank", split)}
    for name in ("timebank", "aquaint", "timebankpt", "silver"):
        corpora[name] = [
            _timeml_passage(document, name, originals.get(document.id), causes.get(document.id))
            for document in timeml_documents(name, split)
        ]
    if split == "train":
        corpora["moverb"] = _marked_passages(moverb("quirk"), "fine_sense")
    return corpora


def scored_passages(corpus: str, split: Split) -> list[Passage]:
    return [
        Passage([list(map(plain_form, forms)) for forms in sentences], {corpus: scores})
        for sentences, scores in factuality(corpus, split)
    ]


def _marked_passages(sentences: list[Marked], task: str) -> list[Passage]:
    return [Passage([list(map(plain_form, forms))], {task: marks}) for forms, marks in sentences]


def _treebank_passages(sentences: list[Sentence], scored: list[Scored]) -> list[Passage]:
    scores = {letters("".join(marked.forms)): marked for marked in scored}
    return [
        _treebank_passage(sentences[i : i + 100], scores) for i in range(0, len(sentences), 100)
    ]


def _treebank_passage(sentences: list[Sentence], scores: dict[str, Scored]) -> Passage:
    tasks = ("tag", "features", "lemma", "head", "uds_ih2")
    passage = Passage([], {task: {} for task in tasks}, {"relation": {}})
    base = sentences[0][0].index
    for sentence in sentences:
        forms = [plain_form(word.form) for word in sentence]
        passage.sentences.append(forms)
        for word, form in zip(sentence, forms, strict=True):
            position, head = word.index - base, (word.head or word).index - base
            features = [f"{k}={v}" for k, v in word.features.items() if k in _FEATURES]
            passage.words["tag"][position] = word.tag
            passage.words["features"][position] = "|".join(features) or "_"
            if "@" not in word.lemma:
                passage.words["lemma"][position] = edit_script(form, plain_form(word.lemma))
            passage.words["head"][position] = head - position
            passage.pairs["relation"][position, head] = word.label
        if marked := scores.get(letters("".join(forms))):
            # The scores were given on an older tokenisation, so words are matched by their letters.
            ends = list(accumulate(len(letters(form)) for form in forms))
            for target, score in marked.scores.items():
                found = bisect_right(ends, len(letters("".join(marked.forms[:target]))))
                if found < len(forms):
                    passage.words["uds_ih2"][sentence[found].index - base] = score
    return passage


class Aligned:
    """A document cut by the product's own tokeniser, with its annotations placed on words."""

    def __init__(self, document: Document) -> None:
        sentences = split_sentences(document.text, document.language)
        self.passage = Passage([[token.form for token in sentence] for sentence in sentences])
        tokens = [token for sentence in sentences for token in sentence]
        self.sentence_of = [n for n, sentence in enumerate(sentences) for _ in sentence]
        self._starts = [token.start for token in tokens]
        self._ends = [token.end for token in tokens]
        self.events = {e.id: words[0] for e in document.events if (words := self.words(e))}
        self.times = {t.id: words[-1] for t in document.times if (words := self.words(t))}

    def words(self, span: Span) -> range:
        return range(bisect_right(self._ends, span.start), bisect_left(self._starts, span.end))

    def blank(self) -> dict[int, str]:
        return dict.fromkeys(range(len(self._starts)), NOTHING)

    def event_labels(self, document: Document) -> dict[int, str]:
        placed = (event for event in document.events if event.id in self.events)
        return self.blank() | {self.events[event.id]: event.event_class for event in placed}

    def time_labels(self, document: Document) -> dict[int, str]:
        labels = self.blank()
        for time in document.times:
            for position, word in enumerate(self.words(time)):
                labels[word] = f"{'I' if position else 'B'}-{time.type}"
        return labels

    def ordered(self, pairs: Iterable[orderings.Pair]) -> dict[tuple[int, int], str]:
        """Temporal pairs, turned so that the earlier word comes first and the date last."""
        nodes = self.events | self.times
        labels = {}
        for source, target, label in pairs:
            if source == DOCUMENT_DATE or nodes.get(source, -1) > nodes.get(
                target, len(self._ends)
            ):
                source, target, label = target, source, orderings.turned(label)
            if source in nodes and target == DOCUMENT_DATE:
                labels[nodes[source], nodes[source]] = label
            elif source in nodes and target in nodes and nodes[source] != nodes[target]:
                labels[nodes[source], nodes[target]] = label
        return labels

    def directed(
        self, document: Document, kind: str, words: dict[str, int]
    ) -> dict[tuple[int, int], str]:
        """A label for each ordered pair of events that share a sentence."""
        labels = {
            pair: NOTHING
            for group in self.by_sentence(self.events.values())
            for pair in permutations(group, 2)
        }
        for link in document.links:
            pair = (words.get(link.source, -1), words.get(link.target, -1))
            if link.kind == kind and pair in labels:
                labels[pair] = link.relation
        return labels

    def by_sentence(self, words: Iterable[int]) -> Iterator[list[int]]:
        groups: dict[int, list[int]] = {}
        for word in sorted(set(words)):
            groups.setdefault(self.sentence_of[word], []).append(word)
        return iter(groups.values())


def _timeml_passage(
    document: Document, corpus: str, original: Document | None, causal: Document | None
) -> Passage:
    aligned = Aligned(document)
    words, pairs = aligned.passage.words, aligned.passage.pairs
    words[f"{corpus}_event"] = aligned.event_labels(document)
    words["silver_time" if corpus == "silver" else "time"] = aligned.time_labels(document)
    if corpus == "timebankpt":
        pairs["tempeval"] = aligned.ordered(orderings.tempeval_pairs(document))
        if original is None:
            return aligned.passage
        # The translation keeps the ids of TimeBank's tags, so the English links hold for it too.
        translated = aligned.events
        aligned.events = {
            e.id: translated[e.tag_id] for e in original.events if e.tag_id in translated
        }
        document = original
    links = aligned.ordered(orderings.timeml_pairs(document))
    near = near_pairs(
        sorted({*aligned.events.values(), *aligned.times.values()}),
        {*aligned.events.values()},
        aligned.sentence_of,
    )
    linked = {pair: "LINKED" if pair in links else NOTHING for pair in near}
    if corpus == "silver":
        pairs["silver_timeml"], pairs["silver_linked"] = links, linked
        return aligned.passage
    pairs["timeml"], pairs["linked"] = links, linked
    pairs["start"] = aligned.ordered(orderings.matres_pairs(document))
    pairs["dense"] = aligned.ordered(orderings.dense_pairs(document))
    # AQUAINT marks a fraction of its subordination, so its missing links are no evidence.
    if corpus != "aquaint":
        pairs["slink"] = aligned.directed(document, "SLINK", aligned.events)
        pairs["alink"] = aligned.directed(document, "ALINK", aligned.events)
    if causal is not None:
        same = _same_events(causal, document)
        words_of = {theirs: aligned.events.get(ours, -1) for theirs, ours in same.items()}
        pairs["clink"] = aligned.directed(causal, "CLINK", words_of)
    return aligned.passage


def _same_events(first: Document, second: Document) -> dict[str, str]:
    """Match ids between two editions of a document that number their events differently."""
    one, other = ([event.text for event in edition.events] for edition in (first, second))
    return {
        first.events[block.a + i].id: second.events[block.b + i].id
        for block in SequenceMatcher(None, one, other, autojunk=False).get_matching_blocks()
        for i in range(block.size)
    }


def _wikiwars_passage(document: Document) -> Passage:
    aligned = Aligned(document)
    labels = aligned.time_labels(document)
    for time in document.times:
        if len(span := aligned.words(time)) > _LONGEST_TIMEX2:
            for word in span:
                labels.pop(word, None)
    aligned.passage.words["time"] = labels
    return aligned.passage
