"""Refuse what is not a query over the store alone, before any of it runs.

Oxigraph shows no syntax tree, and a second parser would read some spelling differently. So its own
parser is asked: a word is a keyword exactly when the query stops parsing once the word is
misspelt. In a string, IRI, comment or name the misspelling changes nothing that syntax can see.
"""

import re
import secrets
import string
from itertools import accumulate
from typing import NamedTuple

import pyoxigraph

from tempgraph.errors import InputError
from tempgraph.store.rdf.vocabulary import PREFIXES

MAX_CHARACTERS, MAX_DEPTH, MAX_OPERATORS = 1_000_000, 100, 2_000
"""Oxigraph recurses over a query, and a few times these would overflow the stack."""
NO_UPDATES = (
    "updates and LOAD are refused: SQL is the record; change it with `tempgraph ingest`, `remove` "
    "or `correct`"
)

_SERVICE = re.compile("(ser)(vice)", re.IGNORECASE)
_FROM = re.compile("(fr)(om)", re.IGNORECASE)
# A rough reading, for measuring only.
_TOKEN = re.compile(
    r"""(?x) \"\"\"(?:\\.|[^\\])*?\"\"\" | \'\'\'(?:\\.|[^\\])*?\'\'\'
    | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' | <[^<>"{}|^`\\\s]*> | \#[^\n\r]* | [?$]\w+
    | (?<=[\s(,])[-+]?\d+(?:\.\d+)?
    | (?P<operator> \|\|? | && | [-+*/!;] | \.(?!\d) | (?i:filter|bind)\b(?!:) )
    | (?P<group> \{ ) | (?P<opening> [(\[] | << ) | (?P<closing> [})\]] | >> )
    | \w+(?::[\w%:-]*)?"""
)
_STEPS = {"group": 1, "opening": 1, "closing": -1}
_UNUSED = pyoxigraph.Variable(f"unused{secrets.token_hex(8)}")


class Dataset(NamedTuple):
    """The graphs that FROM and FROM NAMED choose."""

    default: list[str]
    named: list[str]


def check(query: str) -> Dataset | None:
    """Raise InputError unless the query may run. Gives the graphs that it names, if any."""
    _check_size(query)
    if fault := _syntax_fault(query):
        if _is_update(query):
            raise InputError(NO_UPDATES)
        raise InputError(f"the query is not SPARQL: {_explained(fault, query)}")
    if _has_keyword(_SERVICE, query):
        raise InputError("SERVICE is refused: a query may read this store only")
    return _dataset(query) if _has_keyword(_FROM, query) else None


def _check_size(query: str) -> None:
    if len(query) > MAX_CHARACTERS:
        raise InputError(f"the query has {len(query):,} characters; the most is {MAX_CHARACTERS:,}")
    kinds = [token.lastgroup for token in _TOKEN.finditer(query)]
    depths = accumulate(_STEPS.get(kind or "", 0) for kind in kinds)
    if max(depths, default=0) > MAX_DEPTH:
        raise InputError(f"the query nests brackets more than {MAX_DEPTH} deep; flatten it")
    if kinds.count("operator") + kinds.count("group") > MAX_OPERATORS:
        raise InputError(
            f"the query has more than {MAX_OPERATORS:,} patterns and operators; "
            "list alternatives with VALUES or IN"
        )


def _has_keyword(word: re.Pattern[str], query: str) -> bool:
    if not word.search(query):
        return False
    # The letters are random, so that no prefix can be declared to meet the misspelling.
    letters = "".join(secrets.choice(string.ascii_lowercase) for _ in range(16))
    return _syntax_fault(word.sub(rf"\1{letters}\2", query)) is not None


def _syntax_fault(query: str) -> str | None:
    """Parse without running: a value for a variable that is not there stops Oxigraph between."""
    try:
        pyoxigraph.Store().query(
            query, prefixes=PREFIXES, substitutions={_UNUSED: pyoxigraph.Literal("")}
        )
    except (SyntaxError, UnicodeError) as error:
        return str(error)
    except RuntimeError:
        pass
    return None


def _explained(fault: str, query: str) -> str:
    """Oxigraph's message, with the place quoted and without its lists of code points."""
    place = re.match(r"error at (\d+):(\d+): (.*)", fault, re.DOTALL)
    if place is None:
        return fault
    line, column, expected = int(place[1]), int(place[2]), place[3]
    if "Prefix not found" in expected:
        expected = f"a prefix is not declared; these need no PREFIX: {', '.join(PREFIXES)}"
    elif expected == "expected CONSTRUCT":
        return "it must begin with SELECT, ASK, CONSTRUCT or DESCRIBE, after any PREFIX"
    before = query.split("\n")[line - 1][: column - 1][-40:].lstrip()
    return f"at line {line}, column {column}, after {before!r}: {expected.partition(', [')[0]}"


def _is_update(query: str) -> bool:
    from rdflib.plugins.sparql.parser import parseUpdate

    try:
        return any(parseUpdate(query).request or ())
    except Exception:  # rdflib's parser has no error class of its own.
        return False


def _dataset(query: str) -> Dataset:
    """rdflib only lists the graphs here. Oxigraph runs the query, and never fetches one."""
    from rdflib.plugins.sparql import prepareQuery

    try:
        clauses = prepareQuery(query, initNs=PREFIXES).algebra.datasetClause
        return Dataset(
            [str(clause.default) for clause in clauses if clause.default],
            [str(clause.named) for clause in clauses if clause.named],
        )
    except Exception as error:
        raise InputError(f"FROM needs plain SPARQL 1.1: {error}; use GRAPH") from error
