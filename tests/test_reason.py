from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tempgraph import Document, Event, InputError, Link, Time, When
from tempgraph.reason.entailed import MAX_CLOSURE_INTERVALS, entailed_links
from tempgraph.reason.merge import reconcile
from tempgraph.reason.points import Edge, PointNetwork
from tempgraph.reason.relations import RELATIONS

NAMES = ("a", "b", "c")
INTERVALS = list(combinations(range(6), 2))
WORLDS = [dict(zip(NAMES, world, strict=True)) for world in product(INTERVALS, repeat=3)]
LINKS = st.lists(
    st.tuples(st.permutations(NAMES), st.sampled_from(sorted(RELATIONS))), max_size=4
).map(lambda drawn: [link(names[0], relation, names[1]) for names, relation in drawn])


def link(source, relation, target, confidence=1.0, origin="test"):
    return Link(
        kind="TLINK",
        source=source,
        target=target,
        relation=relation,
        confidence=confidence,
        origin=origin,
    )


def document(links, names=NAMES, date=None, **values):
    span = {"start": 0, "end": 0, "text": ""}
    return Document(
        id="d",
        language="en",
        text="",
        date=date,
        events=[
            Event(**span, id=n, tag_id=n, lemma=n, event_class="OCCURRENCE", status="happened")
            for n in names
        ],
        times=[Time(**span, id=name, type="DATE", value=value) for name, value in values.items()],
        links=list(links),
    )


def holds(relation, first, second):
    points = (*first, *second)
    return all(points[a] + strict <= points[b] for a, b, strict in RELATIONS[relation])


def worlds_of(links, worlds=WORLDS):
    return [w for w in worlds if all(holds(k.relation, w[k.source], w[k.target]) for k in links)]


@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), st.booleans()), max_size=8),
    st.lists(st.integers(0, 5), min_size=4, max_size=4),
)
def test_the_point_network_agrees_with_brute_force(edges, levels):
    network, worlds = PointNetwork(), list(product(range(4), repeat=4))
    for level in levels:
        network.add_point(level)
    for first, second, strict in edges:
        fitting = [world for world in worlds if world[first] + strict <= world[second]]
        assert bool(network.add([Edge(first, second, strict)])) != bool(fitting)
        worlds = fitting or worlds


@given(LINKS)
def test_a_link_is_rejected_exactly_when_it_contradicts(links):
    kept = []
    for candidate in links:
        kept += [candidate] if worlds_of([*kept, candidate]) else []
    merged = document(links)
    reconcile(merged)
    assert merged.links == kept
    assert len(merged.rejected_links) == len(links) - len(kept)


@given(LINKS)
def test_closure_names_the_strongest_relation_that_holds_in_every_world(links):
    merged = document(links)
    reconcile(merged)
    worlds = worlds_of(merged.links)
    named = {(k.source, k.target): k.relation for k in (*merged.links, *entailed_links(merged))}
    for pair in combinations(NAMES, 2):
        first, second = pair[::-1] if pair[::-1] in named else pair
        entailed = (r for r in RELATIONS if all(holds(r, w[first], w[second]) for w in worlds))
        assert named.get((first, second)) == next(entailed, None)


def test_the_weaker_link_loses():
    weak = link("c", "BEFORE", "a", 0.5)
    merged = document([weak, link("a", "BEFORE", "b"), link("b", "BEFORE", "c", 0.9)])
    reconcile(merged)
    assert weak not in merged.links


def test_the_calendar_outranks_links():
    links = [
        link("a", "IS_INCLUDED", "t1"),
        link("b", "IS_INCLUDED", "t2"),
        link("b", "BEFORE", "a"),
    ]
    merged = document(links, t1="2019", t2="2020-03")
    reconcile(merged)
    assert merged.links == links[:2]


def test_bounds_travel_along_sure_links_only():
    links = [link("a", "IS_INCLUDED", "t1"), link("b", "AFTER", "a"), link("c", "AFTER", "a", 0.7)]
    merged = document([*links, link("b", "BEFORE", "t0")], date="2021-06-15", t1="2020-03")
    reconcile(merged)
    a, b, c = (event.when for event in merged.events)
    assert (a.earliest, a.latest) == ("2020-03-01", "2020-03-31")
    assert (b.earliest, b.latest) == ("2020-03-01", "2021-06-15")
    assert c == When()


def test_begun_by_a_year_is_begun_at_some_time_in_it():
    merged = document([link("a", "BEGUN_BY", "t1")], t1="2015")
    reconcile(merged)
    when = merged.events[0].when
    assert (when.earliest, when.latest_start, when.latest) == ("2015-01-01", "2015-12-31", None)


def test_before_a_season_is_not_before_its_year():
    merged = document([link("a", "BEFORE", "t1")], t1="2015-SU")
    reconcile(merged)
    assert merged.events[0].when.latest == "2015-12-31"


def test_an_entailed_link_is_as_sure_as_its_weakest_step():
    (entailed,) = entailed_links(
        document([link("a", "BEFORE", "b"), link("b", "BEFORE", "c", 0.75)])
    )
    assert (entailed.source, entailed.target, entailed.confidence) == ("a", "c", 0.7)


def test_closure_refuses_a_document_past_its_limit():
    with pytest.raises(InputError, match="2,000"):
        entailed_links(document([], [f"e{n}" for n in range(MAX_CLOSURE_INTERVALS + 1)]))
