import doctest
from itertools import permutations, product

import pytest
from graphs import MEANS, NAMES, always, link, worlds_of
from hypothesis import given
from hypothesis import strategies as st

from tempgraph import ContradictionError, InputError, IntervalNetwork, NotFoundError
from tempgraph.reason import algebra
from tempgraph.reason.closure import NAMES as TABLE_NAMES
from tempgraph.reason.points import Edge, PointNetwork
from tempgraph.reason.relations import ALLEN, INVERSES

LINKS = st.lists(st.tuples(st.permutations(NAMES), st.sampled_from(sorted(MEANS))), max_size=4).map(
    lambda drawn: [link(names[0], relation, names[1]) for names, relation in drawn]
)


def build(links):
    network, kept = IntervalNetwork(), []
    for name in NAMES:
        network.add_interval(name)
    for candidate in links:
        if worlds_of([*kept, candidate]):
            network.add(candidate.source, candidate.relation, candidate.target)
            kept.append(candidate)
        else:
            with pytest.raises(ContradictionError) as refusal:
                network.add(candidate.source, candidate.relation, candidate.target)
            assert worlds_of([*refusal.value.chain, candidate]) == []
    return network, worlds_of(kept)


@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4), st.booleans()), max_size=10),
    st.lists(st.integers(0, 5), min_size=5, max_size=5),
)
def test_the_point_network_agrees_with_brute_force(edges, levels):
    network, worlds = PointNetwork(), list(product(range(5), repeat=5))
    for level in levels:
        network.add_point(level)
    for first, second, strict in edges:
        fitting = [world for world in worlds if world[first] + strict <= world[second]]
        cycle = network.add([Edge(first, second, strict)])
        assert bool(cycle) != bool(fitting)
        assert [edge.second for edge in cycle] == [edge.first for edge in cycle[1:] + cycle[:1]]
        worlds = fitting or worlds


@given(LINKS)
def test_relations_proofs_and_closure_agree_with_brute_force(links):
    network, worlds = build(links)
    closure = network.closure()
    table = closure.table().relations
    for first, second in permutations(NAMES, 2):
        verdict, expected = network.relation(first, second), always(worlds, first, second)
        assert verdict.relation == closure.relation(first, second) == expected
        assert TABLE_NAMES[table[NAMES.index(first), NAMES.index(second)]] == expected
        assert always(worlds_of(verdict.explanation), first, second) == expected
        assert network.possible(first, second) == {
            allen
            for allen, name in ALLEN.items()
            if any(MEANS[name](w[first], w[second]) for w in worlds)
        }


@pytest.mark.parametrize("relation", MEANS)
def test_each_relation_has_its_inverse(relation):
    assert always(worlds_of([link("a", relation, "b")]), "b", "a") == INVERSES[relation]


def test_a_start_order_is_not_precedence():
    network = IntervalNetwork()
    network.add("a", "STARTS_BEFORE", "b")
    network.add("b", "BEFORE", "c")
    assert network.relation("a", "c").relation == "STARTS_BEFORE"
    assert network.possible("a", "c") == {"before", "meets", "overlaps", "finished_by", "contains"}


def test_a_choice_of_neighbouring_relations_is_kept_as_it_is():
    network = IntervalNetwork()
    network.add("a", {"before", "meets"}, "b")
    assert network.possible("b", "a") == {"after", "met_by"}
    with pytest.raises(InputError, match="neighbouring"):
        network.add("a", {"before", "after"}, "c")


def test_confidence_falls_along_the_shortest_chain():
    network = IntervalNetwork()
    for first, second in ("ab", "bc", "cd", "bd"):
        network.add(first, "BEFORE", second, confidence=0.8)
    verdict = network.relation("d", "a")
    assert (verdict.relation, verdict.confidence) == ("AFTER", 0.64)
    assert [step.text for step in verdict.explanation] == ["a BEFORE b", "b BEFORE d"]


def test_bad_names_are_refused():
    network = IntervalNetwork()
    with pytest.raises(InputError, match="SOON"):
        network.add("a", "SOON", "b")
    with pytest.raises(NotFoundError, match="'a'"):
        network.relation("a", "b")


def test_a_network_converts_to_networkx():
    network = IntervalNetwork()
    network.add("a", "meets", "b")
    assert list(network.to_networkx().edges(data="relation")) == [("a", "b", "meets")]


def test_the_docstring_example_runs():
    assert tuple(doctest.testmod(algebra)) == (0, 4)
