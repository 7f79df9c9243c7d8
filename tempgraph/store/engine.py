"""Connections to SQLite and PostgreSQL that behave alike."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import Any

import msgspec
import sqlalchemy
from sqlalchemy import JSON, URL, Connection, Engine, Executable, NullPool, StaticPool, Table
from sqlalchemy.exc import SQLAlchemyError

from tempgraph.errors import StoreError
from tempgraph.store.postgres import adapt_to_pg8000, with_driver

Row = dict[str, Any]

_LOCK_WAIT_SECONDS = 600
_MOST_CONNECTIONS = 30
_WRITERS_LOCK = int.from_bytes(b"tempgrph")
_IN_MEMORY = ":memory:"


class Database:
    """One writer at a time, and readers that each see one state and never wait."""

    def __init__(self, location: str | Path, *, create: bool) -> None:
        try:
            self.url = _url(location)
            self.is_sqlite = self.url.get_backend_name() == "sqlite"
            self.name = (self.url.database or _IN_MEMORY) if self.is_sqlite else _name(self.url)
            if self.is_sqlite and not create and not Path(self.name).is_file():
                raise StoreError(
                    f"there is no store at {self.name}; make one with `tempgraph ingest`"
                )
            self._path = Path(self.name).resolve()
            is_file = self.is_sqlite and self._path.is_file()
            self._is_read_only = is_file and not os.access(self._path.parent, os.W_OK)
            self._engine = self._connect()
        except (SQLAlchemyError, ImportError, ValueError, TypeError) as error:
            raise StoreError(f"cannot use that database URL: {error}") from error

    def _connect(self) -> Engine:
        options: dict[str, Any] = {"pool_pre_ping": True, "max_overflow": _MOST_CONNECTIONS}
        if self._is_read_only:
            options = {"poolclass": NullPool, "creator": self._connect_read_only}
        elif self.is_sqlite:
            options = {"poolclass": StaticPool} if self.name == _IN_MEMORY else {"max_overflow": -1}
            options["connect_args"] = {"timeout": _LOCK_WAIT_SECONDS, "check_same_thread": False}
        engine = sqlalchemy.create_engine(
            self.url, json_serializer=_to_json, json_deserializer=msgspec.json.decode, **options
        )
        if self.is_sqlite:
            sqlalchemy.event.listen(engine, "connect", _set_pragmas)
        elif engine.driver == "pg8000":
            sqlalchemy.event.listen(engine, "do_connect", adapt_to_pg8000)
        return engine

    def _connect_read_only(self) -> sqlite3.Connection:
        """A reader that may not make the log reads the file alone, unless a writer has made one."""
        mode = "mode=ro" if Path(f"{self._path}-wal").exists() else "immutable=1"
        return sqlite3.connect(f"{self._path.as_uri()}?{mode}", uri=True, check_same_thread=False)

    def _unlocked_state(self) -> int | None:
        """When the file last changed, if it is read with no lock to keep a writer off."""
        is_unlocked = self._is_read_only and not Path(f"{self._path}-wal").exists()
        return self._path.stat().st_mtime_ns if is_unlocked else None

    def files(self) -> list[Path]:
        """The store's files and its index. Opening one as an input would drop SQLite's locks."""
        suffixes = ("", "-wal", "-shm", "-journal", "-sparql") if self.is_sqlite else ()
        return [Path(f"{self._path}{suffix}") for suffix in suffixes]

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def transaction(self, *, writes: bool = False) -> Iterator[Connection]:
        """A connection that sees one state of the store, and commits if all goes well."""
        state = self._unlocked_state()
        with self._errors(), self._engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
            elif writes:
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})")
            else:
                connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield connection
        if state and state != self._path.stat().st_mtime_ns:
            raise StoreError(f"{self.name} was written while it was read; ask again")

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except SQLAlchemyError as error:
            cause = getattr(error, "orig", None) or error
            # pg8000 gives the fields of the server's report, of which M is the message.
            fields = cause.args[0] if cause.args else None
            message = fields.get("M") if isinstance(fields, dict) else cause
            raise StoreError(f"{self.name}: {message}") from error

    def _use_write_ahead_log(self) -> None:
        deadline = time.monotonic() + _LOCK_WAIT_SECONDS
        with self._errors(), self._engine.connect() as connection:
            while self.is_sqlite:
                try:
                    connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                    return
                except sqlalchemy.exc.OperationalError as error:
                    # For this one statement, SQLite does not wait for another writer.
                    if "locked" not in str(error.orig) or time.monotonic() > deadline:
                        raise
                    time.sleep(0.01)


def _url(location: str | Path) -> URL:
    if not (isinstance(location, str) and "://" in location):
        if not str(location):
            raise ValueError("it is empty; give a path or a URL")
        return URL.create("sqlite", database=str(Path(location).expanduser()))
    url = sqlalchemy.make_url(location)
    if url.get_backend_name() in ("postgresql", "postgres"):
        return with_driver(url)
    if url.get_backend_name() != "sqlite":
        raise StoreError(f"a store is on SQLite or PostgreSQL, not {url.get_backend_name()}")
    return url


def _name(url: URL) -> str:
    """The URL without its password, which may be among its options."""
    return url.set(drivername="postgresql").difference_update_query(["password"]).render_as_string()


def _set_pragmas(connection: sqlite3.Connection, _: object) -> None:
    # With a write-ahead log, this level loses no consistency in a crash.
    connection.execute("PRAGMA synchronous=NORMAL")
    # Each checkpoint waits for the disk, and a document in a large store touches many pages.
    connection.execute("PRAGMA wal_autocheckpoint=10000")
    # The text of a removed document must not linger in the file.
    connection.execute("PRAGMA secure_delete=ON")


def _to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def fetch(connection: Connection, query: Executable) -> list[Row]:
    result = connection.execute(query)
    names: Sequence[str] = list(map(str, result.keys()))
    return [dict(zip(names, row, strict=True)) for row in result]


def insert_rows(connection: Connection, table: Table, rows: list[Row]) -> None:
    """Insert many rows with one call to the driver. The rows are used up."""
    if connection.dialect.name == "sqlite":
        statement, values_of, json_columns = _sqlite_insert(table)
        for name in json_columns:
            for row in rows:
                row[name] = _to_json(row[name])
        connection.exec_driver_sql(statement, list(map(values_of, rows)))
    else:
        source = f"json_populate_recordset(NULL::{table.name}, CAST(CAST(:rows AS text) AS json))"
        query = sqlalchemy.text(f"INSERT INTO {table.name} SELECT * FROM {source}")
        connection.execute(query, {"rows": _to_json(rows)})


@cache
def _sqlite_insert(table: Table) -> tuple[str, Callable[[Row], Any], list[str]]:
    names = [str(column.name) for column in table.c]
    columns, marks = ", ".join(f'"{name}"' for name in names), ", ".join("?" * len(names))
    return (
        f"INSERT INTO {table.name} ({columns}) VALUES ({marks})",
        itemgetter(*names),
        [name for name in names if isinstance(table.c[name].type, JSON)],
    )
