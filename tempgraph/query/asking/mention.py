"""A stored event in its sentence. Its document is read only if the sentence leaves doubt."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from tempgraph.document import Participant, Role
from tempgraph.extract.grammar import load_grammar
from tempgraph.query.asking.question import Term, load_phrasing, phrase_heads
from tempgraph.query.lexicon import load_synonyms, plain_words
from tempgraph.query.snapshot import Snapshot
from tempgraph.query.stored import StoredEvent

Forms = frozenset[str]
_SUM = re.compile(r"^\W*[A-Z]{0,2}[$£€]|\b(euros|dollars|pounds|reais|dólares)$")
_SHORTEST_COMPOUND_HEAD = 5
_SLACK = 4
_RECALL = 150
"""Characters for which an object stays in mind."""


class Actor:
    """A participant, with all the words by which the text knows it."""

    def __init__(self, participant: Participant, language: str) -> None:
        p, lexicon = participant, load_synonyms(language)
        self.participant, self.role, self._language = p, p.role, language
        labels = [p.text, p.referent or "", *(p.description or "").split(";")]
        head = p.text[max(p.head_start - p.start, 0) : p.head_end - p.start]
        money = load_phrasing(language).money if _SUM.search(p.text) else ()
        self.own = set(lexicon.content(f"{p.text} {p.referent or ''}"))
        self.words = self.own.union(plain_words(p.description or ""), money)
        self.is_name = (p.referent or p.text).rpartition(" ")[2].istitle() and bool(self.own)
        self.heads = {*lexicon.content(head), *money}
        self.heads.update(*(phrase_heads(label, language) for label in labels))

    def has_words(self, term: Term) -> bool:
        return all(not forms.isdisjoint(self.words) for forms in term.forms.values())

    def acts_for(self, term: Term) -> bool:
        """Whether it is the term's government, troops or the like."""
        variants, phrasing = load_synonyms(self._language).variants, load_phrasing(self._language)
        is_deputy = any(not phrasing.deputies.isdisjoint(variants(head)) for head in self.heads)
        return is_deputy and self.has_words(term)

    def is_called(self, term: Term) -> bool:
        """Whether it has the term's head, as a footbridge has that of "the bridge"."""
        return any(
            not term.forms[head].isdisjoint(self.heads)
            or (len(head) >= _SHORTEST_COMPOUND_HEAD and any(h.endswith(head) for h in self.heads))
            for head in term.heads
        )


class Mention:
    def __init__(self, event: StoredEvent, view: Snapshot) -> None:
        self.event, self.view = event, view
        self.lexicon, self.phrasing = load_synonyms(event.language), load_phrasing(event.language)
        self.grammar = load_grammar(event.language)
        self.before = plain_words(event.quote[: event.start - event.quote_start])
        self.after = plain_words(event.quote[event.end - event.quote_start :])

    @cached_property
    def actors(self) -> list[Actor]:
        return [Actor(participant, self.event.language) for participant in self.event.participants]

    @cached_property
    def roles(self) -> set[Role]:
        return {participant.role for participant in self.event.participants} - {"place"}

    @cached_property
    def is_reflexive(self) -> bool:
        return not self.lexicon.table.clitics.isdisjoint(self.before[-1:] + self.after[:1])

    def follows_by(self, actor: Actor) -> bool:
        """Whether the text marks it as the doer: "an inspection by the council"."""
        lead = self.event.quote[: max(actor.participant.start - self.event.quote_start, 0)]
        return not self.grammar.agent_markers.isdisjoint(plain_words(lead)[-1:])

    def looks_active(self, actor: Actor) -> bool:
        """Whether a subject stored as a patient has a verb with no sign of the passive."""
        event = self.event
        return (
            (event.pos, actor.role, len(self.roles)) == ("VERB", "patient", 1)
            and actor.participant.end <= event.start
            and event.lemma not in self.grammar.unaccusatives
            and event.tense in ("PAST", "PASTPART")
            and event.quote.endswith(".")
            and self.phrasing.passive_forms.isdisjoint(self.before)
            and not self.is_reflexive
        )

    @cached_property
    def neighbours(self) -> list[StoredEvent]:
        """The other events of the sentence."""
        return [e for e in self.view.sentence(self.event) if e.start != self.event.start]

    @cached_property
    def _verbs(self) -> list[int]:
        return [e.start - e.quote_start for e in self.neighbours if e.pos == "VERB"]

    def stretch(self, joints: Iterable[str]) -> tuple[int, int]:
        """The part of the quote around the trigger, up to where a joint brings in another verb."""
        event = self.event
        at, past = event.start - event.quote_start, event.end - event.quote_start
        cuts = list(re.finditer(rf"\b(?:{'|'.join(joints)})\b|;", event.quote))
        last = max((verb for verb in self._verbs if verb < at), default=at)
        start = max((cut.end() for cut in cuts if last < cut.start() < at), default=0)
        # "Seized and searched the van" has one clause.
        later = [cut.start() for cut in cuts if cut.start() > past + 1]
        for verb in self._verbs:
            if reached := [cut for cut in later if cut < verb]:
                return start, reached[-1]
        return start, len(event.quote)

    @cached_property
    def scope(self) -> tuple[int, int]:
        """The part of the quote that is not another clause's."""
        return self.stretch(self.phrasing.conjunctions | self.phrasing.subordinators)

    @cached_property
    def _scope_words(self) -> set[str]:
        # What opens the sentence holds for all its clauses.
        quote, (start, end) = self.event.quote, self.scope
        return set(plain_words(f"{quote[: min([start, *self._verbs])]} {quote[start:end]}"))

    @cached_property
    def _clause_words(self) -> set[str]:
        quote, offset = self.event.quote, self.event.quote_start
        return set(
            plain_words(" ".join(quote[a - offset : b - offset] for a, b in self.event.clause))
        )

    def in_scope(self, forms: Forms) -> bool:
        if not forms.isdisjoint(self._clause_words):
            return True
        is_in_sentence = not (forms.isdisjoint(self.before) and forms.isdisjoint(self.after))
        return is_in_sentence and not forms.isdisjoint(self._scope_words)

    def in_document(self, words: Iterable[Forms]) -> bool:
        return all(not forms.isdisjoint(self.view.words(self.event.document)) for forms in words)

    def markers_of(self, forms: Forms) -> list[str | None]:
        """The preposition before each use of the word. None stands for the trigger beside it."""
        found: list[str | None] = []
        for side in (self.before, self.after):
            for at in (n for n, word in enumerate(side) if word in forms):
                lead = [w for w in side[max(at - 5, 0) : at] if w in self.phrasing.prepositions]
                is_beside = at < 4 if side is self.after else len(side) - at < 4
                found += lead[-1:] or [None] * is_beside
        return found

    def opens_with(self, forms: Forms) -> bool:
        """Whether the word alone opens a clause whose verb is the trigger: "; thieves stole"."""
        lead = re.split("[;:]", self.event.quote[: self.event.start - self.event.quote_start])[-1]
        words = self.lexicon.content(lead.rpartition(". ")[2])
        return self.event.tense == "PAST" and len(words) == 1 and self.before[-1] in forms

    def says(self, connectives: Iterable[str], words: Sequence[str]) -> bool:
        """Whether its own clause has one of the connectives, followed closely by the words."""
        event, end = self.event, self.stretch(self.phrasing.conjunctions)[1]
        at = event.start - event.quote_start
        # An infinitive belongs to the clause: "returned to work after the flood".
        finite = (e for e in self.neighbours if e.pos == "VERB" and e.tense != "INFINITIVE")
        reach = min((e.start - e.quote_start for e in finite if e.start > event.start), default=end)
        told = plain_words(event.quote[at:end])
        openers = {plain_words(phrase)[0] for phrase in connectives if " " not in phrase}
        return bool(words) and any(
            word in openers and set(words) <= set(told[n : n + len(words) + _SLACK])
            for n, word in enumerate(plain_words(event.quote[at:reach]))
        )

    def understands(self, heads: Forms) -> bool:
        """Whether an object left out, or put as "it", is the one before: "but refused to pay"."""
        event = self.event
        if heads.isdisjoint(self.before) and not (
            "patient" in self.roles and self.in_document([heads])
        ):
            return False
        earlier = self.view.document(event.document).events
        earlier = [e for e in earlier if 0 < event.start - e.start < _RECALL]
        objects = [p for e in earlier for p in e.participants if p.role == "patient"]
        return any(
            not heads.isdisjoint(Actor(p, event.language).heads)
            for p in objects[-2:]
            if "patient" in self.roles or p.start >= event.quote_start
        )
