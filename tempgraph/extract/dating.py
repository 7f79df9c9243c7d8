"""Candidate TLINKs from events to the times that modify them."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping

from tempgraph.document import LIMIT_ORIGIN, REAL, Event, Link, Time
from tempgraph.extract.grammar import Grammar, delay, load_grammar
from tempgraph.extract.modality.complements import load_lexicon
from tempgraph.extract.participants import phrase_span
from tempgraph.extract.sharing import SharedTimes, is_lasting
from tempgraph.extract.signals import Signals
from tempgraph.languages.order import load_order_words
from tempgraph.tree import Word

_EDGES = ("BEGUN_BY", "ENDED_BY")
_CONFIDENCE = {"time-phrase": 0.97, LIMIT_ORIGIN: 0.97, "shared-time": 0.93, "offset": 0.97}


def appointed_nouns(time_head: Word, grammar: Grammar) -> list[Word] | None:
    """The nouns that a time is set for, if it is not its verb's own time.

    "The vote is on Monday" and "the vote was moved from Friday to Monday" date the vote to Monday.
    """
    verb, markers = time_head.head, time_head.markers()
    if time_head.dependent("cop"):
        return time_head.dependents("nsubj")
    if verb and time_head.relation == "nmod" and verb.relation == "obl" and verb.head:
        # The new time may hang under the old one.
        verb = verb.head if verb.head.lemma in grammar.reschedulers else None
    elif time_head.relation != "obl":
        return None
    if verb is None:
        return None
    if verb.lemma in grammar.copulas and verb.tag in ("VERB", "AUX"):
        return verb.dependents("nsubj")
    if verb.lemma not in grammar.reschedulers or not markers:
        return None
    if not grammar.new_time_markers.isdisjoint(markers):
        return verb.dependents("obj") or verb.dependents("nsubj")
    return [] if not grammar.old_time_markers.isdisjoint(markers) else None


class Dating:
    """`times` is keyed by each phrase's head, and `time_words` maps every word to that head."""

    def __init__(
        self,
        text: str,
        language: str,
        events: Mapping[Word, Event],
        times: Mapping[Word, Time],
        time_words: Mapping[Word, Word],
    ) -> None:
        self._text, self._events = text, events
        self._grammar, self._lexicon = load_grammar(language), load_lexicon(language)
        self._lasts = load_order_words(language).lemmas["lasts"]
        self._relations = {
            word: name for name, words in self._grammar.signals.items() for word in words
        }
        self._times, self._time_words = times, time_words
        self._shared = SharedTimes(language, events, times)

    def links(self, signals: Signals) -> Iterator[Link]:
        yield from self._offsets()
        for head, time in self._times.items():
            if noun := self._labelled_noun(head, time):
                if event := self._events.get(noun):
                    yield _link(event.id, "IS_INCLUDED", time.id, "time-phrase")
                continue
            # The second end of a range may hang under the first.
            first = self._time_words.get(head.head, head) if head.head else head
            marker, words = self._marker(head) or self._marker(first) or ("", [])
            has_other_marker = any(
                c not in self._time_words for c in head.dependents("case", "mark")
            )
            if not marker and has_other_marker and head.label != "nmod:poss":
                continue
            signal = signals.mark(words)
            governor = self._governor(first, marker, words)
            relation, is_limit = self._relation(head, first, marker, time)
            if governor and time.type != "DURATION" and delay(governor, self._grammar) is first:
                relation = "IS_INCLUDED"
            appointed = appointed_nouns(head, self._grammar)
            if appointed is not None and time.type != "DURATION":
                targets = [(word, "IS_INCLUDED") for word in appointed]
            elif (
                time.type == "DURATION"
                and not time.offset
                and governor
                and governor.lemma in self._lasts
                and (relation or not marker)
            ):
                targets = [(word, "SIMULTANEOUS") for word in self._with_subject(governor)]
            elif governor is None or relation is None or head.relation in ("nsubj", "obj"):
                continue
            elif marker in self._grammar.schedule_markers and time.type != "DURATION":
                targets = [(word, relation) for word in self._scheduled(governor)]
            else:
                targets = list(self._shared.targets(governor, first, relation))
            for word, own in targets:
                origin = "time-phrase" if word is governor else "shared-time"
                if event := self._events.get(word):
                    # "Had a stroke" is as brief as the stroke.
                    is_light = (
                        word.lemma in self._grammar.light_verbs
                        and word.dependent("obj") in self._events
                    )
                    lasts = is_lasting(word, event, self._grammar) and not is_light
                    # "Has resigned since May" and "has not paid until now" only set a limit.
                    if own == relation in _EDGES and (is_limit or not lasts):
                        origin = LIMIT_ORIGIN
                    own = "OVERLAP" if own == "IS_INCLUDED" and lasts else own
                    yield _link(event.id, own, time.id, origin, signal)

    def _labelled_noun(self, head: Word, time: Time) -> Word | None:
        """The noun of "the 3 May raid", if the parser has made the date the phrase's head."""
        noun, article = head.dependent("appos"), head.dependent("det")
        if not (noun and article) or noun.tag != "NOUN" or time.type != "DATE":
            return None
        is_joined = self._text[time.end : phrase_span(noun)[0]].isspace()
        return noun if is_joined and article not in self._time_words else None

    def _offsets(self) -> Iterator[Link]:
        """The order of times that count from an event. "A day later" counts from the last one."""
        main = [
            word
            for word, e in self._events.items()
            if word.relation in ("root", "conj")
            and e.status in REAL
            and e.event_class != "REPORTING"
        ]
        ids = {event.id for event in self._events.values()}
        for head, time in self._times.items():
            if time.offset and time.anchor is None and time.type != "DURATION":
                place = bisect_left(main, head.index, key=lambda word: word.index)
                before = [w for w in main[max(place - 2, 0) : place] if w is not head.head]
                time.anchor = self._events[before[-1]].id if before else None
            if time.offset and time.anchor in ids and time.offset.strip("-PTYMWDHS0"):
                relation = "BEFORE" if time.offset.startswith("-") else "STARTS_AFTER"
                yield _link(time.id, relation, time.anchor, "offset")

    def _marker(self, word: Word) -> tuple[str, list[Word]] | None:
        """The temporal preposition of the word's phrase, with its words."""
        # In "antes de maio" and "prior to May", a parser may make the first word the head.
        head = word.head
        is_marker = head and head.tag in ("ADV", "ADJ") and head.lemma in self._relations
        if head and is_marker and head.index < word.index and word.markers():
            return head.lemma, [head]
        for child in word.children:
            if child.index < word.index and child.relation in ("case", "mark", "advmod"):
                parts = [child, *child.dependents("fixed")]
                marker = " ".join(part.form.lower() for part in parts)
                words = self._grammar.connectives if child.relation == "advmod" else self._relations
                if marker in words:
                    return marker, parts
        return None

    def _governor(self, head: Word, marker: str, marker_words: list[Word]) -> Word | None:
        word = head.head.head if head.head is not None and head.head in marker_words else head.head
        if word and word.relation in ("mark", "case"):
            word = word.head
            if word and self._times[head].type == "DURATION" and not self._times[head].offset:
                # The days of "lasted four days before it closed" are those of the lasting.
                return word.head
        if word and self._counts_from(head, word):
            return word.head.head if word.head and word.head.tag == "ADV" else word.head
        if word and ";" in self._text[word.end : head.start]:
            # A time after a semicolon opens the next clause.
            return next(
                (c for c in word.dependents("parataxis", "conj") if c.index > head.index), word
            )
        if word and word.tag == "ADV" and word.relation == "advmod" and not marker:
            # "Said here Friday."
            return word.head if word.index < head.index else word
        is_bare = not marker and word is not None and word.index < head.index
        if (
            head.relation != "nmod"
            or head.label == "nmod:poss"
            or not (is_bare or marker in self._grammar.clause_markers)
        ):
            return word
        # Parsers hang "on Monday" on the noun before it, but a thing has no time of its own.
        while word and word not in self._events and word.relation in ("obj", "obl", "nmod"):
            word = word.head
        return word

    def _counts_from(self, head: Word, word: Word) -> bool:
        """Whether the word is "the vote" of "nine days after the vote", with the days under it."""
        marker, words = self._marker(word) or ("", [head])
        is_offset = self._times[head].offset is not None and head.index < words[0].index
        return is_offset and self._relations.get(marker) in ("BEFORE", "AFTER")

    def _relation(
        self, head: Word, first: Word, marker: str, time: Time
    ) -> tuple[str | None, bool]:
        """What the marker says of the event, and whether that is an outer limit only."""
        grammar = self._grammar
        relation = self._relations.get(marker, "IS_INCLUDED")
        if time.type == "SET":
            return "IS_INCLUDED", False
        if time.type == "DURATION" and time.offset:
            return "IS_INCLUDED", False
        if time.type == "DURATION":
            lasts = marker in grammar.duration_markers or (not marker and head.relation == "obl")
            return "SIMULTANEOUS" if lasts else None, False
        if marker in grammar.deadline_markers:
            return "ENDED_BY", True
        if marker in grammar.span_markers:
            return "BEGUN_BY" if head is first else "ENDED_BY", True
        partners = [c for c in head.dependents("conj", "nmod") if c in self._times]
        if relation == "IS_INCLUDED" and (head is not first or partners):
            # One of "Monday and Tuesday", or either end of "3-5 May" or "de 3 a 5 de maio".
            other = partners[0] if partners else head
            if other.dependent("cc"):
                return "OVERLAP", False
            if set(other.markers()) <= grammar.range_markers:
                return "BEGUN_BY" if partners else "ENDED_BY", True
        if relation == "NONE":
            return "IS_INCLUDED" if marker in grammar.schedule_markers else None, False
        return relation, False

    def _scheduled(self, governor: Word) -> list[Word]:
        """ "Set for Monday" dates what is set, not the setting."""
        if governor.tag == "NOUN":
            return [governor]
        if governor.relation in ("acl", "amod") and governor.head:
            return [governor.head]
        return [
            c for c in governor.children if self._lexicon.effect(c, self._grammar) == "schedule"
        ]

    def _with_subject(self, verb: Word) -> list[Word]:
        """A verb and its subject, which a conjunct takes from above."""
        if named := self._shared.antecedent(verb):
            return [verb, named]
        clauses = [verb, *verb.ancestors()] if verb.relation == "conj" else [verb]
        return [verb, *next(filter(None, (word.dependents("nsubj") for word in clauses)), [])]


def _link(source: str, relation: str, target: str, origin: str, signal: str | None = None) -> Link:
    return Link(
        kind="TLINK",
        source=source,
        target=target,
        relation=relation,
        confidence=_CONFIDENCE[origin],
        origin=origin,
        signal=signal,
    )
