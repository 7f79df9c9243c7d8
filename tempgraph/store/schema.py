"""The tables. docs/store.md describes them."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
)

FORMAT_VERSION = 2

metadata = MetaData()


def _texts(names: str) -> list[Column[Any]]:
    return [Column(name, Text) for name in names.split()]


def part(name: str, *columns: Column[Any] | Index) -> Table:
    """A table of one of a document's lists, in the list's order."""
    return Table(
        name,
        metadata,
        Column("document", ForeignKey("documents.key"), primary_key=True),
        Column("position", Integer, primary_key=True),
        *columns,
        sqlite_with_rowid=False,
    )


def _span() -> list[Column[Any]]:
    return [Column("start", Integer), Column("end", Integer), Column("text", Text)]


store_format = Table("tempgraph_format", metadata, Column("version", Integer, primary_key=True))

documents = Table(
    "documents",
    metadata,
    Column("key", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("origin", Text, nullable=False, unique=True),
    Column("fingerprint", Text, nullable=False),
    Column("revision", Integer, nullable=False),
    *_texts("file language date title model"),
    Column("warnings", JSON),
    Column("sentences", JSON),
    Column("text", Text, nullable=False),
    Index("documents_by_revision", "revision"),
)

changes = Table(
    "changes",
    metadata,
    Column("revision", Integer, primary_key=True, autoincrement=False),
    Column("stamp", Text, nullable=False),
    Column("document_id", Text),
)

BOUNDS = ("earliest", "latest", "latest_start", "earliest_end")

events = part(
    "events",
    *_span(),
    *_texts(
        "id tag_id lemma class pos tense aspect polarity modality cardinality status factuality"
    ),
    Column("sources", JSON),
    Column("cues", JSON),
    Column("clause", JSON),
    Column("confidence", Float),
    Column("sentence_start", Integer),
    Column("sentence_end", Integer),
    *_texts(" ".join(BOUNDS)),
    *(Column(f"{bound}_at", BigInteger) for bound in BOUNDS),
    Index("events_by_lemma", "lemma", "status"),
    Index("events_by_date", "earliest_end_at"),
)

participants = part(
    "participants",
    Column("event", Integer),
    *_span(),
    *_texts("role referent description"),
    Column("head_start", Integer),
    Column("head_end", Integer),
    Index("participants_by_event", "document", "event"),
)

participant_words = Table(
    "participant_words",
    metadata,
    Column("document", ForeignKey("documents.key"), primary_key=True),
    Column("participant", Integer, primary_key=True),
    Column("word", Text, primary_key=True),
    Column("event", Integer),
    Column("lemma", Text),
    Index("participants_by_word", "word", "lemma", "document", "event"),
    sqlite_with_rowid=False,
)

times = part(
    "times", *_span(), *_texts("id type value mod quant freq begin_point end_point anchor offset")
)
signals = part("signals", *_span(), *_texts("id"))
modals = part(
    "modals",
    *_span(),
    *_texts("id sense runner_up polarity target target_text target_polarity source mention_source"),
)


def _links(name: str) -> Table:
    return part(
        name,
        *_texts("kind source target relation origin signal"),
        Column("confidence", Float),
        Column("refuted_by", JSON),
    )


links = _links("links")
rejected_links = _links("rejected_links")

FLAT_PARTS = (times, signals, modals, links, rejected_links)
"""The tables whose columns are exactly the fields of the document's list of the same name."""

# Its rows are long, which SQLite stores poorly without a rowid.
intervals = Table(
    "intervals",
    metadata,
    Column("document", ForeignKey("documents.key"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("id", Text),
    Column("start_point", Integer),
    Column("end_point", Integer),
    *_texts("relations confidences"),
)

point_order = Table(
    "point_order",
    metadata,
    Column("document", ForeignKey("documents.key"), primary_key=True),
    Column("earlier", Integer, primary_key=True),
    Column("later", Integer, primary_key=True),
    Column("is_strict", Boolean, primary_key=True),
    Index("points_by_later", "document", "later"),
    sqlite_with_rowid=False,
)


def document_parts() -> list[Table]:
    """The tables whose rows go when their document is replaced or removed."""
    return [
        table
        for table in metadata.tables.values()
        if "document" in table.c and table.c.document.references(documents.c.key)
    ]
