"""Referents, clauses and proofs; the log of changes; corrections; entailed relations."""

import secrets
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"

_Column = sa.Column[Any]


def upgrade() -> None:
    _extend(
        "documents",
        sa.Column("revision", sa.Integer, nullable=False, server_default="0"),
        sa.Column("file", sa.Text),
        has_rowid=True,
    )
    op.create_index("documents_by_revision", "documents", ["revision"])
    _extend("events", sa.Column("clause", sa.JSON, server_default="[]"))
    _extend("participants", sa.Column("referent", sa.Text), sa.Column("description", sa.Text))
    _extend("times", sa.Column("offset", sa.Text))
    _extend("signals")
    _extend("modals")
    for table in ("links", "rejected_links"):
        _extend(table, sa.Column("refuted_by", sa.JSON, server_default="[]"))
    op.drop_index("participants_by_word", "participant_words")
    _extend("participant_words", sa.Column("event", sa.Integer), sa.Column("lemma", sa.Text))
    op.create_index(
        "participants_by_word", "participant_words", ["word", "lemma", "document", "event"]
    )
    _create_derived_tables()
    _create_history_tables()


def _extend(table: str, *columns: _Column, has_rowid: bool = False) -> None:
    """Add the columns that are missing. SQLite's table is rebuilt, to change its layout too."""
    connection = op.get_bind()
    present = {column["name"] for column in sa.inspect(connection).get_columns(table)}
    is_sqlite = connection.dialect.name == "sqlite"
    with op.batch_alter_table(
        table,
        recreate="always" if is_sqlite else "never",
        table_kwargs={"sqlite_with_rowid": has_rowid},
    ) as batch:
        for column in columns:
            if column.name not in present:
                # SQLite reads through a long text to reach the columns after it.
                is_early = is_sqlite and table == "documents"
                batch.add_column(column, insert_before="language" if is_early else None)


def _document() -> _Column:
    return sa.Column("document", sa.Integer, sa.ForeignKey("documents.key"), primary_key=True)


def _create_derived_tables() -> None:
    op.create_table(
        "source_words",
        _document(),
        sa.Column("event", sa.Integer, primary_key=True),
        sa.Column("word", sa.Text, primary_key=True),
        sa.Index("sources_by_word", "word", "document", "event"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "intervals",
        _document(),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("id", sa.Text),
        sa.Column("start_point", sa.Integer),
        sa.Column("end_point", sa.Integer),
        sa.Column("relations", sa.Text),
        sa.Column("confidences", sa.Text),
    )
    op.create_table(
        "point_order",
        _document(),
        sa.Column("earlier", sa.Integer, primary_key=True),
        sa.Column("later", sa.Integer, primary_key=True),
        sa.Column("is_strict", sa.Boolean, primary_key=True),
        sa.Index("points_by_later", "document", "later"),
        sqlite_with_rowid=False,
    )


def _create_history_tables() -> None:
    changes = op.create_table(
        "changes",
        sa.Column("revision", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("stamp", sa.Text, nullable=False),
        sa.Column("document_id", sa.Text),
    )
    op.bulk_insert(changes, [{"revision": 0, "stamp": secrets.token_hex(8)}])
    op.create_table(
        "corrections",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("document_id", sa.Text, nullable=False, index=True),
        sa.Column("assertion", sa.JSON, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "uncorrected_documents",
        sa.Column("document_id", sa.Text, primary_key=True),
        sa.Column("content", sa.Text, nullable=False),
    )
