"""The log of writes, from which a derived index learns what to bring up to date."""

import secrets
from typing import NamedTuple

from sqlalchemy import Connection, func, insert, select

from tempgraph.store.schema import changes, documents


class Mark(NamedTuple):
    """A state of a store. The stamp is random, so no other store or backup has gone through it."""

    revision: int
    stamp: str


class Changes(NamedTuple):
    """The ids of the documents written and removed up to `mark`.

    If `is_fresh_start`, the earlier mark was not of this store, and `written` lists everything.
    """

    mark: Mark
    written: list[str]
    removed: list[str]
    is_fresh_start: bool


def record_change(connection: Connection, document_id: str | None) -> int:
    """Log a write and give its revision. Writers take turns, so revisions commit in order."""
    revision: int = connection.scalar(_NEXT_REVISION)
    row = {"revision": revision, "stamp": secrets.token_hex(8), "document_id": document_id}
    connection.execute(_RECORD, row)
    return revision


_NEXT_REVISION = select(func.coalesce(func.max(changes.c.revision), -1) + 1)
_RECORD = insert(changes)
_LATEST = select(changes.c.revision, changes.c.stamp).order_by(changes.c.revision.desc()).limit(1)


def current_mark(connection: Connection) -> Mark:
    return Mark(*connection.execute(_LATEST).one())


def stamp_at(connection: Connection, revision: int) -> str | None:
    found = select(changes.c.stamp).where(changes.c.revision == revision)
    stamp: str | None = connection.scalar(found)
    return stamp


def changes_since(connection: Connection, since: Mark | None) -> Changes:
    mark = current_mark(connection)
    if since == mark:
        return Changes(mark, [], [], False)
    ids = select(documents.c.id)
    if since is None or stamp_at(connection, since.revision) != since.stamp:
        return Changes(mark, list(connection.scalars(ids.order_by(documents.c.key))), [], True)
    later = ids.where(documents.c.revision > since.revision).order_by(documents.c.revision)
    written = list(connection.scalars(later))
    touched = select(changes.c.document_id).where(changes.c.revision > since.revision)
    return Changes(mark, written, sorted({*connection.scalars(touched)} - {*written}), False)
