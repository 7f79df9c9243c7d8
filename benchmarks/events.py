"""Events, their grammar and their participants, from raw text."""

from collections.abc import Iterable, Iterator

import tempgraph
from benchmarks.scoring import Figures, accuracy, analysed, f1, news_corpora
from tempgraph.document import Document, Event, Participant
from training.corpora import Split
from training.corpora.meantime import Mention, meantime_articles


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


def participant_pairs(split: Split) -> Iterator[tuple[str, Event, list[Mention]]]:
    """The events that both have: the article's name, our event and the gold participants."""
    for article in meantime_articles(split):
        ours = by_span(tempgraph.analyze(article.text, language="en"))
        for spans, mentions in article.events.items():
            if event := next((ours[span] for span in spans if span in ours), None):
                yield article.name, event, mentions


def is_mention(participant: Participant, mention: Mention) -> bool:
    return participant.role == mention.role and any(
        start < participant.head_end and participant.head_start < end
        for start, end in mention.heads
    )


def participant_figures(split: Split) -> Figures:
    pairs = list(participant_pairs(split))
    subsets = {"meantime": pairs}
    if split == "test":
        read = {article.name for article in meantime_articles("dev")}
        subsets["meantime, the half never read"] = [pair for pair in pairs if pair[0] not in read]
    for name, subset in subsets.items():
        correct = predicted = gold = 0
        for _, event, mentions in subset:
            ours = [
                participant for participant in event.participants if participant.role != "place"
            ]
            found = sum(any(is_mention(p, mention) for p in ours) for mention in mentions)
            right = sum(any(is_mention(p, mention) for mention in mentions) for p in ours)
            # Several conjuncts may match one gold mention; they count as one answer.
            correct, gold = correct + found, gold + len(mentions)
            predicted += found + len(ours) - right
        yield f"Agent and patient F1, {name}", f1(correct, predicted, gold)
        yield f"Agent and patient recall, {name}", 100 * correct / gold
