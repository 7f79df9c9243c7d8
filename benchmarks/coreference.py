"""Who is who on MEANTIME, and which mentions are one event on ECB+."""

from collections import Counter
from collections.abc import Iterable, Iterator

import tempgraph
from benchmarks.scoring import Figures, accuracy
from tempgraph.document import Document, Event, Participant
from tempgraph.formats.inputs import Record
from tempgraph.pipeline import Pipeline
from tempgraph.query.groups import group_mentions
from tempgraph.query.stored import StoredEvent
from training.corpora import Split
from training.corpora.coreference import Chained, Span, ecbplus_events, meantime_entities


def referent_figures(split: Split) -> Figures:
    judged = [outcome for gold in meantime_entities(split) for outcome in judge_referents(gold)]
    yield (
        "MEANTIME referent precision",
        accuracy(is_right for participant, is_right, _ in judged if participant.referent),
    )
    yield "MEANTIME referent recall", accuracy(right for _, right, is_due in judged if is_due)


def judge_referents(gold: Chained) -> Iterator[tuple[Participant, bool, bool]]:
    """Each annotated participant, whether its referent is right, and whether it needs one.

    A referent is right if another mention in the gold chain holds it, or the other way round. One
    is needed if the chain has a longer mention earlier, with a capitalised word that this lacks.
    """
    document = tempgraph.analyze(gold.text, language="en")
    found = {p.head_start: p for event in document.events for p in event.participants}

    def words(span: Span) -> list[str]:
        return gold.text[slice(*span)].split()

    for p in found.values():
        around = [span for span in gold.chains if span[0] <= p.head_start < span[1]]
        own = min(around, key=lambda s: abs(s[0] - p.start) + abs(s[1] - p.end), default=None)
        if own is None or own[0] < p.start - len("the "):
            continue
        others = [s for s, chain in gold.chains.items() if chain == gold.chains[own] and s != own]
        name = (p.referent or "").split()
        is_right = bool(name) and any(
            set(name) <= set(words(s)) or (words(s)[-1] == name[-1] and set(words(s)) <= set(name))
            for s in others
        )
        is_due = any(
            s < own and len(words(s)) >= len(words(own)) and words(s)[-1].istitle()
            for s in others
            if not set(words(s)) <= set(p.text.split())
        )
        yield p, is_right, is_due


def grouping_figures(split: Split) -> Figures:
    """All the split's documents are one archive: no topic is given away."""
    golds = ecbplus_events(split)
    precision, recall = pairwise_scores(golds, list(map(with_gold_mentions, golds)))
    yield "ECB+ grouping pairwise precision", precision
    yield "ECB+ grouping pairwise recall", recall


def with_gold_mentions(gold: Chained) -> Document:
    """The gold spans, with the lemmas, participants, statuses and dates that tempgraph finds."""
    read = tempgraph.analyze(gold.text, language="en", id=gold.name)
    marked = [
        Event(
            id=f"m{n}", tag_id=f"m{n}", start=start, end=end, text=gold.text[start:end], lemma="",
            event_class="OCCURRENCE",
        )
        for n, (start, end) in enumerate(gold.chains)
    ]  # fmt: skip
    annotated = Document(id=gold.name, language="en", text=gold.text, events=marked)
    document = Pipeline(language="en")(Record(gold.name, gold.text, annotated=annotated))
    found = {event.start: event for event in read.events}
    for event in document.events:
        if own := found.get(event.start):
            event.event_class, event.pos = own.event_class, own.pos
            event.status, event.when = own.status, own.when
    return document


def pairwise_scores(golds: list[Chained], documents: list[Document]) -> tuple[float, float]:
    chains = {(gold.name, *span): chain for gold in golds for span, chain in gold.chains.items()}
    mentions = [StoredEvent.of(e, document) for document in documents for e in document.events]
    groups = group_mentions(mentions, {document.id: document.text for document in documents})
    labels = [
        (number, chains[e.document, e.start, e.end])
        for number, group in enumerate(groups)
        for e in group.mentions
    ]
    right = _pairs(labels)
    return 100 * right / _pairs(n for n, _ in labels), 100 * right / _pairs(chains.values())


def _pairs(labels: Iterable[object]) -> int:
    return sum(n * (n - 1) // 2 for n in Counter(labels).values())
