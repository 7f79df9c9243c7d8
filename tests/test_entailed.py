# ruff: noqa: F811
import re
from pathlib import Path

import pytest
import sqlalchemy
from databases import sql, store_location  # noqa: F401
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from strategies import documents

from tempgraph import Document, Event, Link, entailment
from tempgraph.knowledge_base import KnowledgeBase
from tempgraph.reason.graph import TemporalGraph
from tempgraph.reason.merge import reconcile
from tempgraph.reason.relations import RELATIONS
from tempgraph.store.database import Provenance

MANUAL = (Path(__file__).parent.parent / "docs" / "store.md").read_text(encoding="utf-8")


@pytest.fixture
def stored(store_location):
    """Stores a document, and gives the rows of a query."""
    with KnowledgeBase.open(store_location, create=True) as kb, sql(store_location) as connection:

        def rows(document, query):
            kb._store.write(document, Provenance("origin", repr(document)))
            return connection.execute(sqlalchemy.text(query)).all()

        yield rows


def follows(document, source, relation, target, confidence=0):
    """By refutation: the links at that confidence leave no room for any constraint's opposite."""

    def is_refuted(earlier, later, strict):
        graph = TemporalGraph(document)
        for link in document.links:
            if link.confidence >= confidence:
                graph.add(link)
        points = (*graph.endpoints[source], *graph.endpoints[target])
        return not graph.network.add([(points[later], points[earlier], not strict)])

    return all(is_refuted(*constraint) for constraint in RELATIONS[relation])


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(documents(), st.data())
def test_the_view_lists_exactly_what_follows(stored, document, data):
    for link in document.links:
        link.confidence = data.draw(st.sampled_from([0.05, 0.55, 0.95, 1.0]))
    reconcile(document)
    listed = {(r.source, r.target): r for r in stored(document, "SELECT * FROM entailed_links")}
    names = list(TemporalGraph(document).endpoints)
    for a, b in ((a, b) for a in names for b in names):
        holding = [name for name in RELATIONS if a != b and follows(document, a, name, b)]
        assert bool(holding) == ((a, b) in listed)
        if row := listed.get((a, b)):
            assert row.relation == holding[0]
            for coarse in ("starts_before", "starts_after", "overlap"):
                assert getattr(row, coarse) == (coarse.upper() in holding)
            assert follows(document, a, row.relation, b, row.confidence)
            if row.confidence < 1:
                assert not follows(document, a, row.relation, b, row.confidence + 0.1)


def test_past_the_line_the_documented_query_finds_what_is_later(stored, monkeypatch):
    document = Document(id="book.txt", language="en", text="x" * 5)
    document.events = [
        Event(start=n, end=n, text="", id=f"ei{n}", tag_id="", lemma="", event_class="STATE")
        for n in range(1, 6)
    ]
    chain = [(1, "IBEFORE", 2), (3, "AFTER", 2), (3, "INCLUDES", 4), (5, "INCLUDES", 1)]
    document.links = [
        Link(kind="TLINK", source=f"ei{a}", target=f"ei{b}", relation=relation, origin="x")
        for a, relation, b in chain
    ]
    monkeypatch.setattr(entailment, "MAX_LISTED_INTERVALS", 4)
    assert stored(document, "SELECT * FROM entailed_links") == []
    query = re.search(r"```sql\n(WITH RECURSIVE.*?);", MANUAL, re.DOTALL)[1]
    assert sorted(stored(document, query)) == [("ei3",), ("ei4",)]


def test_the_manuals_queries_find_something(archive):
    with sql(str(archive)) as connection:
        for query in re.findall(r"```sql\n(SELECT.*?);", MANUAL, re.DOTALL):
            assert connection.execute(sqlalchemy.text(query)).all(), query
