"""Language knowledge: one folder of TOML files for each language."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec

_FOLDER = Path(__file__).parent
LANGUAGES = tuple(sorted(path.parent.name for path in _FOLDER.glob("*/tokens.toml")))

_Table = TypeVar("_Table")


class Words(frozenset[str]):
    """A set of words, written as one string with spaces between them and `_` inside a phrase."""


class Table(msgspec.Struct, forbid_unknown_fields=True):
    """Base of the schemas that the language files are checked against."""


def _decode(kind: type, value: Any) -> Words:
    if kind is not Words or not isinstance(value, str):
        raise TypeError(f"expected a string of words, got {value!r}")
    return Words(word.replace("_", " ") for word in value.split())


@cache
def _load(language: str, name: str, schema: type) -> Any:
    data = tomllib.loads((_FOLDER / language / f"{name}.toml").read_text(encoding="utf-8"))
    return msgspec.convert(data, schema, dec_hook=_decode)


def load(language: str, name: str, schema: type[_Table]) -> _Table:
    """The language's file `name`, checked against `schema`."""
    table: _Table = _load(language, name, schema)  # type: ignore[arg-type]
    return table
