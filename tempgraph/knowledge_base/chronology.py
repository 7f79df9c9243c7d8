"""Timelines of a store."""

from typing import Unpack

from tempgraph.corrections.ledger import Ledger
from tempgraph.errors import StoreError
from tempgraph.knowledge_base.corrections import Corrections
from tempgraph.publish.entries import Edits, make_entries
from tempgraph.publish.timeline import Timeline
from tempgraph.query.filters import Filters, shown_statuses

_ATTEMPTS = 5


class Chronology(Corrections):
    """What a store says, in order."""

    def timeline(self, *, title: str = "Timeline", **filters: Unpack[Filters]) -> Timeline:
        """The matching events as a chronology, with one entry for each real event."""
        statuses = shown_statuses(filters)
        # Whether a "said" is an entry depends on what was said, whatever the status of that.
        matching = self.events(**filters).filter(status="all")
        for _ in range(_ATTEMPTS):
            mark = self._store.mark()
            groups = matching.grouped()
            names = dict.fromkeys(event.document for group in groups for event in group.mentions)
            with self._store.transaction() as connection:
                # The events were read over many transactions, and must match their documents.
                changes = self._store.changes(mark, connection)
                if not names.keys().isdisjoint([*changes.written, *changes.removed]):
                    continue
                documents = {d.id: d for d in self._store.read_many(list(names), connection)}
                ledger = Ledger(self._store, connection)
                made = [c for c in ledger.listing(names) if c.state == "applied"]
                hiding = {c.document for c in made if c.kind == "hide"}
                edits = Edits(
                    corrected={ref for correction in made for ref in correction.events},
                    before_hiding={name: ledger.extracted(name) for name in hiding},
                )
            entries = make_entries(groups, documents, statuses, edits)
            return Timeline(title, entries, documents, offer_all=not filters.get("status"))
        raise StoreError("an ingest keeps replacing these documents; try again when it has ended")
