"""Whether a stored mention is the event that a question describes, with everyone in their part."""

import re
from collections.abc import Iterable
from functools import cached_property

from tempgraph.document import REAL, Participant
from tempgraph.extract.grammar import load_grammar
from tempgraph.query.asking.question import Pattern, Term, load_phrasing, phrase_heads
from tempgraph.query.lexicon import load_synonyms, plain_words
from tempgraph.query.snapshot import Snapshot
from tempgraph.query.stored import StoredEvent

SURE = 0.6
"""A match below this lacks something that the question says, though nothing contradicts it."""

_SYNONYM, _IMPLIED, _BY_POSITION, _ELSEWHERE, _LOOSE = 0.95, 0.9, 0.85, 0.85, 0.5
_SUM = re.compile(r"^\W*[A-Z]{0,2}[$£€]|\b(euros|dollars|pounds|reais|dólares)$")
_UNDERSTOOD = 0.7
_RECALL = 150
"""Characters for which an object stays in mind."""
_NEAR = 5
_SHORTEST_COMPOUND_HEAD = 5


def sought_lemmas(pattern: Pattern, language: str) -> set[str]:
    lexicon = load_synonyms(language)
    found = (lexicon.synonyms(each) | lexicon.stronger(each) for each in pattern.predicates)
    return {predicate.split()[0] for predicates in found for predicate in predicates}


class Actor:
    """A participant, with all the words by which the text knows it."""

    def __init__(self, participant: Participant, language: str) -> None:
        p, lexicon = participant, load_synonyms(language)
        self.participant = p
        labels = [p.text, p.referent or "", *(p.description or "").split(";")]
        self.own = set(lexicon.content(f"{p.text} {p.referent or ''}"))
        self.words = self.own.union(plain_words(p.description or ""))
        head = p.text[max(p.head_start - p.start, 0) : p.head_end - p.start]
        self.heads = set(lexicon.content(head)).union(*(phrase_heads(t, language) for t in labels))
        if _SUM.search(p.text):
            self.heads |= load_phrasing(language).money
            self.words |= load_phrasing(language).money

    def is_called(self, term: Term) -> bool:
        return any(
            not term.forms[head].isdisjoint(self.heads)
            or (len(head) >= _SHORTEST_COMPOUND_HEAD and any(h.endswith(head) for h in self.heads))
            for head in term.heads
        )


class Mention:
    """A stored event in its sentence. Its document is read only if the sentence leaves doubt."""

    def __init__(self, event: StoredEvent, view: Snapshot) -> None:
        self.event, self._view = event, view
        self._language = event.language
        self._lexicon, self._phrasing = load_synonyms(event.language), load_phrasing(event.language)
        self.before = plain_words(event.quote[: event.start - event.quote_start])
        self.after = plain_words(event.quote[event.end - event.quote_start :])
        self.is_swapped = False

    @cached_property
    def actors(self) -> list[Actor]:
        return [Actor(participant, self._language) for participant in self.event.participants]

    @cached_property
    def neighbours(self) -> list[StoredEvent]:
        """The other events of the sentence."""
        return [e for e in self._view.sentence(self.event) if e.start != self.event.start]

    @cached_property
    def scope(self) -> tuple[int, int]:
        """The part of the quote that is not another conjoined clause's."""
        event, start, end = self.event, 0, len(self.event.quote)
        at = event.start - event.quote_start
        joint = re.compile(rf"\b(?:{'|'.join(self._phrasing.conjunctions)})\b|;")
        verbs = [e.start - e.quote_start for e in self.neighbours if e.pos == "VERB"]
        if later := [place for place in verbs if place > at]:
            cuts = [m.start() for m in joint.finditer(event.quote, at, later[-1])]
            # "Seized and searched the van" has one clause.
            cuts = [cut for cut in cuts if cut > event.end - event.quote_start + 1]
            end = next((max(c for c in cuts if c < v) for v in later if cuts and cuts[0] < v), end)
        if earlier := [place for place in verbs if place < at]:
            start = max((m.end() for m in joint.finditer(event.quote, earlier[-1], at)), default=0)
        return start, end

    @cached_property
    def _scope_words(self) -> list[str]:
        event, (start, end) = self.event, self.scope
        # What opens the sentence holds for all its clauses.
        verbs = [e.start - e.quote_start for e in self.neighbours if e.pos == "VERB"]
        opening = event.quote[: min([start, *verbs])]
        return plain_words(f"{opening} {event.quote[start:end]}")

    @cached_property
    def _clause_words(self) -> set[str]:
        event = self.event
        parts = (
            event.quote[a - event.quote_start : b - event.quote_start] for a, b in event.clause
        )
        return set(plain_words(" ".join(parts)))

    @cached_property
    def _document_words(self) -> set[str]:
        return set(plain_words(self._view.document(self.event.document).text))

    def _in_scope(self, forms: frozenset[str]) -> bool:
        if not forms.isdisjoint(self._clause_words):
            return True
        is_in_sentence = not (forms.isdisjoint(self.before) and forms.isdisjoint(self.after))
        return is_in_sentence and not forms.isdisjoint(self._scope_words)

    def fit(self, pattern: Pattern) -> float:
        """How well the mention fits, from 0, where something contradicts it, to 1."""
        score = self._predicate_fit(pattern)
        taken: list[Actor] = []
        for term in sorted(pattern.terms, key=lambda term: term.part == "other"):
            if not score:
                break
            if term.part == "other":
                score *= self._other_fit(term, taken, pattern)
            else:
                score *= self._core_fit(term, taken, pattern)
        return score * self._inner_fit(pattern.inner) if score and pattern.inner else score

    def _predicate_fit(self, pattern: Pattern) -> float:
        lexicon, event = self._lexicon, self.event
        own = lexicon.senses(event.lemma, self.before, self.after)
        tiers = (lexicon.family, 1.0), (lexicon.synonyms, _SYNONYM), (lexicon.stronger, _IMPLIED)
        for kin, score in tiers[: 2 + (event.status in REAL)]:
            if any(not kin(predicate).isdisjoint(own) for predicate in pattern.predicates):
                return score
        return float(not pattern.predicates)

    def _inner_fit(self, inner: Pattern) -> float:
        mentions = [Mention(event, self._view) for event in self.neighbours]
        if alike := [mention for mention in mentions if mention._predicate_fit(inner)]:
            agreeing = (m for m in alike if (m.event.polarity == "NEG") == inner.is_negated)
            return max((mention.fit(inner) for mention in agreeing), default=0.0)
        forms = [forms for term in inner.terms for forms in term.forms.values()]
        stems = tuple(predicate[: max(len(predicate) - 2, 3)] for predicate in inner.predicates)
        is_told = any(word.startswith(stems) for word in self.after)
        return _BY_POSITION if is_told and all(map(self._in_scope, forms)) else 0.0

    def takes(self, actor: Actor, part: str, pattern: Pattern) -> float:
        """How well the participant's role suits a part that the question gives."""
        role, event = actor.participant.role, self.event
        roles = {other.participant.role for other in self.actors} - {"place"}
        lemmas = {event.lemma, *pattern.predicates}
        if role == "place":
            return _BY_POSITION * (part in ("patient", "either") and "patient" not in roles)
        if role == part or not self._lexicon.table.symmetric.isdisjoint(lemmas):
            return 1
        if part == "either":
            return 1 if role == "patient" or len(roles) == 1 else _SYNONYM
        unaccusatives = load_grammar(self._language).unaccusatives
        is_lone = len(roles) == 1 and event.pos != "VERB"
        if (
            role == "patient"
            and part != "patient"
            and len(roles) == 1
            and self._looks_active(actor)
        ):
            return _BY_POSITION
        if part != "subject":
            return _BY_POSITION * (is_lone and (part == "agent" or "patient" not in roles))
        undergoes = not unaccusatives.isdisjoint(pattern.predicates or [event.lemma])
        if role == "agent":
            things = (a for a in self.actors if a.participant.role == "patient")
            is_measured = all(a.participant.text[:1] in "0123456789" for a in things)
            return not (undergoes and pattern.predicates) or is_measured
        is_reflexive = not self._lexicon.table.clitics.isdisjoint(self.before[-1:] + self.after[:1])
        is_intransitive = len(roles) == 1 and (event.lemma in unaccusatives or is_reflexive)
        return (undergoes and bool(pattern.predicates)) or is_lone or is_intransitive

    def _looks_active(self, actor: Actor) -> bool:
        """Whether a subject stored as a patient has a verb with no sign of the passive."""
        event, table = self.event, self._phrasing
        return (
            event.pos == "VERB"
            and actor.participant.end <= event.start
            and event.lemma not in load_grammar(self._language).unaccusatives
            and event.tense in ("PAST", "PASTPART")
            and event.quote.endswith(".")
            and table.passive_forms.isdisjoint(self.before)
            and self._lexicon.table.clitics.isdisjoint(self.before[-1:] + self.after[:1])
        )

    def _core_fit(self, term: Term, taken: list[Actor], pattern: Pattern) -> float:
        called = [
            (a, fit) for a in self.actors if a.is_called(term) and (fit := self._name_fit(term, a))
        ]
        free = [pair for pair in called if pair[0] not in taken] or called
        if free:
            actor, fit = max(free, key=lambda p: p[1] * self.takes(p[0], term.part, pattern))
            taken.append(actor)
            suits = self.takes(actor, term.part, pattern)
            self.is_swapped = not suits
            return fit * suits
        if any(actor.is_called(term) for actor in self.actors) or not pattern.predicates:
            return 0
        return self._position_fit(term, taken, pattern)

    def _name_fit(self, term: Term, actor: Actor) -> float:
        """Whether the rest of the phrase suits a participant that has its head."""
        known = {
            *actor.words,
            *(head for head in term.heads for h in actor.heads if h.endswith(head)),
        }
        missing = [w for w, forms in term.forms.items() if forms.isdisjoint(known)]
        has_more = not actor.own <= frozenset().union(*term.forms.values())
        if has_more and not term.names.isdisjoint(missing) and term.names & term.heads:
            return 0
        missing = [word for word in missing if not self._in_scope(term.forms[word])]
        if not missing:
            return 1
        if not has_more and term.names.issuperset(missing) and not term.names.isdisjoint(actor.own):
            # The question gives a fuller name than this document does.
            return _ELSEWHERE
        is_in_document = self._all_in_document(term.forms[word] for word in missing)
        if is_in_document and not has_more:
            return _ELSEWHERE
        return _LOOSE * (term.names.isdisjoint(missing) or (is_in_document and not has_more))

    def _all_in_document(self, words: Iterable[frozenset[str]]) -> bool:
        return all(not forms.isdisjoint(self._document_words) for forms in words)

    def _position_fit(self, term: Term, taken: list[Actor], pattern: Pattern) -> float:
        """For a phrase that is no participant: whether it stands where a missed one would."""
        part = "agent" if term.part == "subject" else term.part
        rivals = [
            actor
            for actor in self.actors
            if actor.own and actor not in taken and actor.participant.role != "place"
            if actor.participant.end > self.event.start
            or term.part != "patient"
            or not self._looks_active(actor)
            if part == "either" or self.takes(actor, term.part, pattern)
        ]
        heads = frozenset().union(*(term.forms[head] for head in term.heads))
        is_inside = any(not heads.isdisjoint(actor.own) for actor in self.actors)
        content = [w for w in self.after[: _NEAR + 2] if w not in self._lexicon.table.empty_words]
        is_noun = self.event.pos != "VERB"
        if is_inside:
            # "The fall of the roof" may be "the roof's fall", but "Smith's wife" is not Smith.
            is_near = is_noun and pattern.is_nominal
        elif rivals:
            is_bare = not self._phrasing.prepositions.intersection(self.after[:1])
            is_near = (
                part != "agent" and is_bare and not heads.isdisjoint(content[: len(term.forms)])
            )
        else:
            is_object = part != "agent" and not heads.isdisjoint(content[:_NEAR])
            is_passive = any(
                a.participant.role == "patient" and a.participant.end <= self.event.start
                for a in self.actors
            )
            has_doer = any(a.participant.role == "agent" for a in self.actors)
            reach = 2 if is_noun else 0 if is_passive or has_doer else _NEAR - 1
            if any(self._is_relative(a) and self.takes(a, term.part, pattern) for a in self.actors):
                reach = 2 * _NEAR - 2
            is_subject = reach and not heads.isdisjoint(self.before[-reach:])
            markers = load_grammar(self._language).agent_markers | self._phrasing.possessive_markers
            is_by = part == "agent" and is_noun and not markers.isdisjoint(self.after[:1])
            is_near = bool(is_object or is_subject or (is_by and not heads.isdisjoint(content[:3])))
        if is_near and all(map(self._in_scope, term.forms.values())):
            return _BY_POSITION
        if term.part == "patient" and not rivals and not is_inside and self._is_understood(heads):
            return _UNDERSTOOD
        is_open = not rivals or (part == "either" and self._in_scope(heads))
        return _LOOSE * (is_open and self._all_in_document(term.forms[head] for head in term.heads))

    def _is_understood(self, heads: frozenset[str]) -> bool:
        """Whether an object left out, or put as "it", is the one before: "but refused to pay"."""
        document = self._view.document(self.event.document)
        earlier = [e for e in document.events if 0 < self.event.start - e.start < _RECALL]
        objects = [p for e in earlier for p in e.participants if p.role == "patient"]
        has_pronoun = any(a.participant.role == "patient" for a in self.actors)
        return any(
            not heads.isdisjoint(Actor(p, self._language).heads)
            for p in objects[-2:]
            if has_pronoun or p.start >= self.event.quote_start
        )

    def _is_relative(self, actor: Actor) -> bool:
        return actor.participant.text.lower() in self._phrasing.relatives

    def _other_fit(self, term: Term, taken: list[Actor], pattern: Pattern) -> float:
        is_mutual = not self._lexicon.table.symmetric.isdisjoint(pattern.predicates)
        for actor in self.actors:
            if all(not forms.isdisjoint(actor.words) for forms in term.forms.values()):
                is_doer = actor.participant.role == "agent" and actor not in taken
                if is_doer and not is_mutual and not pattern.is_nominal and actor.is_called(term):
                    self.is_swapped = True
                    return 0
                return not self._goes_other_way(term)
        missing = [word for word, forms in term.forms.items() if not self._in_scope(forms)]
        if not missing:
            return not self._goes_other_way(term)
        if term.names.issuperset(missing) and len(missing) < len(term.names):
            return _ELSEWHERE if self._all_in_document(term.forms[w] for w in missing) else 0
        is_in_document = self._all_in_document(term.forms[word] for word in missing)
        if is_in_document and (pattern.is_nominal or not pattern.predicates) and not term.marker:
            return _ELSEWHERE
        return _LOOSE * (is_in_document or term.names.isdisjoint(missing))

    def _goes_other_way(self, term: Term) -> bool:
        """Whether the text has "from Rome" where the question has "to Rome"."""
        ways = self._phrasing.directions
        forms = frozenset().union(*term.forms.values())
        at = next((n for n, word in enumerate(self.after) if word in forms), None)
        markers = [
            w
            for w in self.after[max((at or 0) - 3, 0) : at or 0]
            if w in self._phrasing.prepositions
        ]
        asked, told = (
            [way for way in ways if m in way] for m in (term.marker, *markers[-1:], None)[:2]
        )
        return bool(asked and told and asked != told)
