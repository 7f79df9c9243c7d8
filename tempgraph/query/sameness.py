"""Whether two mentions can be of one event, and whether they disagree about it."""

from enum import IntEnum
from typing import Literal, NamedTuple

from tempgraph import calendar
from tempgraph.document import REAL, Participant
from tempgraph.query.dates import inner_limits, outer_limits
from tempgraph.query.lexicon import Lexicon, load_synonyms, plain_words
from tempgraph.query.stored import StoredEvent

UNREAL = ("denied", "did_not_happen")
Disagreement = Literal["whether", "when"]
_NEAR = 31 * calendar.DAY
"""How close two dates must be to pass for rival dates of an event that could recur."""
_SAME_WORDS = 0.6
_REPEAT_REACH = (12, 60)


class Likeness(IntEnum):
    APART = 0
    UNLIKE = 1
    """Their documents give them different participants, which one may have got wrong."""
    OPEN = 2
    """Nothing parts the mentions, and nothing joins them."""
    PARTLY = 3
    """They share a participant."""
    FULLY = 4
    """They share all their participants, and those are specific enough."""


class _Actor(NamedTuple):
    words: frozenset[str]
    known_as: frozenset[str]
    is_name: bool


class Telling:
    """A mention, with what comparing it needs."""

    def __init__(self, event: StoredEvent) -> None:
        self.event, self.lexicon = event, load_synonyms(event.language)
        self.start, self.end = outer_limits(event.when)
        self.started, self.unended = inner_limits(event.when)
        self.is_real, self.is_unreal = event.status in REAL, event.status in UNREAL
        self.cast: dict[str, list[_Actor]] = {}
        for participant in event.participants:
            if (actor := _actor(participant, self.lexicon)).words:
                self.cast.setdefault(participant.role, []).append(actor)
        self.is_once = not self.lexicon.table.once.isdisjoint(self.lexicon.family(event.lemma))
        at, (back, ahead) = event.start - event.quote_start, _REPEAT_REACH
        before = plain_words(event.quote[max(at - back, 0) : at])
        trigger, *after = plain_words(event.quote[at : at + ahead].partition(",")[0]) or [""]
        self.predicate = self.lexicon.senses(event.lemma, before, after)[0]
        near = f" {' '.join([*before, trigger, *after])} "
        self.is_repeat = any(f" {word} " in near for word in self.lexicon.table.repeaters)

    @property
    def has_name(self) -> bool:
        return bool(self.names("agent") or self.names("patient"))

    def names(self, role: str) -> set[frozenset[str]]:
        """The words of each named participant in the role."""
        return {actor.words for actor in self.cast.get(role, ()) if actor.is_name}

    def words(self, *roles: str) -> set[str]:
        """The words of its participants, or of those in the given roles."""
        actors = (actor for role in roles or self.cast for actor in self.cast.get(role, ()))
        return {word for actor in actors for word in actor.words}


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
    if first.lemma in a.lexicon.table.speech and not _say_the_same(first, second):
        return Likeness.APART
    alike = _cast_likeness(a, b)
    if are_opposed or _dates_differ(a, b):
        # Two documents are taken to disagree only about participants that they both identify.
        needed = Likeness.PARTLY if is_one_document else Likeness.FULLY
        is_rival = alike >= needed and ("patient" in a.cast) == ("patient" in b.cast)
        return alike if is_rival and disagreement(a, b) else Likeness.APART
    return alike


def _say_the_same(first: StoredEvent, second: StoredEvent) -> bool:
    one, other = (set(plain_words(event.quote)) for event in (first, second))
    return len(one & other) > _SAME_WORDS * len(one | other)


def _cast_likeness(a: Telling, b: Telling) -> Likeness:
    shared, is_specific = 0, False
    is_one_document = a.event.document == b.event.document
    for role in (roles := a.cast.keys() & b.cast.keys()):
        pairs = [(one, other) for one in a.cast[role] for other in b.cast[role]]
        if same := [x for x, y in pairs if _are_one(x, y, a.lexicon)]:
            shared += role != "place"
            is_specific |= role != "place" and any(
                x.is_name or (len(x.words) > 1 and a.is_once) for x in same
            )
        elif all(_are_two(x, y, is_one_document) for x, y in pairs):
            return Likeness.APART if is_one_document else Likeness.UNLIKE
    if not shared:
        is_swapped = "agent" in roles and not a.words("agent").isdisjoint(b.words("patient"))
        return Likeness.APART if is_swapped and "patient" in roles else Likeness.OPEN
    is_full = shared == len(roles - {"place"}) and (is_specific or shared > 1)
    return Likeness.FULLY if is_full else Likeness.PARTLY


def _are_one(x: _Actor, y: _Actor, lexicon: Lexicon) -> bool:
    is_another = not lexicon.table.distinguishers.isdisjoint(x.words ^ y.words)
    return not is_another and (x.words <= y.known_as or y.words <= x.known_as)


def _are_two(x: _Actor, y: _Actor, is_one_document: bool) -> bool:
    """Whether participants that are not plainly one are plainly two.

    Two writers may describe one thing differently, and one may name what the other describes.
    """
    if is_one_document:
        return True
    if x.is_name and y.is_name:
        own, other = (sorted(p.words - q.known_as) for p, q in ((x, y), (y, x)))
        is_respelt = any(one[:3] == two[:3] for one in own for two in other)
        return x.words.isdisjoint(y.known_as) or not is_respelt
    return x.is_name == y.is_name and x.words.isdisjoint(y.known_as)


def _dates_differ(a: Telling, b: Telling) -> bool:
    """Whether one is over, or has begun, before the other can have."""
    return any(min(x.end, x.started) <= y.start or x.unended >= y.end for x, y in ((a, b), (b, a)))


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
    if a.is_once or b.is_once:
        return True
    if a.event.document == b.event.document:
        return a.event.status == b.event.status == "reported"
    # Each writer could have told of both dates, and told of one.
    later = max(a.start, b.start)
    both_knew = min(_written(a.event), _written(b.event)) > later
    recurs = not a.lexicon.table.recurring.isdisjoint(a.lexicon.family(a.event.lemma))
    return both_knew and later - min(a.end, b.end) < _NEAR and not recurs


def _written(event: StoredEvent) -> float:
    """The end of the document's date. An undated one may have been written at any time."""
    span = calendar.interval(event.document_date or "")
    return span.end if span else float("inf")
