"""Alembic revisions, each named for the format that it leads to."""

from pathlib import Path

from alembic.migration import MigrationContext
from alembic.operations import Operations
from alembic.script import ScriptDirectory
from sqlalchemy import Connection


def migrate(connection: Connection, version: int) -> None:
    """Bring the tables from a format to the newest, inside the caller's transaction."""
    scripts = ScriptDirectory(Path(__file__).parent)
    with Operations.context(MigrationContext.configure(connection)):
        for script in reversed(list(scripts.iterate_revisions("head", str(version)))):
            script.module.upgrade()
