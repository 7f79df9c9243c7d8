"""Give each phrase of a document its anchor, and so its value."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from tempgraph.document import DOCUMENT_DATE
from tempgraph.extract.grammar import load_grammar, verb_group
from tempgraph.extract.participants import phrase_span
from tempgraph.extract.reading import Reading
from tempgraph.extract.times.chart import key, load_time_grammar
from tempgraph.extract.times.evaluate import Leaning, Value, evaluate
from tempgraph.extract.times.expression import Expression
from tempgraph.extract.times.leaning import leaning
from tempgraph.extract.times.locales import Locale
from tempgraph.extract.times.phrases import Phrase
from tempgraph.extract.times.points import Point, point_of

# A text is a narrative if its dated scenes outnumber its references to the present by this much.
_NARRATIVE_RATIO = 2
_DISTANT_DAYS = 300
# How many earlier times are searched for an anchor that is fine enough.
_MEMORY = 12


@dataclass(slots=True)
class Resolved:
    """A phrase with its value, and the id of the time that it was counted from."""

    id: str
    phrase: Phrase
    value: Value
    anchor: str | None = None


class _Anchor(NamedTuple):
    id: str | None
    point: Point | None
    leaning: Leaning


class Resolver:
    """Evaluates a document's phrases in order, keeping track of the times mentioned."""

    def __init__(
        self, text: str, reading: Reading, language: str, date: str | None, locale: Locale
    ) -> None:
        self._text, self._reading, self._locale = text, reading, locale
        self._grammar = load_grammar(language)
        self._table = load_time_grammar(language).table
        self._today = point_of(date) if date else None
        self._is_narrative = False
        self._mentioned: list[Resolved] = []
        self._event_times: dict[str, Resolved] = {}

    def resolve(self, phrases: Sequence[Phrase]) -> list[Resolved]:
        self._is_narrative = self._reads_as_narrative(phrases)
        resolved = [Resolved(f"t{n}", p, Value("DATE", "")) for n, p in enumerate(phrases, 1)]
        for group in self._ranges(resolved):
            self._resolve_range(group)
            for member in group:
                self._remember(member)
        for member in resolved:
            self._count_from_event(member)
        return resolved

    def _reads_as_narrative(self, phrases: Sequence[Phrase]) -> bool:
        scenes = present = 0
        for phrase in phrases:
            e = phrase.expression
            if e.is_point and (e.anchor == "document" or (e.weekday and not e.day)):
                present += 1
            elif e.year and self._sets_scene(phrase):
                point = evaluate(e, None).point
                is_near = self._today and point and self._today.day - point.day < _DISTANT_DAYS
                scenes += not is_near
        return scenes > _NARRATIVE_RATIO * present

    def _sets_scene(self, phrase: Phrase) -> bool:
        """Whether the time is that of a main event, and not an aside: "Acme, founded in 1998"."""
        head = phrase.head
        if head.relation == "root":
            return True
        if head.relation in ("nummod", "compound", "amod", "appos"):
            return False
        if not self._table.aside_markers.isdisjoint(head.markers()):
            return False
        return not any(word.relation in ("acl", "appos") for word in head.ancestors())

    def _ranges(self, resolved: list[Resolved]) -> Iterator[list[Resolved]]:
        """Runs of points joined by "to", "and" or a dash."""
        group: list[Resolved] = []
        for member in resolved:
            if group:
                first, second = group[-1].phrase, member.phrase
                gap = self._text[first.end : min(second.start, first.end + 20)]
                is_joined = " ".join(key(gap).split()) in self._table.range_words
                if not (is_joined and first.expression.is_point and second.expression.is_point):
                    yield group
                    group = []
            group.append(member)
        if group:
            yield group

    def _resolve_range(self, group: list[Resolved]) -> None:
        for left, right in reversed(list(zip(group, group[1:], strict=False))):
            left.phrase.expression = _shared(left.phrase.expression, right.phrase.expression)
        # The fullest member is placed first, and the others are counted from it.
        anchors = {member.id: self._anchor(member.phrase) for member in group}
        from_end = group[::-1] if anchors[group[0].id].leaning == "past" else group
        pivot = max(from_end, key=lambda member: _fullness(member.phrase.expression))
        self._evaluate(pivot, anchors[pivot.id])
        position = group.index(pivot)
        sides: list[tuple[list[Resolved], Leaning]] = [
            (group[position::-1], "past"),
            (group[position:], "future"),
        ]
        for members, side in sides:
            for known, member in zip(members, members[1:], strict=False):
                e, point = member.phrase.expression, known.value.point
                leans_on = not (e.anchor or e.direction is not None or e.has_year)
                if leans_on and point and point.is_within("month" if e.cycle == "year" else "year"):
                    self._evaluate(member, _Anchor(known.id, point, side))
                    self._pass_midnight(member, point, side)
                else:
                    self._evaluate(member, anchors[member.id])

    def _pass_midnight(self, member: Resolved, known: Point, side: Leaning) -> None:
        """ "From 10 p.m. to 2 a.m." ends on the next day."""
        point, step = member.value.point, 1 if side == "future" else -1
        is_clock = point and not member.phrase.expression.cycle and known.is_within("hour")
        if (
            point
            and is_clock
            and point.is_within("hour")
            and step * (point.seconds - known.seconds) < 0
        ):
            self._evaluate(member, _Anchor(member.anchor, known.moved(step, "day"), side))

    def _evaluate(self, member: Resolved, anchor: _Anchor) -> None:
        e = member.phrase.expression
        member.value = evaluate(e, anchor.point, anchor.leaning, southern=self._locale.southern)
        member.anchor = anchor.id if not (e.has_year or e.is_duration or e.recurs) else None

    def _anchor(self, phrase: Phrase) -> _Anchor:
        e = phrase.expression
        if not e.is_point or e.has_year:
            return _Anchor(DOCUMENT_DATE, self._today, "nearest")
        side = leaning(phrase.head, self._grammar, self._table)
        today = _Anchor(DOCUMENT_DATE, self._today, side)
        unit = e.unit or (e.length_unit if e.offset else e.cycle) or "day"
        if e.anchor == "same":
            same = self._last(lambda point: point.grain == unit)
            if same or self._is_narrative:
                return same or self._context(unit)
            is_over = self._today and unit == "quarter" and side != "future"
            return (
                today._replace(point=self._today.moved(-1, unit))
                if self._today and is_over
                else today
            )
        if e.anchor == "context":
            compares = e.length_unit == "year" and e.offset < 0 and not self._is_narrative
            if compares:
                return (
                    self._last(lambda point: point.grain == "quarter")
                    or self._near(phrase)
                    or today
                )
            return (
                self._context(unit) if self._mentioned else today._replace(point=self._today_for(e))
            )
        if e.anchor == "document" or e.direction is not None:
            return today
        if e.short_year is not None or e.short_decade:
            return today if self._today else self._context("year")
        if not (e.cycle or e.unit):
            return self._context("day") if self._mentioned_day() else today
        if self._is_narrative and self._mentioned and not self._is_about_now(phrase):
            return self._context(unit)
        return today

    def _today_for(self, e: Expression) -> Point | None:
        """ "Two days later" with nothing before it counts from an event of unknown date."""
        return None if e.offset or e.shift else self._today

    def _mentioned_day(self) -> bool:
        if not self._mentioned:
            return False
        point = self._mentioned[-1].value.point
        return self._is_narrative or point is None or point.is_within("day")

    def _is_about_now(self, phrase: Phrase) -> bool:
        groups = (verb_group(word, self._grammar) for word in phrase.head.ancestors())
        return next((group.tense == "FUTURE" for group in groups if group.is_finite), False)

    def _last(self, fits: Callable[[Point], bool]) -> _Anchor | None:
        for member in reversed(self._mentioned[-_MEMORY:]):
            if member.value.point and fits(member.value.point):
                return _Anchor(member.id, member.value.point, "onward")
        return None

    def _near(self, phrase: Phrase) -> _Anchor | None:
        """The last time mentioned, if it is in the same sentence."""
        sentence_of = self._reading.sentence_of
        for last in self._mentioned[-1:]:
            if sentence_of[last.phrase.words[0].index] == sentence_of[phrase.words[0].index]:
                return _Anchor(last.id, last.value.point, "onward")
        return None

    def _context(self, unit: str) -> _Anchor:
        """The time last mentioned, or a finer one before it that lies inside it."""
        if not self._mentioned:
            return _Anchor(None, None, "onward")
        last = self._mentioned[-1]
        coarse = last.value.point
        if coarse and not coarse.is_within("month" if unit == "year" else unit):
            finer = self._last(lambda point: point.is_within("month" if unit == "year" else unit))
            if (
                finer
                and finer.point
                and finer.point._replace(grain=coarse.grain).value() == coarse.value()
            ):
                return finer
        return _Anchor(last.id, coarse, "onward")

    def _remember(self, member: Resolved) -> None:
        phrase, point = member.phrase, member.value.point
        e = phrase.expression
        if not e.is_point or (e.offset and e.length is None) or e.fiscal:
            return
        is_fine = point is None or point.is_within("year")
        if (is_fine and self._sets_scene(phrase)) or not self._mentioned or not self._is_narrative:
            self._mentioned.append(member)
        governor = phrase.head.head
        if (
            point
            and governor
            and self._grammar.signals["IS_INCLUDED"] >= set(phrase.head.markers())
        ):
            for word in (governor, *governor.dependents("nsubj", "obj")):
                if word.tag in ("NOUN", "VERB"):
                    self._event_times.setdefault(word.lemma, member)

    def _count_from_event(self, member: Resolved) -> None:
        """ "A week before the vote" is a date, if the text dates the vote."""
        phrase, words = member.phrase, self._reading.words
        following = phrase.words[-1].index + 1
        if (
            not phrase.expression.is_duration
            or not phrase.expression.length
            or following >= len(words)
        ):
            return
        marker = words[following]
        sides = self._table.words["SIDE"]
        side = next((int(sign) for sign in sides if key(marker.form) in sides[sign]), 0)
        event = (
            marker.head if marker.relation in ("case", "mark") else marker.dependent("obl", "nmod")
        )
        known = self._event_times.get(event.lemma) if side and event else None
        if event is None or known is None or event.tag != "NOUN" or event.index < following:
            return
        counted = replace(phrase.expression, offset=side, anchor="context")
        value = evaluate(counted, known.value.point)
        if value.point:
            phrase.end = phrase_span(event)[1]
            phrase.expression, member.value, member.anchor = counted, value, known.id


def _fullness(e: Expression) -> tuple[bool, bool, bool, bool]:
    is_fixed = e.has_year or bool(e.anchor) or e.direction is not None
    return is_fixed and bool(e.cycle), is_fixed, e.cycle == "year", bool(e.cycle)


def _shared(left: Expression, right: Expression) -> Expression:
    """The first end of a range takes the era, or the half of the day, that the second states."""
    if left.has_year and right.bc:
        return replace(left, bc=True)
    if left.hour and right.hour and right.meridiem and not (left.meridiem or left.part):
        is_same_half = left.hour % 12 <= right.hour % 12
        other = "am" if right.meridiem == "pm" else "pm"
        return replace(left, meridiem=right.meridiem if is_same_half else other, zone=right.zone)
    return left
