"""A document's graph as it is built, and its literals."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, Quad

from tempgraph import calendar
from tempgraph.store.rdf.vocabulary import PREFIXES, document_iri

Value = NamedNode | Literal | str | float | None

_DURATION = re.compile(r"P(?=.)(\d+Y)?(\d+M)?(\d+D)?(T(?=.)(\d+H)?(\d+M)?(\d+S)?)?", re.ASCII)


@cache
def term(name: str) -> NamedNode:
    """The IRI of a name such as `tg:Event`."""
    prefix, _, local = ("rdf:type" if name == "a" else name).partition(":")
    return NamedNode(PREFIXES[prefix] + local)


class Graph:
    """The quads of one document.

    Every subject's IRI is under the document's, so no triple is in two graphs: Oxigraph's union of
    graphs would count it twice.
    """

    def __init__(self, document_id: str) -> None:
        self.name = NamedNode(document_iri(document_id))
        self._about: defaultdict[NamedNode, list[Quad]] = defaultdict(list)

    def quads(self) -> Iterator[Quad]:
        """Each once, and a subject's together, as Turtle reads best."""
        for quads in self._about.values():
            yield from dict.fromkeys(quads)

    def node(self, *path: str | int) -> NamedNode:
        return NamedNode(f"{self.name.value}#{'/'.join(map(_escaped, path))}")

    def add(self, subject: NamedNode, predicate: str, value: Value) -> None:
        """Add a triple, unless the value is unknown."""
        if value is not None:
            thing = value if isinstance(value, NamedNode | Literal) else Literal(value)
            self._about[subject].append(Quad(subject, term(predicate), thing, self.name))

    def describe(self, subject: NamedNode, classes: str, values: Mapping[str, Value]) -> NamedNode:
        for name in classes.split():
            self.add(subject, "a", term(name))
        for predicate, value in values.items():
            self.add(subject, predicate, value)
        return subject


@lru_cache(maxsize=4096)
def _escaped(part: str | int) -> str:
    return quote(str(part), safe="")


def typed(value: object, datatype: str) -> Literal:
    return Literal(str(value), datatype=term(datatype))


def date(instant: int) -> Literal:
    return typed(calendar.lower_bound(instant - instant % calendar.DAY), "xsd:date")


@lru_cache(maxsize=4096)
def date_time(instant: int) -> Literal:
    seconds = instant % calendar.DAY
    clock = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return typed(f"{date(instant).value}T{clock}", "xsd:dateTime")


def duration(value: str) -> Literal | None:
    """A TIMEX3 duration, if it is of a known length."""
    if match := re.fullmatch(r"P([0-9]+)(W|DE|CE)", value):
        factor, unit = {"W": (7, "D"), "DE": (10, "Y"), "CE": (100, "Y")}[match[2]]
        value = f"P{int(match[1]) * factor}{unit}"
    return typed(value, "xsd:duration") if _DURATION.fullmatch(value) else None
