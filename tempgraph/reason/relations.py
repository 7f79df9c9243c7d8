"""Temporal relations as constraints on the endpoints of two intervals."""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import combinations, permutations, product
from typing import NamedTuple

from tempgraph.errors import InputError

UNKNOWN = "unknown"


class Constraint(NamedTuple):
    """Endpoints are 0 and 1 for the first interval's start and end, 2 and 3 for the second's."""

    earlier: int
    later: int
    strict: bool


def constraints(text: str) -> tuple[Constraint, ...]:
    """Read constraints such as `a1<b1 a2=b2 a1<=b2`."""
    found = []
    for left, sign, right in re.findall(r"(\w\w)([<=]+)(\w\w)", text):
        first, second = (("a1", "a2", "b1", "b2").index(name) for name in (left, right))
        found.append(Constraint(first, second, sign == "<"))
        if sign == "=":
            found.append(Constraint(second, first, strict=False))
    return tuple(found)


# The strongest come first, so that a pair is named by the first that follows.
RELATIONS = {
    name: constraints(text)
    for name, text in {
        "BEFORE": "a2<b1",
        "AFTER": "b2<a1",
        "IBEFORE": "a2=b1",
        "IAFTER": "a1=b2",
        "BEGINS": "a1=b1 a2<b2",
        "BEGUN_BY": "a1=b1 b2<a2",
        "ENDS": "b1<a1 a2=b2",
        "ENDED_BY": "a1<b1 a2=b2",
        "IS_INCLUDED": "b1<a1 a2<b2",
        "INCLUDES": "a1<b1 b2<a2",
        "SIMULTANEOUS": "a1=b1 a2=b2",
        "OVERLAPS": "a1<b1 b1<a2 a2<b2",
        "OVERLAPPED_BY": "b1<a1 a1<b2 b2<a2",
        "STARTS_BEFORE": "a1<b1",
        "STARTS_AFTER": "b1<a1",
        "OVERLAP": "a1<b2 b1<a2",
    }.items()
}
SYNONYMS = {"IDENTITY": "SIMULTANEOUS", "DURING": "IS_INCLUDED", "DURING_INV": "INCLUDES"}
_ALLEN_NAMES = """before after meets met_by starts started_by finishes finished_by during contains
equals overlaps overlapped_by"""
ALLEN = dict(zip(_ALLEN_NAMES.split(), RELATIONS, strict=False))
"""Allen's thirteen, each with its name here."""

Layout = tuple[int, int, int, int]
"""Places for the four endpoints."""


def fits(layout: Layout, rules: Sequence[Constraint]) -> bool:
    return all(layout[earlier] + strict <= layout[later] for earlier, later, strict in rules)


_LAYOUTS = {
    allen: next(
        (*a, *b) for a, b in product(combinations(range(4), 2), repeat=2)
        if fits((*a, *b), RELATIONS[name])
    )
    for allen, name in ALLEN.items()
}  # fmt: skip
BETWEEN = [
    Constraint(earlier, later, strict)
    for earlier, later in permutations(range(4), 2)
    for strict in (True, False)
    if earlier // 2 != later // 2
]
"""Every constraint that can join the two intervals."""


def allowed(rules: Sequence[Constraint]) -> frozenset[str]:
    """The Allen relations that satisfy the constraints."""
    return frozenset(allen for allen, layout in _LAYOUTS.items() if fits(layout, rules))


MEANINGS = {name: allowed(rules) for name, rules in RELATIONS.items()}
INVERSES = {
    name: other
    for name, rules in RELATIONS.items()
    for other, meaning in MEANINGS.items()
    if meaning == allowed([Constraint(a ^ 2, b ^ 2, strict) for a, b, strict in rules])
}


def strongest(holds: Callable[[Constraint], object]) -> str:
    """The first relation whose constraints all hold."""
    return next((name for name, rules in RELATIONS.items() if all(map(holds, rules))), UNKNOWN)


def read_relation(relation: str | Collection[str]) -> Sequence[Constraint]:
    """The constraints of a name, TimeML's or Allen's, or of a choice among names."""
    if isinstance(relation, str):
        name = ALLEN.get(relation) or SYNONYMS.get(relation.upper(), relation.upper())
        if name not in RELATIONS:
            raise InputError(f"unknown relation {relation!r}; use one of {', '.join(RELATIONS)}")
        return RELATIONS[name]
    choices = frozenset().union(*(allowed(read_relation(name)) for name in relation))
    shared = [rule for rule in BETWEEN if choices <= allowed([rule])]
    if not choices or allowed(shared) != choices:
        raise InputError(
            f"the choice {sorted(relation)} cannot be written as an order of endpoints; "
            "give neighbouring relations, such as before and meets"
        )
    return shared
