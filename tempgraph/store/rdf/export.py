"""Quads as files and as rdflib's objects."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, TYPE_CHECKING, Any

import pyoxigraph
from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, Triple

from tempgraph.errors import InputError
from tempgraph.store.rdf.graph import term
from tempgraph.store.rdf.vocabulary import PREFIXES

if TYPE_CHECKING:
    import rdflib

FORMATS = {
    "turtle": RdfFormat.TURTLE,
    "trig": RdfFormat.TRIG,
    "nquads": RdfFormat.N_QUADS,
    "ntriples": RdfFormat.N_TRIPLES,
    "jsonld": RdfFormat.JSON_LD,
}


def rdf_format(name: str) -> RdfFormat:
    """The format with this name or suffix."""
    for known, syntax in FORMATS.items():
        if name.lower().replace("-", "") in (
            known,
            f".{syntax.file_extension}",
            syntax.file_extension,
        ):
            return syntax
    options = ", ".join(f"{known} (.{syntax.file_extension})" for known, syntax in FORMATS.items())
    raise InputError(f"{name!r} is not an RDF format; use {options}")


def write_quads(quads: Iterable[Quad], output: IO[bytes], syntax: RdfFormat) -> None:
    """Stream the quads out. A syntax that has no graphs gets their union."""
    items: Iterable[Any] = quads if syntax.supports_datasets else (quad.triple for quad in quads)
    pyoxigraph.serialize(items, output, syntax, prefixes=PREFIXES)


@contextmanager
def _allowing_ancient_dates() -> Iterator[None]:
    """rdflib keeps a date before year 1, but logs a traceback for each."""

    def is_news(record: logging.LogRecord) -> bool:
        return "Failed to convert Literal" not in record.getMessage()

    logger = logging.getLogger("rdflib.term")
    logger.addFilter(is_news)
    try:
        yield
    finally:
        logger.removeFilter(is_news)


@_allowing_ancient_dates()
def to_dataset(quads: Iterable[Quad]) -> "rdflib.Dataset":
    import rdflib

    dataset = rdflib.Dataset(default_union=True)
    _bind(dataset)
    name, graph = None, dataset.default_graph
    for quad in quads:
        if quad.graph_name != name:
            name, graph = quad.graph_name, dataset.graph(_converted(quad.graph_name))
        graph.add(_converted(quad.triple))
    return dataset


@_allowing_ancient_dates()
def to_graph(triples: Iterable[Triple]) -> "rdflib.Graph":
    import rdflib

    graph = rdflib.Graph()
    _bind(graph)
    for triple in triples:
        graph.add(_converted(triple))
    return graph


def _bind(graph: "rdflib.Graph") -> None:
    for prefix, namespace in PREFIXES.items():
        graph.bind(prefix, namespace, replace=True)


def _converted(thing: Any) -> Any:
    import rdflib

    if isinstance(thing, NamedNode):
        return rdflib.URIRef(thing.value)
    if isinstance(thing, BlankNode):
        return rdflib.BNode(thing.value)
    if not isinstance(thing, Literal):
        return tuple(map(_converted, thing))
    # rdflib's engine would not match "met" with the same string typed as xsd:string.
    is_plain = thing.language or thing.datatype == term("xsd:string")
    return rdflib.Literal(thing.value, thing.language, None if is_plain else thing.datatype.value)
