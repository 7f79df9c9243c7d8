"""The queries over a store."""

from collections import Counter
from typing import Unpack

from tempgraph.knowledge_base.archive import Archive
from tempgraph.query.events import Events
from tempgraph.query.filters import Filters
from tempgraph.query.loading import find_event
from tempgraph.query.stored import StoredEvent


class Questions(Archive):
    """What a store says."""

    def events(self, **filters: Unpack[Filters]) -> Events:
        """The matching events. Without `status`, those that happened, are reported or denied."""
        return Events(self._store, filters)

    def event(self, ref: str | StoredEvent) -> StoredEvent:
        """The event that a reference such as `report.txt#e3` names."""
        return find_event(self._store, ref)

    def frequencies(self, by: str = "lemma", **filters: Unpack[Filters]) -> Counter[str]:
        """How many of the events that `events` would list have each lemma, or other value."""
        return self.events(**filters).counts(by)
