"""Whether one real event came before, after or during another."""

import re
from itertools import product
from typing import NamedTuple

from sqlalchemy import select

from tempgraph.document import REAL
from tempgraph.extract.times.chart import key, load_time_grammar
from tempgraph.query.asking.finding import Finding
from tempgraph.query.dates import inner_limits, is_placed, outer_limits
from tempgraph.query.groups import EventGroup
from tempgraph.query.loading import KEY, openings
from tempgraph.query.periods import dated
from tempgraph.query.relations import by_dates, direct, relate, surest
from tempgraph.query.results import Relation
from tempgraph.query.snapshot import Snapshot
from tempgraph.query.stored import StoredEvent
from tempgraph.reason.relations import MEANINGS, UNKNOWN
from tempgraph.store import schema

_LEAST_CONFIDENCE = 0.4
_MOST_PAIRS = 6
_NEAREST = 40
_INSIDE = ("IS_INCLUDED", "INCLUDES", "ENDS", "ENDED_BY")
_WANTED = {"before": "STARTS_BEFORE", "after": "STARTS_AFTER", "during": "OVERLAP"}


class Comparison(NamedTuple):
    first: EventGroup
    second: EventGroup
    relation: Relation


def holds(asked: str, relation: str, *, of_starts: bool = False) -> bool | None:
    """Whether a relation answers "before", "after" or "during". None if it leaves that open.

    An event that starts first came before, unless one is known to lie inside the other.
    """
    if relation == UNKNOWN:
        return None
    if relation in _INSIDE and asked != "during" and not of_starts:
        return False
    left_open, wanted = MEANINGS[relation], MEANINGS[_WANTED[asked]]
    return True if left_open <= wanted else False if left_open.isdisjoint(wanted) else None


def compare(view: Snapshot, first: Finding, second: Finding) -> list[Comparison]:
    """The known orders between the findings' events, those of one document first."""
    pairs = sorted(
        product(first.real() or first.groups, second.real() or second.groups),
        key=lambda pair: min(map(_distance, product(pair[0].mentions, pair[1].mentions))),
    )
    found = []
    for a, b in pairs[:_MOST_PAIRS]:
        if a.main.ref != b.main.ref and (relation := _order(view, a, b)):
            found.append(Comparison(a, b, relation))
    return found


def _distance(pair: tuple[StoredEvent, ...]) -> tuple[bool, int]:
    a, b = pair
    return a.document != b.document, abs(a.start - b.start)


def _order(view: Snapshot, a: EventGroup, b: EventGroup) -> Relation | None:
    told = ([m for m in g.mentions if m.status in REAL] or g.mentions for g in (a, b))
    pairs = sorted((p for p in product(*told) if p[0].ref != p[1].ref), key=_distance)
    pairs = [(x, y) for x, y in pairs if x.document == y.document or by_dates(x, y) != UNKNOWN]
    known = [direct(view, *pair) for pair in pairs[:_MOST_PAIRS]]
    if (a.disputes or b.disputes) and len(
        {holds("before", r.relation) for r in known} - {None}
    ) > 1:
        return None
    best = surest(known) or surest([relate(view, a.main, b.main)])
    return best if best and best.confidence >= _LEAST_CONFIDENCE else None


def around(view: Snapshot, anchor: EventGroup, asked: str) -> list[StoredEvent]:
    """What came before, after or during the event: in its documents, then nearest in date.

    Another document counts only if it shares a name with the event's own.
    """
    found, own = [], {mention.ref for mention in anchor.mentions}
    for mention in list({m.document: m for m in reversed(anchor.mentions)}.values())[-3:]:
        document, reasoner = view.document(mention.document), view.reasoner(mention.document)
        closure = reasoner.closure()
        for event in sorted(document.events, key=lambda e: abs(e.start - mention.start)):
            if event.status in REAL and holds(asked, closure.relation(event.id, mention.id)):
                found.append(view.stored(event, document.id))
    if is_placed(anchor.when):
        column = schema.events.c.earliest_end_at
        earliest, latest = outer_limits(anchor.when)
        started, unended = inner_limits(anchor.when)
        side = {"before": column <= min(started, latest), "after": column >= max(earliest, unended)}
        query = select(*KEY).where(
            dated(asked, (earliest, latest), (started, unended)),
            side.get(asked, column >= started),
            (schema.events.c.status + "").in_(REAL),
        )
        near = view.read(query.order_by(column.desc() if asked == "before" else column), _NEAREST)
        texts = openings(view.connection, {event.document for event in (anchor.main, *near)})
        names = {name: _names(text, anchor.main.language) for name, text in texts.items()}
        found += [e for e in near if names[e.document] & names[anchor.main.document]]
    return list({event.ref: event for event in found if event.ref not in own}.values())


def _names(text: str, language: str) -> set[str]:
    found = re.findall(r"(?<=[\w,] )[A-ZÀ-Þ]\w+|\b[A-Z]{3,}\b", text)
    return {key(name) for name in found}.difference(load_time_grammar(language).known)
