"""Open a store, and write and read whole documents."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Literal, NamedTuple, cast

import sqlalchemy
from msgspec import Struct
from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from tempgraph.document import Document
from tempgraph.errors import NotFoundError, StoreError
from tempgraph.store import schema
from tempgraph.store.changes import (
    Changes,
    Mark,
    changes_since,
    current_mark,
    record_change,
    stamp_at,
)
from tempgraph.store.corrections import uncorrected
from tempgraph.store.engine import Database, Row, fetch, insert_rows
from tempgraph.store.entailed import Entail, Entailed
from tempgraph.store.rows import part_rows, read_documents
from tempgraph.store.views import create_views, drop_views

Amend = Callable[[Connection, Document], Document | None]
"""Gives the document to store in place of a freshly read one, or None to store that as it is."""
Outcome = Literal["added", "replaced", "unchanged"]

_READ_AT_ONCE = 100
_documents = schema.documents
_OWN_FIELDS = [name for name in Document.__struct_fields__ if name in _documents.c]
# Building a statement costs more than running it, and these run for every document.
_KNOWN = select(*_documents.c["key", "id", "origin", "fingerprint", "file"])
_AT_ORIGIN = _KNOWN.where(_documents.c.origin == bindparam("origin"))
_WITH_ID = _KNOWN.where(_documents.c.id == bindparam("id"))
_ADD = insert(_documents)


class Provenance(NamedTuple):
    """What a document was read from. One origin holds one document; `file` is for people."""

    origin: str
    fingerprint: str
    file: str | None = None


class DocumentSummary(Struct):
    """A line of a store's catalogue. `events` counts them whatever their status."""

    id: str
    date: str | None
    language: str
    title: str | None
    events: int
    model: str | None
    file: str | None


class Store(Database):
    """A database of documents. Each document is written in one transaction.

    A method that takes a `connection` joins that transaction; without one it makes its own.
    """

    def __init__(self, location: str | Path, *, create: bool, entail: Entail) -> None:
        super().__init__(location, create=create)
        self._entail = entail
        try:
            self._prepare(create)
        except BaseException:
            self.close()
            raise

    def _prepare(self, create: bool) -> None:
        with self.transaction() as connection:
            if self._format(connection, create) == schema.FORMAT_VERSION:
                return
        self._use_write_ahead_log()
        with self.transaction(writes=True) as connection:
            # Another process may have been first.
            version = self._format(connection, create)
            if version == schema.FORMAT_VERSION:
                return
            if version is None:
                schema.metadata.create_all(connection)
                record_change(connection, None)
            else:
                self._upgrade(connection, version)
            create_views(connection)
            connection.execute(delete(schema.store_format))
            connection.execute(insert(schema.store_format), {"version": schema.FORMAT_VERSION})

    def _format(self, connection: Connection, create: bool) -> int | None:
        """The store's format, or None for a database in which one is to be made."""
        tables = set(sqlalchemy.inspect(connection).get_table_names())
        if schema.store_format.name not in tables:
            if not create or not tables.isdisjoint(schema.metadata.tables):
                raise StoreError(f"{self.name} is not a tempgraph store; give another with --db")
            return None
        version: int = connection.execute(select(schema.store_format.c.version)).scalar_one()
        if version > schema.FORMAT_VERSION:
            raise StoreError(f"{self.name} has format {version}, from a newer tempgraph; upgrade")
        return version

    def _upgrade(self, connection: Connection, version: int) -> None:
        from tempgraph.store.migrations import migrate

        drop_views(connection)
        migrate(connection, version)
        # A migration changes the tables; the rows derived from each document are then made anew.
        for document in self.read_many(None, connection):
            self.rewrite(connection, document)

    def _joining(
        self, connection: Connection | None, *, writes: bool = False
    ) -> AbstractContextManager[Connection]:
        return nullcontext(connection) if connection else self.transaction(writes=writes)

    def identity(self) -> str:
        """A random name, given when the store was made."""
        with self.transaction() as connection:
            return str(stamp_at(connection, 0))

    def mark(self, connection: Connection | None = None) -> Mark:
        """The present state. Every write changes it."""
        with self._joining(connection) as connection:
            return current_mark(connection)

    def changes(self, since: Mark | None, connection: Connection | None = None) -> Changes:
        """What was written and removed after an earlier state."""
        with self._joining(connection) as connection:
            return changes_since(connection, since)

    def has(self, provenance: Provenance) -> bool:
        """Whether this very input, from this origin, is stored."""
        with self.transaction() as connection:
            old = connection.execute(_AT_ORIGIN, {"origin": provenance.origin}).first()
            return old is not None and old.fingerprint == provenance.fingerprint

    def provenance(self, name: str) -> Provenance | None:
        with self.transaction() as connection:
            old = connection.execute(_WITH_ID, {"id": name}).first()
            return Provenance(*old[2:]) if old else None

    def write(
        self,
        document: Document,
        provenance: Provenance,
        *,
        replaces: str | None = None,
        entailed: Entailed | None = None,
        amend: Amend | None = None,
        connection: Connection | None = None,
    ) -> Outcome:
        """Store the document in place of any from its origin, or else from that in `replaces`.

        It settles the id. `entailed` may be worked out beforehand, so that writers wait less.
        """
        with self._joining(connection, writes=True) as connection:
            old = connection.execute(_AT_ORIGIN, {"origin": provenance.origin}).first()
            if replaces and not old:
                old = connection.execute(_AT_ORIGIN, {"origin": replaces}).first()
            if old:
                document.id = old.id
                if old.fingerprint == provenance.fingerprint:
                    return "unchanged"
            while not old and connection.execute(_WITH_ID, {"id": document.id}).first():
                document.id += "~" + hashlib.sha256(provenance.origin.encode()).hexdigest()[:8]
            if amend and (amended := amend(connection, document)):
                document, entailed = amended, None
            self._put(
                connection, document, entailed, old.key if old else None, provenance._asdict()
            )
        return "replaced" if old else "added"

    def rewrite(self, connection: Connection, document: Document) -> None:
        """Store a changed document in place of the one with its id, in a writing transaction."""
        self._put(connection, document, None, self._key(connection, document.id), {})

    def _put(
        self,
        connection: Connection,
        document: Document,
        entailed: Entailed | None,
        key: int | None,
        row: Row,
    ) -> None:
        row |= {name: getattr(document, name) for name in _OWN_FIELDS}
        row["revision"] = record_change(connection, document.id)
        if key is None:
            key = cast(tuple[int], connection.execute(_ADD, row).inserted_primary_key)[0]
        else:
            _delete_parts(connection, key)
            connection.execute(update(_documents).where(_documents.c.key == key), row)
        for table, rows in part_rows(document, entailed or self._entail(document), key).items():
            if rows:
                insert_rows(connection, table, rows)

    def remove(self, names: Iterable[str]) -> None:
        """Remove all of the documents, or none if one is missing."""
        with self.transaction(writes=True) as connection:
            for name in dict.fromkeys(names):
                key = self._key(connection, name)
                _delete_parts(connection, key)
                connection.execute(delete(_documents).where(_documents.c.key == key))
                connection.execute(delete(uncorrected).where(uncorrected.c.document_id == name))
                record_change(connection, name)

    def _key(self, connection: Connection, name: str) -> int:
        if found := connection.execute(_WITH_ID, {"id": name}).first():
            return int(found.key)
        raise self._missing(name)

    def _missing(self, name: str) -> NotFoundError:
        return NotFoundError(f"{self.name} has no document {name!r}; see `tempgraph documents`")

    def read(self, name: str, connection: Connection | None = None) -> Document:
        for document in list(self.read_many([name], connection)):
            return document
        raise self._missing(name)

    def read_many(
        self, names: Sequence[str] | None = None, connection: Connection | None = None
    ) -> Iterator[Document]:
        """The named documents that exist, or all, in that order and from one state of the store."""
        with self._joining(connection) as connection:
            names = self.ids(connection) if names is None else names
            for start in range(0, len(names), _READ_AT_ONCE):
                some = names[start : start + _READ_AT_ONCE]
                found = {d.id: d for d in read_documents(connection, _documents.c.id.in_(some))}
                yield from (found[name] for name in some if name in found)

    def ids(self, connection: Connection | None = None) -> list[str]:
        with self._joining(connection) as connection:
            return list(connection.scalars(select(_documents.c.id).order_by(_documents.c.key)))

    def catalogue(self) -> list[DocumentSummary]:
        events = schema.events
        last = select(func.max(events.c.position)).where(events.c.document == _documents.c.key)
        query = select(
            *(_documents.c[name] for name in DocumentSummary.__struct_fields__ if name != "events"),
            func.coalesce(last.scalar_subquery() + 1, 0).label("events"),
        )
        with self.transaction() as connection:
            rows = fetch(connection, query.order_by(_documents.c.key))
        return [DocumentSummary(**row) for row in rows]


def _delete_parts(connection: Connection, key: int) -> None:
    for table in schema.document_parts():
        connection.execute(delete(table).where(table.c.document == key))
