"""Who tells each event, by the names that a search would use."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Column, ForeignKey, Index, Integer, Table, Text

from tempgraph.document import AUTHOR, UNNAMED_SOURCE, Document, Event, Participant
from tempgraph.store import schema

source_words = Table(
    "source_words",
    schema.metadata,
    Column("document", ForeignKey("documents.key"), primary_key=True),
    Column("event", Integer, primary_key=True),
    Column("word", Text, primary_key=True),
    Index("sources_by_word", "word", "document", "event"),
    sqlite_with_rowid=False,
)


class Speakers:
    """A source is a participant of its "said", and so has that participant's referent."""

    def __init__(self, document: Document) -> None:
        self._by_text: dict[str, list[Participant]] = defaultdict(list)
        everyone = (p for event in document.events for p in event.participants)
        for participant in sorted(everyone, key=lambda p: p.start):
            self._by_text[participant.text].append(participant)

    def names(self, event: Event) -> set[str]:
        """Every source of the event but the author, as written and in full."""
        written = {name for source in event.sources for name in source.chain}
        written -= {AUTHOR, UNNAMED_SOURCE}
        return written | {self.full_name(name, event) for name in written}

    def full_name(self, name: str, event: Event) -> str:
        return nearest_name(name, self._by_text.get(name, []), event)


def nearest_name(name: str, namesakes: Sequence[Participant], event: Event) -> str:
    """The referent of the participant so written that is nearest to the event, or else the name."""
    index = bisect_left(namesakes, event.start, key=lambda p: p.start)
    near = namesakes[max(index - 1, 0) : index + 1]
    nearest = min(near, key=lambda p: abs(p.start - event.start), default=None)
    return (nearest and nearest.referent) or name
