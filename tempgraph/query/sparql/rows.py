"""The answer to a SELECT, as Python values."""

from collections.abc import Callable
from typing import Any

from pyoxigraph import Literal, NamedNode, QuerySolutions

from tempgraph.query.table import html_table, text_table
from tempgraph.store.rdf.vocabulary import PREFIXES

_PREVIEW = 20
_XSD = PREFIXES["xsd"]
_READERS: dict[str, Callable[[str], object]] = {
    f"{_XSD}integer": int,
    f"{_XSD}decimal": float,
    f"{_XSD}double": float,
    f"{_XSD}float": float,
    f"{_XSD}boolean": lambda text: text in ("true", "1"),
}


class Rows(list[dict[str, Any]]):
    """A dict for each row, keyed by `variables`.

    Numbers and booleans are Python's, an unbound variable is None, and all else is a string.
    """

    def __init__(self, solutions: QuerySolutions) -> None:
        self.variables = names = [variable.value for variable in solutions.variables]
        super().__init__(dict(zip(names, map(_value, row), strict=True)) for row in solutions)

    def table(self, limit: int | None = None) -> str:
        return text_table(self._cells(limit), whole_columns=len(self.variables))

    def __repr__(self) -> str:
        return f"{self.table(_PREVIEW)}\n{self._caption()}"

    def _repr_html_(self) -> str:
        return html_table(self._cells(_PREVIEW), self._caption())

    def _cells(self, limit: int | None) -> list[list[str]]:
        rows = (row.values() for row in self[:limit])
        return [self.variables, *(["" if v is None else str(v) for v in row] for row in rows)]

    def _caption(self) -> str:
        return f"{f'{_PREVIEW} of ' * (len(self) > _PREVIEW)}{len(self)} row(s)"


def _value(thing: object) -> object:
    if not isinstance(thing, Literal):
        return thing.value if isinstance(thing, NamedNode) else thing and str(thing)
    try:
        return _READERS.get(thing.datatype.value, str)(thing.value)
    except ValueError:
        return thing.value
