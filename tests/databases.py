"""An empty place for a store, on each engine. PostgreSQL is named by TEMPGRAPH_TEST_POSTGRES."""

import os
import secrets
from contextlib import closing, contextmanager

import pytest
import sqlalchemy

from tempgraph.store.engine import Database


@contextmanager
def sql(location):
    """A plain connection, as a user of SQL has, that commits each statement."""
    with closing(Database(location, create=True)) as database:
        url = database.url
    engine = sqlalchemy.create_engine(
        url, isolation_level="AUTOCOMMIT", poolclass=sqlalchemy.NullPool
    )
    with engine.connect() as connection:
        yield connection


def contents(location):
    with sql(location) as connection:
        tables = sqlalchemy.MetaData()
        tables.reflect(connection)
        return {n: connection.execute(t.select()).all() for n, t in tables.tables.items()}


@pytest.fixture(params=["sqlite", "postgresql"])
def store_location(request, tmp_path):
    if request.param == "sqlite":
        yield str(tmp_path / "case.db")
        return
    server = os.environ.get("TEMPGRAPH_TEST_POSTGRES") or pytest.skip("no PostgreSQL is named")
    name = f"tempgraph_test_{secrets.token_hex(6)}"
    with sql(server) as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        yield sqlalchemy.make_url(server).set(database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
