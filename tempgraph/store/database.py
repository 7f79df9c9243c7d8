"""Open a store, and write and read whole documents."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
import sqlalchemy
from sqlalchemy import URL, Connection, Table, delete, insert, select
from sqlalchemy.exc import SQLAlchemyError

from tempgraph.document import Document
from tempgraph.errors import NotFoundError, StoreError
from tempgraph.store import schema
from tempgraph.store.rows import Row, event_from, fetch, part_rows

_LOCK_WAIT_SECONDS = 60
_documents = schema.documents


class Store:
    """A database of documents. Each document is written in one transaction."""

    def __init__(self, location: str | Path, *, create: bool) -> None:
        is_url = isinstance(location, str) and "://" in location
        try:
            url = (
                sqlalchemy.make_url(str(location))
                if is_url
                else URL.create("sqlite", database=str(location))
            )
            is_sqlite = url.get_backend_name() == "sqlite"
            self.name = (url.database or ":memory:") if is_sqlite else url.render_as_string()
            if is_sqlite and not create and not Path(self.name).is_file():
                raise StoreError(
                    f"there is no store at {self.name}; make one with `tempgraph ingest`"
                )
            options = {"timeout": _LOCK_WAIT_SECONDS} if is_sqlite else {}
            self._engine = sqlalchemy.create_engine(url, connect_args=options)
        except (SQLAlchemyError, ImportError, ValueError) as error:
            raise StoreError(f"cannot use that database URL: {error}") from error
        self._is_sqlite = is_sqlite
        try:
            self._prepare(create)
        except StoreError:
            self.close()
            raise

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def transaction(self, *, writes: bool = False) -> Iterator[Connection]:
        """A connection that sees one state of the store, and commits if all goes well."""
        try:
            with self._engine.begin() as connection:
                if self._is_sqlite:
                    # With a write-ahead log, this level loses no consistency in a crash.
                    connection.exec_driver_sql("PRAGMA synchronous=NORMAL")
                    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
                yield connection
        except SQLAlchemyError as error:
            raise StoreError(f"{self.name}: {getattr(error, 'orig', error)}") from error

    def _prepare(self, create: bool) -> None:
        with self.transaction() as connection:
            if self._is_store(connection, create):
                return
        with self.transaction(writes=True) as connection:
            if not self._is_store(connection, create):
                schema.metadata.create_all(connection)
                connection.execute(insert(schema.store_format), {"version": schema.FORMAT_VERSION})
        if self._is_sqlite:
            with self._engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")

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

    def has(self, origin: str, fingerprint: str) -> bool:
        """Whether this very input, from this origin, is stored."""
        with self.transaction() as connection:
            at_origin = select(_documents.c.fingerprint).where(_documents.c.origin == origin)
            return bool(connection.scalar(at_origin) == fingerprint)

    def write(self, document: Document, origin: str, fingerprint: str) -> bool:
        """Store the document in place of any from the same origin. True if there was one."""
        with self.transaction(writes=True) as connection:
            query = select(_documents.c.key, _documents.c.id).where(_documents.c.origin == origin)
            if old := connection.execute(query).first():
                for table in reversed(schema.metadata.sorted_tables):
                    if "document" in table.c:
                        connection.execute(delete(table).where(table.c.document == old.key))
                connection.execute(delete(_documents).where(_documents.c.key == old.key))
                document.id = old.id
            elif connection.scalar(select(_documents.c.key).where(_documents.c.id == document.id)):
                document.id += "~" + hashlib.sha256(origin.encode()).hexdigest()[:8]
            row: dict[str, Any] = {
                column.name: getattr(document, column.name)
                for column in _documents.c
                if hasattr(document, column.name)
            }
            row |= {"origin": origin, "fingerprint": fingerprint} | (
                {"key": old.key} if old else {}
            )
            key = connection.execute(
                insert(_documents).returning(_documents.c.key), row
            ).scalar_one()
            for table, rows in part_rows(document, key).items():
                if rows:
                    connection.execute(insert(table), rows)
        return old is not None

    def read(self, name: str) -> Document:
        with self.transaction() as connection:
            found = fetch(connection, select(_documents).where(_documents.c.id == name))
            if not found:
                raise NotFoundError(f"{self.name} has no document {name!r}")

            def part(table: Table) -> list[Row]:
                query = (
                    select(table)
                    .where(table.c.document == found[0]["key"])
                    .order_by(table.c.position)
                )
                return fetch(connection, query)

            participants = defaultdict(list)
            for participant in part(schema.participants):
                participants[participant["event"]].append(participant)
            fields = found[0] | {str(table.name): part(table) for table in schema.FLAT_PARTS}
            document = msgspec.convert(fields, Document)
            document.events = [
                event_from(e, participants[e["position"]]) for e in part(schema.events)
            ]
            return document

    def ids(self) -> list[str]:
        with self.transaction() as connection:
            return list(connection.scalars(select(_documents.c.id).order_by(_documents.c.key)))
