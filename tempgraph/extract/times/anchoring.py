"""Give each phrase of a document its anchor, and so its value."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property

from msgspec.structs import replace

from tempgraph.document import DOCUMENT_DATE
from tempgraph.extract.grammar import finite_group, load_grammar
from tempgraph.extract.modality.complements import load_lexicon
from tempgraph.extract.participants import has_relative_adverb, phrase_span
from tempgraph.extract.quotations import quotations
from tempgraph.extract.reading import Reading
from tempgraph.extract.times import ranges
from tempgraph.extract.times.chart import key, load_time_grammar
from tempgraph.extract.times.evaluate import Leaning, Value, distance, evaluate
from tempgraph.extract.times.expression import Expression
from tempgraph.extract.times.leaning import leaning
from tempgraph.extract.times.locales import Locale
from tempgraph.extract.times.mentions import NOWHERE, Anchor, Mentions, Resolved
from tempgraph.extract.times.phrases import Phrase
from tempgraph.extract.times.points import Point, point_of
from tempgraph.languages.order import load_order_words
from tempgraph.tree import Word

# A text is a narrative if its dated scenes outnumber its references to the present by this much.
_NARRATIVE_RATIO = 2
_DISTANT_DAYS = 300


class Resolver:
    """Evaluates a document's phrases in order.

    News counts from the document date, and a narrative from the time last mentioned.
    """

    def __init__(
        self, text: str, reading: Reading, language: str, date: str | None, locale: Locale
    ) -> None:
        self._text, self._reading, self._locale = text, reading, locale
        self._grammar, self._lexicon = load_grammar(language), load_lexicon(language)
        self._table = load_time_grammar(language).table
        self._lasts = load_order_words(language).lemmas["lasts"]
        self._today = point_of(date) if date else None
        self._is_narrative = False
        self._scenes: list[tuple[int, Point]] = []
        self._mentions = Mentions()
        self._event_times: dict[str, Resolved] = {}

    def resolve(self, phrases: Sequence[Phrase]) -> list[Resolved]:
        for phrase in phrases:
            self._look_ahead(phrase)
        self._survey(phrases)
        resolved = [Resolved(f"t{n}", p, Value("DATE", "")) for n, p in enumerate(phrases, 1)]
        for group in ranges.joined(resolved, self._text, self._table):
            ranges.resolve_together(group, self._anchor, self._settle)
            for member in group:
                self._remember(member)
        for member, following in zip(resolved, [*resolved[1:], None], strict=False):
            self._count_from_event(member)
            self._join_clock(member, following)
        return resolved

    def _leaning(self, phrase: Phrase) -> Leaning:
        previous = self._reading.words[max(phrase.words[0].index - 1, 0)].form.lower()
        return leaning(phrase, previous, self._grammar, self._lexicon, self._table)

    def _look_ahead(self, phrase: Phrase) -> None:
        """In "will open in two weeks", the length is a date."""
        e, first = phrase.expression, phrase.words[0].index
        before = [word.form.lower() for word in self._reading.words[max(first - 2, 0) : first]]
        if (
            e.is_duration
            and e.length
            and not any(w.tag == "ADJ" or w.features.get("Definite") == "Def" for w in phrase.words)
            and not self._table.ahead_markers.isdisjoint([*before[-1:], " ".join(before)])
            and self._leaning(phrase) == "future"
        ):
            phrase.expression = replace(e, offset=1, anchor="document")

    def _survey(self, phrases: Sequence[Phrase]) -> None:
        present = 0
        for phrase in phrases:
            e = phrase.expression
            if e.is_point and (e.anchor == "document" or (e.weekday and not e.day)):
                present += 1
            elif e.year and self._sets_scene(phrase) and (point := evaluate(e, None).point):
                self._scenes.append((phrase.start, point))
        distant = sum(self._is_distant(point) for _, point in self._scenes)
        self._is_narrative = distant > _NARRATIVE_RATIO * present + len(self._scenes) - distant

    @cached_property
    def _quoted(self) -> dict[Word, int]:
        return quotations(self._text, self._reading.words)

    def _is_distant(self, point: Point) -> bool:
        return self._today is None or self._today.day - point.day > _DISTANT_DAYS

    def _sets_scene(self, phrase: Phrase) -> bool:
        """Whether the time is that of a main event, and not an aside: "Acme, founded in 1998"."""
        head = phrase.head
        is_label = head.relation == "nmod" and head.head is not None and head.head.tag == "PROPN"
        if is_label or head.relation in ("nummod", "compound", "amod", "appos"):
            return False
        if not self._table.aside_markers.isdisjoint(head.markers()):
            return False
        return not any(
            word.relation in ("acl", "appos") and not has_relative_adverb(word)
            for word in head.ancestors()
        )

    def _settle(self, member: Resolved, anchor: Anchor) -> None:
        e = member.phrase.expression
        member.value = evaluate(e, anchor.point, anchor.leaning, southern=self._locale.southern)
        member.anchor = anchor.id if e.is_point and not e.has_year else None
        member.offset = distance(e)
        is_coarse = anchor.point is not None and not anchor.point.is_within("day")
        if e.anchor == "context" and e.offset and is_coarse and member.value.point is None:
            # "Four days later" counts from the last event if the last time has no day.
            member.anchor = None

    def _anchor(self, member: Resolved) -> Anchor:
        phrase, e = member.phrase, member.phrase.expression
        if not e.is_point or e.has_year:
            return NOWHERE
        today = Anchor(DOCUMENT_DATE, self._today, self._leaning(phrase))
        if e.short_year is not None or e.short_decade:
            is_current = self._today and not self._is_narrative
            return today if is_current else self._mentions.context("year") or today
        unit = (e.length_unit if e.offset else e.unit or e.cycle) or "day"
        if self._is_narrative:
            return self._narrative_anchor(phrase, unit, today)
        return self._news_anchor(phrase, unit, today)

    def _tense(self, phrase: Phrase) -> str:
        return finite_group(phrase.head.ancestors(), self._grammar).tense

    def _narrative_anchor(self, phrase: Phrase, unit: str, today: Anchor) -> Anchor:
        e = phrase.expression
        if e.anchor == "document":
            # A speaker in a story has a today of their own.
            return NOWHERE if phrase.head in self._quoted else today
        if e.anchor == "context":
            return self._mentions.context(unit) or NOWHERE
        if self._tense(phrase) == "FUTURE" and phrase.head not in self._quoted:
            return today
        if e.cycle == "year":
            position = bisect_right(self._scenes, phrase.start, key=lambda scene: scene[0])
            upcoming = self._scenes[position][1] if position < len(self._scenes) else None
            return self._mentions.thread(e, upcoming) or today
        return self._mentions.context(unit) or today

    def _news_anchor(self, phrase: Phrase, unit: str, today: Anchor) -> Anchor:
        e, mentions = phrase.expression, self._mentions
        is_open = today.leaning in ("future", "onward")
        quarter = (
            mentions.last(lambda point: self._is_quarter(point, is_open)) if e.anchor else None
        )
        if e.anchor == "same":
            if unit != "quarter" or self._today is None:
                return today
            # "The quarter", with none named, is the last one that is over.
            return quarter or today._replace(
                point=self._today.moved(-(today.leaning != "future"), unit)
            )
        near = self._near(phrase)
        if _is_comparison(e):
            return quarter or (near if e.anchor == "context" else None) or today
        if e.anchor == "context":
            # With nothing before it, "two days later" counts from an event of unknown date.
            return mentions.context(unit) or (
                today if e.open and not e.offset and not e.shift else NOWHERE
            )
        is_past = today.leaning == "past" or (
            today.leaning == "nearest" and self._tense(phrase) == "PAST"
        )
        if e.anchor is None and e.cycle == "year" and near and near.point and is_past:
            # "Arrested on 3 May 2016 and freed on 9 June."
            is_background = near.point.is_within("month") and self._is_distant(near.point)
            return near if is_background and self._sets_scene(mentions[-1].phrase) else today
        return today if e.anchor or e.cycle or e.unit else self._clock_anchor(e, today)

    def _clock_anchor(self, e: Expression, today: Anchor) -> Anchor:
        """A time of day belongs to the day last mentioned."""
        last = self._mentions.context("day")
        if last and (last.point is None or last.point.is_within("day")):
            return last
        if e.hour == 24 and today.point and today.leaning == "past":
            # Today's midnight is still to come.
            return today._replace(point=today.point.moved(-1, "day"))
        return today

    def _is_quarter(self, point: Point, may_be_open: bool) -> bool:
        """Whether "the quarter" can mean this time. One told of in the past is over."""
        today = self._today and self._today._replace(grain="quarter").value()
        return point.grain == "quarter" and (may_be_open or not today or point.value() < today)

    def _near(self, phrase: Phrase) -> Anchor | None:
        """The last time mentioned, if it is in the same sentence."""
        sentence_of = self._reading.sentence_of
        for last in self._mentions[-1:]:
            if sentence_of[last.phrase.words[0].index] == sentence_of[phrase.words[0].index]:
                return Anchor(last.id, last.value.point)
        return None

    def _remember(self, member: Resolved) -> None:
        phrase, e, point = member.phrase, member.phrase.expression, member.value.point
        if not e.is_point or (e.offset and e.length is None) or e.fiscal:
            return
        if self._is_narrative:
            is_scene = point is not None and point.is_within("year")
            is_scene &= bool(e.cycle) or self._sets_scene(phrase)
            moves_on = e.anchor != "document" and (is_scene or not self._mentions)
        else:
            moves_on = not _is_comparison(e)
        # "The day before" looks back from the story's day and leaves it where it is.
        is_glance = e.anchor == "context" and e.shift + (e.offset or 0) < 0
        is_glance &= (e.length_unit or e.unit) == "day"
        if moves_on and not is_glance:
            self._mentions.append(member)
        governor = phrase.head.head
        if (
            point
            and governor
            and self._grammar.signals["IS_INCLUDED"] >= set(phrase.head.markers())
        ):
            for word in (governor, *governor.dependents("nsubj", "obj")):
                if word.tag in ("NOUN", "VERB"):
                    self._event_times.setdefault(word.lemma, member)

    def _join_clock(self, member: Resolved, following: Resolved | None) -> None:
        """In "At 9 p.m. he left the house on 3 May", the clock's day comes after it."""
        e = member.phrase.expression
        if (
            following is None
            or not e.has_clock
            or e.anchor
            or e.cycle
            or e.has_year
            or not e.is_point
        ):
            return
        day = following.value.point
        if day and day.grain == "day" and following.phrase.head.head is member.phrase.head.head:
            self._settle(member, Anchor(following.id, day))

    def _count_from_event(self, member: Resolved) -> None:
        """ "A week before the vote" is a date, if the text dates the vote."""
        phrase, e = member.phrase, member.phrase.expression
        following = phrase.words[-1].index + 1
        if not e.is_duration or following >= len(self._reading.words):
            return
        marker, sides = self._reading.words[following], self._table.words["SIDE"]
        side = next((int(sign) for sign in sides if key(marker.form) in sides[sign]), 0)
        event = (
            marker.head
            if marker.relation in ("case", "mark")
            else marker.dependent("obl", "nmod", "advcl")
        )
        # "For two days after the vote" is how long, not how far.
        is_length = not self._table.length_markers.isdisjoint(phrase.head.markers())
        first = phrase.words[0].index
        is_length |= any(w.lemma in self._lasts for w in self._reading.words[first - 1 : first])
        if not side or is_length or event is None or event.index < following:
            return
        counted = replace(e, offset=side, anchor="context")
        known = self._event_times.get(event.lemma)
        value = evaluate(counted, known.value.point if known else None)
        member.offset = distance(counted)
        if known and value.point:
            phrase.end = phrase_span(event)[1] if event.tag == "NOUN" else marker.end
            phrase.expression, member.value, member.anchor = counted, value, known.id
        else:
            member.event = event


def _is_comparison(e: Expression) -> bool:
    """Whether the phrase names the period a year before the one under discussion."""
    is_year_back = (e.length, e.length_unit, e.offset) == (1, "year", -1) and e.unit is None
    return is_year_back or (e.anchor == "same" and e.shift < 0)
