"""The date filters as SQL conditions: against a period, or against another event."""

from collections.abc import Iterator
from math import isinf

from sqlalchemy import ColumnElement, and_, case, false, or_, select

from tempgraph.query.conditions import Condition, period
from tempgraph.query.dates import inner_limits, joined, outer_limits
from tempgraph.query.filters import DATE_FILTERS, Filters
from tempgraph.query.loading import find_event
from tempgraph.query.relations import twins
from tempgraph.query.snapshot import snapshot
from tempgraph.query.stored import REFERENCE_MARK, StoredEvent
from tempgraph.reason.relations import ALLEN, MEANINGS
from tempgraph.store import schema
from tempgraph.store.database import Store

_events, _documents = schema.events.c, schema.documents.c
_Limits = tuple[float, float]
_ALLEN_RELATIONS = {
    "before": {"before", "meets"},
    "after": {"after", "met_by"},
    "within": {"during", "starts", "finishes", "equals"},
    "during": MEANINGS["OVERLAP"],
    "overlapping": MEANINGS["OVERLAP"],
}
_MOST_DOCUMENTS = 10


def date_conditions(store: Store, filters: Filters) -> Iterator[Condition]:
    possibly = bool(filters.get("possibly"))
    for name in DATE_FILTERS:
        moment = filters.get(name)
        if isinstance(moment, StoredEvent) or (
            isinstance(moment, str) and REFERENCE_MARK in moment
        ):
            yield _against_event(store, name, find_event(store, moment), possibly)
        elif moment is not None:
            span = period(moment)[:2]
            yield dated(name, span, span, possibly)


def dated(name: str, outer: _Limits, inner: _Limits, possibly: bool = False) -> Condition:
    """The test against a time that lies inside `outer` and that covers `inner`."""
    (earliest, latest), (started, unended), c = outer, inner, _events
    if not possibly:
        return {
            "before": _by(c.latest_at, earliest),
            "after": _from(c.earliest_at, latest),
            "within": and_(_from(c.earliest_at, started), _by(c.latest_at, unended)),
        }.get(name, and_(_by(c.latest_start_at, unended), _from(c.earliest_end_at, started)))
    ruled_out = {
        "before": _from(c.earliest_end_at, started),
        "after": _by(c.latest_start_at, unended),
        "within": or_(_by(c.latest_start_at, earliest), _from(c.earliest_end_at, latest)),
    }.get(name, or_(_by(c.latest_at, earliest), _from(c.earliest_at, latest)))
    return ruled_out.is_not(True)


def _by(column: ColumnElement[int], instant: float) -> Condition:
    return false() if isinf(instant) else column <= instant


def _from(column: ColumnElement[int], instant: float) -> Condition:
    return false() if isinf(instant) else column >= instant


def _against_event(store: Store, name: str, anchor: StoredEvent, possibly: bool) -> Condition:
    """The reasoner decides in the documents that tell the event, and dates do elsewhere."""
    wanted, branches = _ALLEN_RELATIONS[name], []
    with snapshot(store) as view:
        mentions = [anchor, *twins(view, anchor)]
        when = joined([mention.when for mention in mentions])
        by_date = dated(name, outer_limits(when), inner_limits(when), possibly)
        for document in list(dict.fromkeys(m.document for m in mentions))[:_MOST_DOCUMENTS]:
            own = [m.id for m in mentions if m.document == document]
            closure = view.reasoner(document).closure()
            left_open = {
                event.id: MEANINGS.get(closure.relation(event.id, own[0]), frozenset(ALLEN))
                for event in view.document(document).events
                if event.id not in own
            }
            certain = _events.id.in_([e for e, each in left_open.items() if each <= wanted])
            possible = _events.id.in_([e for e, each in left_open.items() if each & wanted])
            key = select(_documents.key).where(_documents.id == document).scalar_subquery()
            passes = and_(possible, by_date) if possibly else or_(certain, and_(possible, by_date))
            branches.append((_events.document == key, passes))
    return case(*branches, else_=by_date)
