"""How often a status says more, or less, than the factuality corpora do."""

from collections.abc import Iterator

import tempgraph
from benchmarks.scoring import Figures, accuracy
from tempgraph.document import Event
from training.corpora import Split
from training.corpora.sentences import factuality

_CERTAIN = 2.5


def scored_events(corpus: str, split: Split) -> Iterator[tuple[float, Event | None, str]]:
    """Each target's gold score, our event at its first word if there is one, and the text."""
    for forms, labels in factuality(corpus, split):
        text = " ".join(forms).replace(" n't", "n't ")
        events = {
            event.start: event for event in reversed(tempgraph.analyze(text, language="en").events)
        }
        for position, score in labels.items():
            yield score, events.get(sum(len(form) + 1 for form in forms[:position])), text


def status_figures(split: Split) -> Figures:
    for corpus in ("uw", "commitmentbank", "ross_pavlick"):
        found = [(score, event) for score, event, _ in scored_events(corpus, split) if event]
        doubted = (event.status != "happened" for score, event in found if score <= 0)
        yield f"Non-facts not called happened, {corpus}", accuracy(doubted)
        if corpus == "uw":
            asserted = ("happened", "reported", "planned")
            yield (
                "Facts called happened, reported or planned, uw",
                accuracy(e.status in asserted for score, e in found if score >= _CERTAIN),
            )
