"""Whether two mentions can be of one event, and whether they disagree about it."""

from enum import IntEnum
from typing import Literal, NamedTuple

from tempgraph import calendar
from tempgraph.document import REAL, Participant
from tempgraph.query.dates import outer_limits
from tempgraph.query.lexicon import Lexicon, load_synonyms, plain_words
from tempgraph.query.stored import StoredEvent

UNREAL = ("denied", "did_not_happen")
Disagreement = Literal["whether", "when"]
_NEAR = 31 * calendar.DAY
"""How close two dates must be to pass for rival dates of an event that could recur."""
_REPEAT_REACH = (12, 60)


class Likeness(IntEnum):
    APART = 0
    OPEN = 1
    """Nothing parts the mentions, and nothing joins them."""
    PARTLY = 2
    """They share a participant."""
    FULLY = 3
    """They share all their participants, and those are specific."""


class _Actor(NamedTuple):
    words: frozenset[str]
    known_as: frozenset[str]
    is_name: bool


class Telling:
    """A mention, with what comparing it needs."""

    def __init__(self, event: StoredEvent) -> None:
        self.event, self.lexicon = event, load_synonyms(event.language)
        self.start, self.end = outer_limits(event.when)
        self.is_real, self.is_unreal = event.status in REAL, event.status in UNREAL
        self.cast: dict[str, list[_Actor]] = {}
        for participant in event.participants:
            if (actor := _actor(participant, self.lexicon)).words:
                self.cast.setdefault(participant.role, []).append(actor)
        at, (back, ahead) = event.start - event.quote_start, _REPEAT_REACH
        before, after = event.quote[max(at - back, 0) : at], event.quote[at : at + ahead]
        near = f" {' '.join(plain_words(before + after.partition(',')[0]))} "
        self.is_repeat = any(f" {word} " in near for word in self.lexicon.table.repeaters)

    def words(self) -> set[str]:
        return {word for actors in self.cast.values() for actor in actors for word in actor.words}


def _actor(participant: Participant, lexicon: Lexicon) -> _Actor:
    name = participant.referent or participant.text
    words = frozenset(lexicon.content(name))
    others = lexicon.content(f"{participant.text} {participant.description or ''}")
    known_as = frozenset().union(*map(lexicon.variants, (*words, *others)))
    head = participant.text[participant.head_start - participant.start :]
    last = (participant.referent or head).split()[-1:]
    return _Actor(words, known_as, bool(last) and last[0][0].isupper())


def likeness(a: Telling, b: Telling) -> Likeness:
    """How alike two mentions with the same predicate are."""
    first, second = a.event, b.event
    is_one_document = first.document == second.document
    if "generic" in (first.status, second.status) or a.is_repeat != b.is_repeat:
        return Likeness.APART
    are_opposed = (a.is_real and b.is_unreal) or (a.is_unreal and b.is_real)
    is_one_sentence = is_one_document and first.quote_start == second.quote_start
    # One sentence tells an event twice only to contradict it.
    if is_one_sentence and first.pos == second.pos and not are_opposed:
        return Likeness.APART
    alike = _cast_likeness(a, b)
    if are_opposed or _dates_differ(a, b):
        # Two documents are taken to disagree only about participants that they both identify.
        needed = Likeness.PARTLY if is_one_document else Likeness.FULLY
        return alike if alike >= needed and disagreement(a, b) else Likeness.APART
    return alike


def _cast_likeness(a: Telling, b: Telling) -> Likeness:
    shared, is_specific = 0, False
    for role in a.cast.keys() & b.cast.keys():
        pairs = [(one, other) for one in a.cast[role] for other in b.cast[role]]
        if same := [x for x, y in pairs if x.words <= y.known_as or y.words <= x.known_as]:
            shared += role != "place"
            is_specific |= role != "place" and any(x.is_name or len(x.words) > 1 for x in same)
        elif any(x.is_name == y.is_name for x, y in pairs):
            return Likeness.APART
    roles = (a.cast.keys() & b.cast.keys()) - {"place"}
    if not shared:
        is_swapped = len(a.cast) == len(b.cast) == 2 and not a.words().isdisjoint(b.words())
        return Likeness.APART if is_swapped and len(roles) == 2 else Likeness.OPEN
    is_full = shared == len(roles) and (is_specific or shared > 1)
    return Likeness.FULLY if is_full else Likeness.PARTLY


def _dates_differ(a: Telling, b: Telling) -> bool:
    return a.end <= b.start or b.end <= a.start


def disagreement(a: Telling, b: Telling) -> Disagreement | None:
    """What two mentions of the same predicate and participants cannot both be right about."""
    if a.is_unreal:
        a, b = b, a
    first, second = a.event, b.event
    is_one_voice = first.document == second.document and first.source() == second.source()
    if not a.is_real or is_one_voice:
        return None
    if b.is_unreal:
        # "Has not resigned" in March does not contradict "resigned" in September.
        is_outdated = _written(second) <= a.start or (
            second.status == "did_not_happen" and _written(second) < _written(first) and a.start < 0
        )
        return None if is_outdated or _dates_differ(a, b) else "whether"
    return "when" if b.is_real and _dates_differ(a, b) and _cannot_recur(a, b) else None


def _cannot_recur(a: Telling, b: Telling) -> bool:
    table, lemmas = a.lexicon.table, a.lexicon.family(a.event.lemma) | {b.event.lemma}
    if not table.once.isdisjoint(lemmas):
        return True
    if a.event.document == b.event.document:
        return a.event.status == b.event.status == "reported"
    # Each writer could have told of both dates, and told of one.
    later = max(a.start, b.start)
    both_knew = min(_written(a.event), _written(b.event)) > later
    return both_knew and later - min(a.end, b.end) < _NEAR and table.recurring.isdisjoint(lemmas)


def _written(event: StoredEvent) -> float:
    """The end of the document's date. An undated one may have been written at any time."""
    span = calendar.interval(event.document_date or "")
    return span.end if span else float("inf")
