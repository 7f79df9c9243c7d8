"""The queries that both servers offer: each one's parameters, and the call that answers it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, TypeVar, cast

import msgspec
from pydantic import BaseModel, ConfigDict, Field, create_model

from tempgraph.document import Document
from tempgraph.errors import InputError, LimitError
from tempgraph.knowledge_base import KnowledgeBase
from tempgraph.query.filters import Filters, filter_options
from tempgraph.query.groups import EventGroup
from tempgraph.query.results import Answer, Relation
from tempgraph.query.sparql.checks import MAX_CHARACTERS
from tempgraph.query.stored import StoredEvent
from tempgraph.store.database import DocumentSummary

_Item = TypeVar("_Item")
_PAGE = 100
Reference = Annotated[str, Field(description="An event's ref, such as report.txt#e3.")]


class Query(BaseModel):
    """Parameters. An unknown one is refused, since a misspelt filter would widen the answer."""

    # With a limit, pydantic also refuses the lone surrogates that JSON can spell.
    model_config = ConfigDict(extra="forbid", str_max_length=MAX_CHARACTERS)

    def answer(self, kb: KnowledgeBase, max_rows: int) -> object:
        raise NotImplementedError


def answer_json(kb: KnowledgeBase, query: Query, max_rows: int) -> bytes:
    return msgspec.json.encode(query.answer(kb, max_rows))


def describe_faults(faults: Iterable[Mapping[str, Any]]) -> str:
    """pydantic's faults as a sentence, with one for each parameter."""
    told = {}
    for fault in faults:
        # FastAPI puts where the parameter was sent before its name.
        first, *rest = [part for part in fault["loc"] if isinstance(part, str)] or ["input"]
        name = rest[0] if rest and first in ("body", "query", "path") else first
        is_unknown = fault["type"] == "extra_forbidden"
        told[name] = "there is no such parameter" if is_unknown else fault["msg"]
    return "; ".join(f"{name}: {message}" for name, message in told.items())


if TYPE_CHECKING:
    _FilterFields = Query
else:
    _FilterFields = create_model(
        "_FilterFields",
        __base__=Query,
        **{
            name: (
                kind | str | None if kind == list[str] else kind | None,
                Field(None, description=text),
            )
            for name, kind, text in filter_options()
        },
    )


class Filtered(_FilterFields):
    """Takes every filter of `kb.events`."""

    def filters(self) -> Filters:
        names = set(Filters.__annotations__)
        return cast(Filters, self.model_dump(include=names, exclude_none=True))


class _Paged(Query):
    limit: int | None = Field(None, ge=0, description=f"The most to give; by default {_PAGE}.")
    offset: int = Field(0, ge=0, le=2**31, description="How many to skip.")

    def page(self, items: Sequence[_Item], max_rows: int) -> list[_Item]:
        limit = min(_PAGE, max_rows) if self.limit is None else self.limit
        if limit > max_rows:
            raise InputError(f"the limit {limit} is above {max_rows:,} rows; page with offset")
        return list(items[self.offset : self.offset + limit])


class EventPage(msgspec.Struct):
    """`total` events match. `left_out` counts those that match but for their status."""

    total: int
    left_out: dict[str, int]
    events: list[StoredEvent]


class GroupPage(msgspec.Struct):
    total: int
    left_out: dict[str, int]
    groups: list[EventGroup]


class CountPage(msgspec.Struct):
    """`total` is the number of different values."""

    total: int
    counts: dict[str, int]


class DocumentPage(msgspec.Struct):
    total: int
    documents: list[DocumentSummary]


class Passage(msgspec.Struct):
    context: str


class EventsQuery(_Paged, Filtered):
    """List mentions of events in order of date. Only the status `happened` is a fact."""

    def answer(self, kb: KnowledgeBase, max_rows: int) -> EventPage:
        found = kb.events(**self.filters())
        return EventPage(len(found), dict(found.left_out), self.page(found, max_rows))


class GroupsQuery(_Paged, Filtered):
    """List real events, each with its mentions and with what sources dispute about it."""

    def answer(self, kb: KnowledgeBase, max_rows: int) -> GroupPage:
        found = kb.events(**self.filters())
        if (count := len(found)) > max_rows:
            raise LimitError(f"{count:,} mentions match, and {max_rows:,} can be grouped; filter")
        groups = found.grouped()
        return GroupPage(len(groups), dict(found.left_out), self.page(groups, max_rows))


class FrequenciesQuery(_Paged, Filtered):
    """Count the matching events, the commonest value first."""

    by: str = Field(
        "lemma", description="lemma, status, class, document, language, year, month or day."
    )

    def answer(self, kb: KnowledgeBase, max_rows: int) -> CountPage:
        counts = kb.frequencies(self.by, **self.filters()).most_common()
        return CountPage(len(counts), dict(self.page(counts, max_rows)))


class EventQuery(Query):
    """One event, with its quote."""

    ref: Reference

    def answer(self, kb: KnowledgeBase, max_rows: int) -> StoredEvent:
        return kb.event(self.ref)


class RelationQuery(Query):
    """How event a stands to event b in time, with the confidence and the reasoning."""

    a: Reference
    b: Reference

    def answer(self, kb: KnowledgeBase, max_rows: int) -> Relation:
        return kb.relation(self.a, self.b)


class _Question(Filtered):
    question: str = Field(description="A question in English or Portuguese.")


class AskQuery(_Question):
    """Answer a question in words: whether, when, who, in what order, how often or why."""

    def answer(self, kb: KnowledgeBase, max_rows: int) -> Answer:
        return kb.ask(self.question, **self.filters())


class ContextQuery(_Question):
    """Dated, ordered, status-marked evidence on a question, with citations, for a prompt."""

    max_words: int = Field(300, description="The most words to give.")

    def answer(self, kb: KnowledgeBase, max_rows: int) -> Passage:
        return Passage(kb.context(self.question, max_words=self.max_words, **self.filters()))


class DocumentsQuery(_Paged):
    """List the stored documents."""

    def answer(self, kb: KnowledgeBase, max_rows: int) -> DocumentPage:
        catalogue = kb.catalogue()
        return DocumentPage(len(catalogue), self.page(catalogue, max_rows))


class DocumentQuery(Query):
    """One document: its text and all that was found in it."""

    id: str = Field(description="The document's id.")

    def answer(self, kb: KnowledgeBase, max_rows: int) -> Document:
        return kb.document(self.id)


QUERIES: dict[str, type[Query]] = {
    "ask": AskQuery,
    "context": ContextQuery,
    "events": EventsQuery,
    "groups": GroupsQuery,
    "frequencies": FrequenciesQuery,
    "event": EventQuery,
    "relation": RelationQuery,
    "documents": DocumentsQuery,
    "document": DocumentQuery,
}
