"""The user's corrections, and the documents as they were before them.

Both tables name a document by its id, with no foreign key: a correction outlives its document.
"""

from sqlalchemy import JSON, Column, Integer, Table, Text

from tempgraph.store.schema import metadata

corrections = Table(
    "corrections",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("document_id", Text, nullable=False, index=True),
    Column("assertion", JSON, nullable=False),
    sqlite_autoincrement=True,
)

uncorrected = Table(
    "uncorrected_documents",
    metadata,
    Column("document_id", Text, primary_key=True),
    Column("content", Text, nullable=False),
)
