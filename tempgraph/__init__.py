"""What happened, when, in what order, and who says so, from English and Portuguese text."""

from datetime import date as _Date
from pathlib import Path
from typing import TYPE_CHECKING

from tempgraph.document import (
    Document,
    Event,
    Link,
    Modal,
    Participant,
    Signal,
    Source,
    Step,
    Time,
    When,
)
from tempgraph.errors import (
    ContradictionError,
    InputError,
    LanguageError,
    LimitError,
    ModelError,
    NotFoundError,
    StoreError,
    TempgraphError,
)
from tempgraph.reason.algebra import IntervalNetwork, Verdict
from tempgraph.reason.proofs import Reasoner

if TYPE_CHECKING:
    import stanza

    from tempgraph.knowledge_base import KnowledgeBase

__version__ = "0.1.0"
__all__ = [
    "ContradictionError",
    "Document",
    "Event",
    "InputError",
    "IntervalNetwork",
    "LanguageError",
    "LimitError",
    "Link",
    "Modal",
    "ModelError",
    "NotFoundError",
    "Participant",
    "Reasoner",
    "Signal",
    "Source",
    "Step",
    "StoreError",
    "TempgraphError",
    "Time",
    "Verdict",
    "When",
    "analyze",
    "connect",
    "decorated_tree",
    "from_timeml",
    "to_timeml",
]  # fmt: skip

# Each function imports its own libraries: reading needs no SQL, and querying no model.


def analyze(
    text: "str | stanza.Document",
    *,
    date: str | _Date | None = None,
    language: str | None = None,
    locale: str | None = None,
    id: str = "text",
    closure: bool = False,
    model: str | Path | None = None,
    parser: str | None = None,
) -> Document:
    """Extract and reason over one text, storing nothing.

    `date` is the day on which the text was written. `locale`, such as `en-GB`, settles dates like
    04/03/2022. `closure` adds the entailed TLINKs. `model` is a folder that training wrote.
    With `parser="stanza"`, or given a `stanza.Document`, the rules read Stanza's trees.
    """
    from tempgraph.extract.stanza_trees import stanza_trees
    from tempgraph.formats.records import Record
    from tempgraph.pipeline import Pipeline

    pipeline = Pipeline(
        date=date, language=language, locale=locale, model=model, parser=parser, closure=closure
    )
    if not isinstance(text, str) and hasattr(text, "sentences"):
        return pipeline(
            Record(id, text.text or "", language=None if language else text.lang),
            stanza_trees(text),
        )
    return pipeline(Record(id, text))


def decorated_tree(
    text: str,
    *,
    date: str | _Date | None = None,
    language: str | None = None,
    parser: str | None = None,
) -> str:
    """The text's trees with their temporal indices, and the links that the rules give."""
    from tempgraph.formats.records import Record
    from tempgraph.pipeline import Pipeline

    return Pipeline(date=date, language=language, parser=parser).draw(Record("text", text))


def from_timeml(
    xml: str | bytes, *, language: str | None = None, id: str = "timeml", closure: bool = False
) -> Document:
    """A document with the file's own events, times and links, reasoned over."""
    from tempgraph.formats.records import Record
    from tempgraph.formats.timeml_in import read_timeml
    from tempgraph.pipeline import Pipeline

    document = read_timeml(xml, id)
    return Pipeline(language=language, closure=closure)(
        Record(id, document.text, annotated=document)
    )


def to_timeml(document: Document) -> str:
    """TimeML 1.2.1. Its opening comment says what the schema could not hold."""
    from tempgraph.formats.timeml_out import write_timeml

    return write_timeml(document)[0]


def connect(database: str | Path = "tempgraph.db", *, create: bool = True) -> "KnowledgeBase":
    """Open the store at a path or an SQLAlchemy URL, making it if `create` allows."""
    from tempgraph.knowledge_base import KnowledgeBase

    return KnowledgeBase.open(database, create=create)
