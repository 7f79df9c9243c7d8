"""Who is who on MEANTIME, and which mentions are one event on ECB+."""

from collections.abc import Iterator

import tempgraph
from benchmarks.scoring import Figures, accuracy
from tempgraph.document import Participant
from training.corpora import Split
from training.corpora.coreference import Chained, Span, meantime_entities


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
