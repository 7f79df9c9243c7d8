"""A query's results in the standard formats, written as they are found."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import IO, Any, cast

import pyoxigraph
from pyoxigraph import (
    Literal,
    NamedNode,
    QueryBoolean,
    QueryResultsFormat,
    QuerySolutions,
    QueryTriples,
    RdfFormat,
    Triple,
)

from tempgraph.errors import InputError, LimitError
from tempgraph.query.sparql.rows import Rows
from tempgraph.query.sparql.running import Results
from tempgraph.store.rdf.export import FORMATS
from tempgraph.store.rdf.vocabulary import PREFIXES

ROW_FORMATS = {
    "json": QueryResultsFormat.JSON,
    "xml": QueryResultsFormat.XML,
    "csv": QueryResultsFormat.CSV,
    "tsv": QueryResultsFormat.TSV,
}
GRAPH_FORMATS = FORMATS | {"json": RdfFormat.JSON_LD, "xml": RdfFormat.RDF_XML}

_MOST_MEGABYTES = 256
_FORMULA_STARTS = tuple("=+-@\t\r")
_NOT_IN_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")


def write_results(
    results: Results, output: IO[bytes], formats: Sequence[str], max_rows: int | None = None
) -> str:
    """Write in the first of `formats` that suits the kind of query, and give its media type.

    A format is a name or a media type. A result of more than `max_rows` raises LimitError, and
    nothing is written.
    """
    is_graph = isinstance(results, QueryTriples)
    name = _choice(formats, GRAPH_FORMATS if is_graph else {"table": None, **ROW_FORMATS})
    if name == "xml":
        output = cast(IO[bytes], _XmlCharacters(output))
    if isinstance(results, QueryTriples):
        triples = results if max_rows is None else _few_triples(results, max_rows)
        pyoxigraph.serialize(triples, output, GRAPH_FORMATS[name], prefixes=PREFIXES)
        return GRAPH_FORMATS[name].media_type
    if isinstance(results, QuerySolutions) and max_rows is not None:
        results = _few_rows(results, max_rows)
    if name == "table":
        is_truth = isinstance(results, QueryBoolean)
        text = str(bool(results)).lower() if is_truth else Rows(cast(Any, results)).table()
        output.write(f"{text}\n".encode())
        return "text/plain; charset=utf-8"
    if isinstance(results, QuerySolutions) and name in ("csv", "tsv"):
        (_write_csv if name == "csv" else _write_tsv)(results, output)
    else:
        results.serialize(output, ROW_FORMATS[name])
    return ROW_FORMATS[name].media_type


def _choice(
    formats: Sequence[str], offered: Mapping[str, RdfFormat | QueryResultsFormat | None]
) -> str:
    for wanted in formats:
        for name, syntax in offered.items():
            if wanted.lower() in (name, syntax and syntax.media_type.partition(";")[0]):
                return name
    raise InputError(
        f"this query's result cannot be written as {', '.join(formats)}; use {', '.join(offered)}"
    )


def _write_csv(solutions: QuerySolutions, output: IO[bytes]) -> None:
    def cell(thing: object) -> object:
        if not isinstance(thing, Literal | NamedNode):
            return thing
        is_formula = thing.value.startswith(_FORMULA_STARTS) and str(thing).endswith('"')
        return "'" * is_formula + thing.value

    table = csv.writer(codecs.getwriter("utf-8")(output))
    table.writerow(variable.value for variable in solutions.variables)
    table.writerows(map(cell, row) for row in solutions)


def _write_tsv(solutions: QuerySolutions, output: IO[bytes]) -> None:
    def cell(thing: object) -> str:
        text = "" if thing is None else str(thing)
        # An escape means the same to a reader of RDF, and is no formula to a spreadsheet.
        is_formula = text.startswith(_FORMULA_STARTS, 1) and text[0] == text[-1] == '"'
        return f'"\\u{ord(text[1]):04X}{text[2:]}' if is_formula else text

    output.write(("\t".join(map(str, solutions.variables)) + "\n").encode())
    output.writelines(("\t".join(map(cell, row)) + "\n").encode() for row in solutions)


class _XmlCharacters(io.RawIOBase):
    """Puts spaces for what XML cannot hold, such as a PDF's form feeds, and keeps returns."""

    def __init__(self, output: IO[bytes]) -> None:
        self._output = output

    def write(self, data: Any) -> int:
        self._output.write(_NOT_IN_XML.sub(b" ", data).replace(b"\r", b"&#13;"))
        return len(data)


class _FewLines(io.BytesIO):
    def __init__(self, max_rows: int) -> None:
        self._max_rows, self._rows = max_rows, -1

    def write(self, data: Any) -> int:
        self._rows += data.count(b"\n")
        _check_count(self._rows, self._max_rows)
        if self.tell() > _MOST_MEGABYTES << 20:
            raise LimitError(f"the answer is larger than {_MOST_MEGABYTES} MB; select less")
        return super().write(data)


def _few_rows(solutions: QuerySolutions, max_rows: int) -> QuerySolutions:
    # The engine writes only its own iterators, so the rows are counted as lines and read back.
    lines = _FewLines(max_rows)
    solutions.serialize(lines, QueryResultsFormat.TSV)
    read = pyoxigraph.parse_query_results(lines.getvalue(), QueryResultsFormat.TSV)
    return cast(QuerySolutions, read)


def _few_triples(triples: Iterable[Triple], max_rows: int) -> list[Triple]:
    found = list(islice(triples, max_rows + 1))
    _check_count(len(found), max_rows)
    return found


def _check_count(count: int, max_rows: int) -> None:
    if count > max_rows:
        raise LimitError(
            f"the answer has more than {max_rows:,} rows; page it with ORDER BY, LIMIT and OFFSET, "
            "or raise --max-rows"
        )
