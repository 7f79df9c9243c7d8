"""One entry for each real event: sayings become sources, and parts of a clause join it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from msgspec import Struct

from tempgraph.document import ASSERTED, REAL, Document, Event, When
from tempgraph.publish.placement import Placement, date_label, place
from tempgraph.query.groups import Dispute, EventGroup
from tempgraph.query.stored import StoredEvent
from tempgraph.query.wording import clause, mid_sentence, one_line

DISPUTED = "disputed"
_Event = TypeVar("_Event", bound=Event)


class Entry(Struct, kw_only=True):
    """A real event. `mentions` has the best first, and `ref` names that one.

    `date` is `when` in words. `placement` is None if the calendar has no place for it.
    """

    ref: str
    clause: str
    status: str
    date: str
    when: When
    placement: Placement | None
    mentions: list[StoredEvent]
    disputes: list[Dispute]
    is_shown: bool
    is_corrected: bool

    @property
    def granularity(self) -> str:
        return self.placement.granularity if self.placement else "unplaced"

    @property
    def source(self) -> str:
        """Who says so, or nothing if the authors do in their own voice."""
        return "; ".join(dict.fromkeys(filter(None, map(_source, self.mentions))))

    @property
    def documents(self) -> list[str]:
        return list(dict.fromkeys(mention.document for mention in self.mentions))

    @property
    def quote(self) -> str:
        return one_line(self.mentions[0].quote)

    @property
    def standing(self) -> str:
        """The status with its source, such as `reported by Police`, or the sides of a dispute."""
        if not self.disputes:
            return _standing(self.status, self.source, self.mentions[0])
        sides = (
            date_label(side.when)
            if each.about == "when"
            else _standing(side.status, _source(side), side)
            for each in self.disputes
            for side in (each.first, each.second)
        )
        return f"{DISPUTED}: {' / '.join(sides)}"


def _source(event: StoredEvent) -> str:
    return mid_sentence(event.source(), event.language)


def _standing(status: str, source: str, event: StoredEvent) -> str:
    if not source:
        return status.replace("_", " ")
    if status == "denied" and _is_negated(event):
        return f"denial by {source}"
    joint = " by" if status in ("reported", "denied") else "; source:"
    return f"{status.replace('_', ' ')}{joint} {source}"


def _is_negated(event: StoredEvent) -> bool:
    """Whether the clause is itself the denial: "He never came", which nobody denies."""
    words = clause(event).lower().split()
    return event.polarity == "NEG" or any(cue.lower() in words for cue in event.cues)


class Edits(NamedTuple):
    """The references of corrected events, and documents as they were before any hiding."""

    corrected: Collection[str] = ()
    before_hiding: Mapping[str, Document] = {}


def make_entries(
    groups: Sequence[EventGroup],
    documents: Mapping[str, Document],
    statuses: Collection[str],
    edits: Edits,
) -> list[Entry]:
    """The entries of any status, in order of date. What the user corrected is never folded."""
    by_document = defaultdict(list)
    for group in groups:
        for mention in group.mentions:
            by_document[mention.document].append(mention)
    folded = set()
    for name, events in by_document.items():
        # What a hidden event told stays folded into it, or hiding it would bring that to light.
        whole = edits.before_hiding.get(name, documents[name])
        present = {event.id for event in documents[name].events}
        hidden = [StoredEvent.of(e, whole) for e in whole.events if e.id not in present]
        folded |= {event.ref for event in _folded(whole, [*events, *hidden], statuses)}
    folded.difference_update(edits.corrected)
    entries = [
        _entry(group, folded, statuses, edits.corrected)
        for group in groups
        if group.disputes or any(mention.ref not in folded for mention in group.mentions)
    ]
    return sorted(entries, key=_position)


def _entry(
    group: EventGroup, folded: set[str], statuses: Collection[str], corrected: Collection[str]
) -> Entry:
    mentions = sorted(group.mentions, key=lambda m: (m.ref in folded, m.ref != group.main.ref))
    deciding = [m.status for m in mentions] if group.status == DISPUTED else [group.status]
    return Entry(
        ref=mentions[0].ref,
        clause=clause(mentions[0]),
        status=group.status,
        date=date_label(group.when),
        when=group.when,
        placement=place(group.when),
        mentions=mentions,
        disputes=group.disputes,
        is_shown=any(status in statuses for status in deciding),
        is_corrected=any(mention.ref in corrected for mention in mentions),
    )


def _position(entry: Entry) -> tuple[bool, tuple[int, ...], str, int]:
    main = entry.mentions[0]
    stretch = entry.placement[:2] if entry.placement else ()
    return not stretch, stretch, main.document, main.start


def sayings(document: Document) -> dict[str, set[str]]:
    """For each "said", "denied" or the like, the ids of the events that it is the source of."""
    events = {event.id: event for event in document.events}
    said = defaultdict(set)
    for link in document.links:
        if link.kind == "SLINK" and link.relation in ("EVIDENTIAL", "NEG_EVIDENTIAL"):
            said[link.source].add(link.target)
    for sentence in _by_sentence(document, document.events):
        for event in (e for e in sentence if e.event_class == "REPORTING" or e.id in said):
            word = event.text.lower()
            said[event.id] |= {e.id for e in sentence if word in map(str.lower, e.cues)}
    return {
        name: voiced
        for name, targets in said.items()
        if name in events and events[name].status in REAL
        if (voiced := {t for t in targets - {name} if t in events and len(events[t].sources) > 1})
    }


def _by_sentence(document: Document, events: Iterable[_Event]) -> Iterable[list[_Event]]:
    starts, sentences = [start for start, _ in document.sentences], defaultdict(list)
    for event in events:
        sentences[bisect_right(starts, event.start)].append(event)
    return sentences.values()


def _folded(
    document: Document, events: Sequence[StoredEvent], statuses: Collection[str]
) -> Iterator[StoredEvent]:
    """Those of the events that another of them already tells."""
    matched, said = {event.id: event for event in events}, sayings(document)
    others = []
    for event in events:
        content = [matched[name] for name in said.get(event.id, ()) if name in matched]
        # "On 3 May she announced that she would stand" would otherwise leave no trace.
        is_only_trace = place(event.when) and not any(e.status in statuses for e in content)
        if content and not is_only_trace:
            yield event
        else:
            others.append(event)
    for sentence in _by_sentence(document, others):
        for inner in sentence:
            if any(_tells(outer, inner, statuses) for outer in sentence):
                yield inner


def _tells(outer: StoredEvent, inner: StoredEvent, statuses: Collection[str]) -> bool:
    """Whether the outer clause holds the inner event, and no date or status is lost with it."""
    if inner.start == outer.start or not _holds(outer, inner):
        return False
    if _holds(inner, outer) and _rank(inner) > _rank(outer):
        return False
    are_asserted = outer.status in statuses and {outer.status, inner.status} <= set(ASSERTED)
    own, shared = place(inner.when), place(outer.when)
    is_dated_alike = not own or (shared and own.start <= shared.start and shared.end <= own.end)
    return bool(is_dated_alike) and (outer.status == inner.status or are_asserted)


def _rank(event: StoredEvent) -> tuple[bool, int]:
    return event.pos == "VERB", -event.start


def _holds(outer: StoredEvent, inner: StoredEvent) -> bool:
    return any(start <= inner.start < end for start, end in outer.clause)
