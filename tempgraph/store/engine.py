"""Connections to SQLite and PostgreSQL that behave alike."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
import sqlalchemy
from sqlalchemy import URL, Connection, Executable
from sqlalchemy.exc import SQLAlchemyError

from tempgraph.errors import StoreError

Row = dict[str, Any]

_LOCK_WAIT_SECONDS = 600
_WRITERS_LOCK = int.from_bytes(b"tempgrph")


class Database:
    """One writer at a time, and readers that each see one state and never wait."""

    def __init__(self, location: str | Path, *, create: bool) -> None:
        try:
            self.url = _url(location)
            self.is_sqlite = self.url.get_backend_name() == "sqlite"
            self.name = (
                (self.url.database or ":memory:") if self.is_sqlite else self.url.render_as_string()
            )
            if self.is_sqlite and not create and not Path(self.name).is_file():
                raise StoreError(
                    f"there is no store at {self.name}; make one with `tempgraph ingest`"
                )
            self._engine = sqlalchemy.create_engine(
                self.url,
                connect_args={"timeout": _LOCK_WAIT_SECONDS} if self.is_sqlite else {},
                json_serializer=to_json,
                json_deserializer=msgspec.json.decode,
            )
        except (SQLAlchemyError, ImportError, ValueError) as error:
            raise StoreError(f"cannot use that database URL: {error}") from error

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def transaction(self, *, writes: bool = False) -> Iterator[Connection]:
        """A connection that sees one state of the store, and commits if all goes well."""
        try:
            with self._engine.begin() as connection:
                if self.is_sqlite:
                    # With a write-ahead log, this level loses no consistency in a crash.
                    connection.exec_driver_sql("PRAGMA synchronous=NORMAL")
                    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
                elif writes:
                    connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})")
                else:
                    connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
                yield connection
        except SQLAlchemyError as error:
            raise StoreError(f"{self.name}: {getattr(error, 'orig', error)}") from error

    def _use_write_ahead_log(self) -> None:
        if self.is_sqlite:
            with self._engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")


def _url(location: str | Path) -> URL:
    if isinstance(location, str) and "://" in location:
        return sqlalchemy.make_url(location)
    return URL.create("sqlite", database=str(location))


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def fetch(connection: Connection, query: Executable) -> list[Row]:
    result = connection.execute(query)
    names: Sequence[str] = list(map(str, result.keys()))
    return [dict(zip(names, row, strict=True)) for row in result]
