import re
from itertools import permutations
from pathlib import Path

import pytest
import sqlalchemy
from databases import sql
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from strategies import documents

from tempgraph import Document, Event, Link, connect, entailment
from tempgraph.reason.merge import reconcile
from tempgraph.reason.proofs import Reasoner
from tempgraph.reason.relations import MEANINGS
from tempgraph.store.database import Provenance

MANUAL = (Path(__file__).parent.parent / "docs" / "store.md").read_text(encoding="utf-8")


@pytest.fixture
def stored(store_location):
    """Stores a document, and gives the rows of a query."""
    with connect(store_location) as kb, sql(store_location) as connection:

        def rows(document, query):
            kb._store.write(document, Provenance("origin", repr(document)))
            return connection.execute(sqlalchemy.text(query)).all()

        yield rows


COARSE = ("STARTS_BEFORE", "STARTS_AFTER", "OVERLAP")


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(documents(), st.data())
def test_the_view_says_what_the_reasoner_says(stored, document, data):
    for link in document.links:
        link.confidence = data.draw(st.sampled_from([0.05, 0.55, 0.95, 1.0]))
    for event in document.events:
        event.status = data.draw(st.sampled_from(["happened", "happened", "possible"]))
    reconcile(document)
    listed = {(r.source, r.target): r for r in stored(document, "SELECT * FROM entailed_links")}
    reasoner = Reasoner(document)
    for a, b in permutations(["t0", *(x.id for x in (*document.events, *document.times))], 2):
        verdict, row = reasoner.relation(a, b), listed.pop((a, b), None)
        assert (row.relation if row else "unknown") == verdict.relation
        if row:
            weakest = min(step.confidence for step in verdict.explanation)
            sure = [link for link in document.links if link.confidence >= row.confidence]
            assert row.confidence >= int(weakest * 10) / 10
            assert Reasoner(replace(document, links=sure)).relation(a, b).relation == row.relation
            for name in COARSE:
                assert getattr(row, name.lower()) == ({*reasoner.possible(a, b)} <= MEANINGS[name])
    assert listed == {}


def test_past_the_line_the_documented_query_finds_what_is_later(stored, monkeypatch):
    document = Document(id="book.txt", language="en", text="x" * 5)
    document.events = [
        Event(start=n, end=n, text="", id=f"ei{n}", tag_id="", lemma="", event_class="STATE")
        for n in range(1, 6)
    ]
    for event in document.events:
        event.status = "happened"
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
