"""The queries over a store."""

from collections import Counter
from contextlib import AbstractContextManager
from typing import Unpack

from tempgraph.knowledge_base.archive import Archive
from tempgraph.query.events import Events
from tempgraph.query.filters import Filters
from tempgraph.query.loading import find_event
from tempgraph.query.relations import relate
from tempgraph.query.results import Answer, Relation
from tempgraph.query.snapshot import Snapshot, snapshot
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

    def relation(self, first: str | StoredEvent, second: str | StoredEvent) -> Relation:
        """How one event stands to another in time, in one document or across two."""
        a, b = self.event(first), self.event(second)
        with snapshot(self._store) as view:
            return relate(view, a, b)

    def ask(self, question: str, **filters: Unpack[Filters]) -> Answer:
        """Answer a question in words. `language` is the question's, and is otherwise detected."""
        # Only questions in words need the model's libraries.
        from tempgraph.query.asking.asking import ask

        with self._asked(filters) as view:
            return ask(view, question, filters.get("language"))

    def context(self, question: str, *, max_words: int = 300, **filters: Unpack[Filters]) -> str:
        """Dated, ordered, status-marked and cited evidence on a question, for a prompt."""
        from tempgraph.query.asking.asking import context

        with self._asked(filters) as view:
            return context(view, question, filters.get("language"), max_words)

    def _asked(self, filters: Filters) -> AbstractContextManager[Snapshot]:
        """The events that a question may draw on. Their status matters only if it is given."""
        events = Events(self._store, filters | {"status": filters.get("status") or "all"})
        return snapshot(self._store, events.conditions())
