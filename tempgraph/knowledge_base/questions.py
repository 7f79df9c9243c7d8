"""The queries over a store."""

from collections import Counter
from typing import Unpack

from tempgraph.knowledge_base.archive import Archive
from tempgraph.query.events import Events, Filters, count_lemmas, find_events


class Questions(Archive):
    """What a store says."""

    def events(self, **filters: Unpack[Filters]) -> Events:
        """The matching events. Without `status`, those that happened, are reported or denied."""
        return find_events(self._store, filters)

    def frequencies(self, **filters: Unpack[Filters]) -> Counter[str]:
        """How many of the events that `events` would list have each lemma."""
        return count_lemmas(self._store, filters)
