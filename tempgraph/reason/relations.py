"""Temporal relations as constraints on the endpoints of two intervals."""

import re
from typing import NamedTuple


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


# The strongest come first, so that closure names a pair by the first that it entails.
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
