"""Events, their grammar and their participants, from raw text."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import tempgraph
from benchmarks.scoring import Figures, accuracy, analysed, f1, news_corpora
from tempgraph.document import Document, Event, Participant
from training.corpora import Split
from training.corpora.meantime import Article, Mention, meantime_articles


def by_span(document: Document) -> dict[tuple[int, int], Event]:
    """The first instance of each event."""
    return {(event.start, event.end): event for event in reversed(document.events)}


def matched(pairs: Iterable[tuple[Document, Document]]) -> Iterator[tuple[Event, Event]]:
    for gold, found in pairs:
        ours = by_span(found)
        yield from ((event, ours[span]) for span, event in by_span(gold).items() if span in ours)


def event_figures(split: Split) -> Figures:
    for corpus in (*news_corpora(split), "timebankpt"):
        pairs = analysed(corpus, split)
        sizes = [sum(len(by_span(pair[side])) for pair in pairs) for side in (1, 0)]
        same = list(matched(pairs))
        yield f"Event F1, {corpus}", f1(len(same), *sizes)
        agreed = sum(gold.event_class == ours.event_class for gold, ours in same)
        yield f"Event class F1, {corpus}", f1(agreed, *sizes)
    same = list(matched(analysed("timebank", split)))
    for name in ("tense", "aspect", "polarity", "modality"):
        yield (
            f"{name.title()} accuracy, timebank",
            accuracy(
                str(getattr(g, name)).lower() == str(getattr(o, name)).lower() for g, o in same
            ),
        )


class _Case(NamedTuple):
    article: Article
    ours: list[Participant]
    gold: list[Mention]


def participant_cases(split: Split) -> Iterator[_Case]:
    """The events that both have."""
    for article in meantime_articles(split):
        found = by_span(tempgraph.analyze(article.text, language="en"))
        for spans, mentions in article.events.items():
            if event := next((found[span] for span in spans if span in found), None):
                yield _Case(article, [p for p in event.participants if p.role != "place"], mentions)


def _touches(participant: Participant, heads: Iterable[tuple[int, int]]) -> bool:
    return any(a < participant.head_end and participant.head_start < b for a, b in heads)


def is_mention(participant: Participant, mention: Mention) -> bool:
    return participant.role == mention.role and _touches(participant, mention.heads)


def _participant_f1(cases: Iterable[_Case]) -> float:
    correct = wrong = gold = 0
    for _, ours, mentions in cases:
        # Several conjuncts may match one gold mention; they count as one answer.
        correct += sum(any(is_mention(p, mention) for p in ours) for mention in mentions)
        wrong += sum(not any(is_mention(p, mention) for mention in mentions) for p in ours)
        gold += len(mentions)
    return f1(correct, correct + wrong, gold)


def participant_figures(split: Split) -> Figures:
    """MEANTIME marks participants in each article's first sentences, and only certain entities."""
    cases = list(participant_cases(split))
    marked = [case for case in cases if case.gold]
    yield "Agent and patient F1, meantime, events with participants", _participant_f1(marked)
    yield "Agent and patient F1, meantime, all events", _participant_f1(cases)
    among_entities = (
        case._replace(ours=[p for p in case.ours if _touches(p, case.article.entity_heads)])
        for case in marked
    )
    yield "Agent and patient F1, meantime, entities only", _participant_f1(among_entities)
    if split == "test":
        read = {article.name for article in meantime_articles("dev")}
        unread = (case for case in marked if case.article.name not in read)
        yield "Agent and patient F1, meantime, the half never read", _participant_f1(unread)
