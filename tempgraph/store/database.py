"""Open a store, and write and read whole documents."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import sqlalchemy
from sqlalchemy import Connection, delete, insert, select, update

from tempgraph.document import Document
from tempgraph.errors import NotFoundError, StoreError
from tempgraph.store import corrections, schema  # noqa: F401
from tempgraph.store.changes import (
    Changes,
    Mark,
    changes_since,
    current_mark,
    record_change,
    stamp_at,
)
from tempgraph.store.engine import Database, Row
from tempgraph.store.rows import part_rows, read_documents

Amend = Callable[[Connection, Document], Document | None]
"""Gives the document to store in place of a freshly read one, or None to store that as it is."""

_READ_AT_ONCE = 100
_documents = schema.documents


class Store(Database):
    """A database of documents. Each document is written in one transaction.

    A method that takes a `connection` joins that transaction; without one it makes its own.
    """

    def __init__(self, location: str | Path, *, create: bool) -> None:
        super().__init__(location, create=create)
        try:
            self._prepare(create)
        except StoreError:
            self.close()
            raise

    def _prepare(self, create: bool) -> None:
        with self.transaction() as connection:
            if self._is_store(connection, create):
                return
        with self.transaction(writes=True) as connection:
            if not self._is_store(connection, create):
                schema.metadata.create_all(connection)
                connection.execute(insert(schema.store_format), {"version": schema.FORMAT_VERSION})
                record_change(connection, None)
        self._use_write_ahead_log()

    def _is_store(self, connection: Connection, create: bool) -> bool:
        tables = set(sqlalchemy.inspect(connection).get_table_names())
        if schema.store_format.name not in tables:
            if not create or not tables.isdisjoint(schema.metadata.tables):
                raise StoreError(f"{self.name} is not a tempgraph store; give another with --db")
            return False
        version = connection.scalar(select(schema.store_format.c.version))
        if version != schema.FORMAT_VERSION:
            raise StoreError(f"{self.name} has format {version}, from a newer tempgraph; upgrade")
        return True

    def _reading(self, connection: Connection | None) -> AbstractContextManager[Connection]:
        return nullcontext(connection) if connection else self.transaction()

    def identity(self) -> str:
        """A random name, given when the store was made."""
        with self.transaction() as connection:
            return str(stamp_at(connection, 0))

    def mark(self, connection: Connection | None = None) -> Mark:
        """The present state. Every write changes it."""
        with self._reading(connection) as connection:
            return current_mark(connection)

    def changes(self, since: Mark | None, connection: Connection | None = None) -> Changes:
        """What was written and removed after an earlier state."""
        with self._reading(connection) as connection:
            return changes_since(connection, since)

    def has(self, origin: str, fingerprint: str) -> bool:
        """Whether this very input, from this origin, is stored."""
        with self.transaction() as connection:
            at_origin = select(_documents.c.fingerprint).where(_documents.c.origin == origin)
            return bool(connection.scalar(at_origin) == fingerprint)

    def write(
        self, document: Document, origin: str, fingerprint: str, *, amend: Amend | None = None
    ) -> bool:
        """Store the document in place of any from the same origin. True if there was one."""
        with self.transaction(writes=True) as connection:
            query = select(_documents.c.key, _documents.c.id).where(_documents.c.origin == origin)
            if old := connection.execute(query).first():
                document.id = old.id
            elif connection.scalar(select(_documents.c.key).where(_documents.c.id == document.id)):
                document.id += "~" + hashlib.sha256(origin.encode()).hexdigest()[:8]
            if amend and (amended := amend(connection, document)):
                document = amended
            source = {"origin": origin, "fingerprint": fingerprint}
            self._put(connection, document, old.key if old else None, source)
        return old is not None

    def rewrite(self, connection: Connection, document: Document) -> None:
        """Store a changed document in place of the one with its id, in a writing transaction."""
        self._put(connection, document, self._key(connection, document.id), {})

    def _key(self, connection: Connection, name: str) -> int:
        key: int | None = connection.scalar(select(_documents.c.key).where(_documents.c.id == name))
        if key is None:
            raise self._missing(name)
        return key

    def _missing(self, name: str) -> NotFoundError:
        return NotFoundError(f"{self.name} has no document {name!r}; see `tempgraph documents`")

    def _put(self, connection: Connection, document: Document, key: int | None, row: Row) -> None:
        row |= {
            c.name: getattr(document, c.name) for c in _documents.c if hasattr(document, c.name)
        }
        row["revision"] = record_change(connection, document.id)
        if key is None:
            adding = insert(_documents).returning(_documents.c.key)
            key = int(connection.execute(adding, row).scalar_one())
        else:
            for table in schema.document_parts():
                connection.execute(delete(table).where(table.c.document == key))
            connection.execute(update(_documents).where(_documents.c.key == key), row)
        for table, rows in part_rows(document, key).items():
            if rows:
                connection.execute(insert(table), rows)

    def read(self, name: str, connection: Connection | None = None) -> Document:
        for document in list(self.read_many([name], connection)):
            return document
        raise self._missing(name)

    def read_many(
        self, names: Sequence[str] | None = None, connection: Connection | None = None
    ) -> Iterator[Document]:
        """The named documents that exist, or all, in that order and from one state of the store."""
        with self._reading(connection) as connection:
            names = self.ids(connection) if names is None else names
            for start in range(0, len(names), _READ_AT_ONCE):
                some = names[start : start + _READ_AT_ONCE]
                found = {d.id: d for d in read_documents(connection, _documents.c.id.in_(some))}
                yield from (found[name] for name in some if name in found)

    def ids(self, connection: Connection | None = None) -> list[str]:
        with self._reading(connection) as connection:
            return list(connection.scalars(select(_documents.c.id).order_by(_documents.c.key)))
