"""Whether a stored mention is the event that a question describes, with everyone in their part."""

from tempgraph.document import REAL
from tempgraph.query.asking.mention import Actor, Forms, Mention
from tempgraph.query.asking.question import JOINED, Part, Pattern, Term
from tempgraph.query.lexicon import load_synonyms

SURE = 0.6
"""A match below this lacks something that the question says, though nothing contradicts it."""

_SYNONYM, _IMPLIED, _BY_POSITION, _ELSEWHERE, _UNDERSTOOD, _LOOSE = 0.95, 0.9, 0.85, 0.85, 0.7, 0.5
_NEAR = 5


def sought_lemmas(pattern: Pattern, language: str) -> set[str]:
    lexicon = load_synonyms(language)
    found = (lexicon.synonyms(each) | lexicon.stronger(each) for each in pattern.predicates)
    return {predicate.split()[0] for predicates in found for predicate in predicates}


class Match:
    """`score` runs from 0, where something contradicts the pattern, to 1."""

    def __init__(self, mention: Mention, pattern: Pattern) -> None:
        self.mention, self._pattern = mention, pattern
        self._event, self._lexicon = mention.event, mention.lexicon
        self._is_mutual = not self._lexicon.table.symmetric.isdisjoint(
            [self._event.lemma, *pattern.predicates]
        )
        self._taken: list[Actor] = []
        self.is_swapped = False
        self.has_predicate = bool(score := self._predicate_fit())
        for term in sorted(pattern.terms, key=lambda term: term.part == "other"):
            if score:
                score *= self._other_fit(term) if term.part == "other" else self._core_fit(term)
        self.score = score * self._inner_fit(pattern.inner) if score and pattern.inner else score

    def _predicate_fit(self) -> float:
        lexicon, mention, predicates = self._lexicon, self.mention, self._pattern.predicates
        own = lexicon.senses(self._event.lemma, mention.before, mention.after)
        tiers = (lexicon.family, 1.0), (lexicon.synonyms, _SYNONYM), (lexicon.stronger, _IMPLIED)
        for kin, score in tiers[: 2 + (self._event.status in REAL)]:
            if any(not kin(predicate).isdisjoint(own) for predicate in predicates):
                return score
        return float(not predicates)

    def _inner_fit(self, inner: Pattern) -> float:
        mention = self.mention
        matches = (Match(Mention(event, mention.view), inner) for event in mention.neighbours)
        if alike := [match for match in matches if match.has_predicate]:
            agreeing = (m for m in alike if (m.mention.event.polarity == "NEG") == inner.is_negated)
            return max((match.score for match in agreeing), default=0.0)
        stems = tuple(predicate[: max(len(predicate) - 2, 3)] for predicate in inner.predicates)
        is_told = any(word.startswith(stems) for word in mention.after) and all(
            not forms.isdisjoint(mention.before + mention.after)
            for term in inner.terms
            for forms in term.forms.values()
        )
        return _BY_POSITION * is_told

    def takes(self, actor: Actor, part: Part) -> float:
        """How well the participant's role suits a part that the question gives."""
        mention, predicates, roles = self.mention, self._pattern.predicates, self.mention.roles
        if actor.role == "place":
            return _BY_POSITION * (part in ("patient", "either") and "patient" not in roles)
        if actor.role == part or self._is_mutual:
            return 1
        if part == "either":
            return 1 if actor.role == "patient" or len(roles) == 1 else _SYNONYM
        # The one participant of a noun, as in "the vote of the board", may have either role.
        is_lone = len(roles) == 1 and self._event.pos != "VERB" and not mention.follows_by(actor)
        if part != "patient" and mention.looks_active(actor):
            return _BY_POSITION
        if part != "subject":
            return _BY_POSITION * is_lone
        unaccusatives = mention.grammar.unaccusatives
        undergoes = not unaccusatives.isdisjoint(predicates)
        if actor.role == "agent":
            # In "the board closed it" the board does not close, but in "sales fell 5%" sales fall.
            things = (other.participant.text for other in mention.actors if other.role == "patient")
            return not undergoes or " " in predicates[-1] or all(t[:1].isdigit() for t in things)
        is_intransitive = self._event.lemma in unaccusatives or mention.is_reflexive
        return undergoes or is_lone or (is_intransitive and len(roles) == 1)

    def _core_fit(self, term: Term) -> float:
        if term.marker == JOINED and any(actor.has_words(term) for actor in self._taken):
            # "The Bank of Trade and Industry" is one participant.
            return 1
        called = [actor for actor in self.mention.actors if actor.is_called(term)]
        if not called:
            return self._position_fit(term) if self._pattern.predicates else 0
        fitting = [(actor, fit) for actor in called if (fit := self._name_fit(term, actor))]
        if not (free := [pair for pair in fitting if pair[0] not in self._taken]):
            return 0
        actor, fit = max(free, key=lambda pair: pair[1] * self.takes(pair[0], term.part))
        self._taken.append(actor)
        self.is_swapped = not (suits := self.takes(actor, term.part))
        return fit * suits

    def _name_fit(self, term: Term, actor: Actor) -> float:
        """Whether the rest of the phrase suits a participant that has its head."""
        mention = self.mention
        known = {*actor.words, *(w for w in term.heads for head in actor.heads if head.endswith(w))}
        missing = [word for word, forms in term.forms.items() if forms.isdisjoint(known)]
        has_more = not actor.own <= frozenset().union(*term.forms.values())
        if has_more and not term.names.isdisjoint(missing) and term.names & term.heads:
            return 0
        missing = [word for word in missing if not mention.in_scope(term.forms[word])]
        if not missing:
            return 1
        if has_more:
            # "The south depot" is not "the north depot", but "the sunken ferry" may be the old one.
            is_plain = term.names.isdisjoint(missing)
            return _LOOSE * (
                is_plain and not mention.in_document(map(term.forms.__getitem__, missing))
            )
        is_fuller_name = term.names.issuperset(missing) and not term.names.isdisjoint(actor.own)
        if is_fuller_name or mention.in_document(map(term.forms.__getitem__, missing)):
            return _ELSEWHERE
        return _LOOSE * term.names.isdisjoint(missing)

    def _position_fit(self, term: Term) -> float:
        """For a phrase that is no participant: whether it stands where a missed one would."""
        mention = self.mention
        heads = frozenset().union(*(term.forms[head] for head in term.heads))
        rivals = [
            actor
            for actor in mention.actors
            if actor.own and actor not in self._taken and actor.role != "place"
            if self.takes(actor, term.part)
            if not (term.part == "patient" and mention.looks_active(actor))
        ]
        if term.names and term.part != "patient" and any(a.acts_for(term) for a in rivals):
            return _UNDERSTOOD
        if any(not heads.isdisjoint(actor.own) for actor in mention.actors):
            # "The fall of the roof" may be "the roof's fall", but "Smith's wife" is not Smith.
            is_near = self._event.pos != "VERB" and self._pattern.is_nominal
        elif rivals:
            # "Gave the mayor a watch" has two objects.
            is_bare = mention.phrasing.prepositions.isdisjoint(mention.after[:1])
            is_first = not heads.isdisjoint(self._following()[: len(term.forms)])
            is_near = term.part in ("patient", "either") and is_bare and is_first
            is_near |= term.part in ("agent", "subject") and mention.opens_with(heads)
        elif self._fills_slot(term, heads):
            is_near = True
        elif term.part == "patient" and mention.understands(heads):
            return _UNDERSTOOD
        else:
            is_near = False
        if is_near and all(map(mention.in_scope, term.forms.values())):
            return _BY_POSITION
        is_open = not rivals or (term.part == "either" and mention.in_scope(heads))
        return _LOOSE * (is_open and mention.in_document(term.forms[head] for head in term.heads))

    def _following(self) -> list[str]:
        empty = self._lexicon.table.empty_words
        return [word for word in self.mention.after[: _NEAR + 2] if word not in empty]

    def _fills_slot(self, term: Term, heads: Forms) -> bool:
        """Whether the word stands in the place of a part that no participant has."""
        mention, event = self.mention, self._event
        is_doer, is_noun = term.part in ("agent", "subject"), event.pos != "VERB"
        markers = mention.grammar.agent_markers | mention.phrasing.possessive_markers
        can_follow = not is_doer or (is_noun and not markers.isdisjoint(mention.after[:1]))
        if can_follow and not heads.isdisjoint(self._following()[:_NEAR]):
            return True
        subjects = [
            a for a in mention.actors if a.role == "agent" or a.participant.end <= event.start
        ]
        relatives = (
            a for a in subjects if a.participant.text.lower() in mention.phrasing.relatives
        )
        if any(self.takes(actor, term.part) for actor in relatives):
            return not heads.isdisjoint(mention.before[-2 * _NEAR + 2 :])
        is_apt = is_noun or term.part != "patient" or event.tense == "PASTPART"
        reach = 2 if event.pos == "NOUN" else _NEAR - 1
        return (
            is_apt and (is_noun or not subjects) and not heads.isdisjoint(mention.before[-reach:])
        )

    def _other_fit(self, term: Term) -> float:
        mention, pattern = self.mention, self._pattern
        for actor in mention.actors:
            if actor.has_words(term):
                is_doer = (
                    actor.role == "agent" and actor not in self._taken and actor.is_called(term)
                )
                self.is_swapped = is_doer and not (self._is_mutual or pattern.is_nominal)
                return not (self.is_swapped or self._goes_other_way(term))
        missing = [word for word, forms in term.forms.items() if not mention.in_scope(forms)]
        if not missing:
            is_marked = any(mention.markers_of(forms) for forms in term.forms.values())
            return (
                0 if self._goes_other_way(term) else 1 if is_marked or not term.marker else _LOOSE
            )
        is_in_document = mention.in_document(term.forms[word] for word in missing)
        if term.names.issuperset(missing) and len(missing) < len(term.names):
            return _ELSEWHERE * is_in_document
        # "The Leeds fire" needs Leeds only in the document, but "the Lee arrest" is not Ward's.
        has_rival = term.names and any(actor.is_name for actor in mention.actors)
        is_label = (pattern.is_nominal or not pattern.predicates) and not term.marker
        if is_label and has_rival:
            return _LOOSE * (is_in_document and self._event.pos != "VERB")
        if is_label and is_in_document:
            return _ELSEWHERE
        if term.marker in mention.after[: 2 * _NEAR] and not pattern.is_nominal and term.names:
            # The text has someone else after that preposition.
            return 0
        return _LOOSE * (is_in_document or term.names.isdisjoint(missing))

    def _goes_other_way(self, term: Term) -> bool:
        """Whether the text has "from Rome" where the question has "to Rome"."""
        told = set(self.mention.markers_of(frozenset().union(*term.forms.values())))
        ways = self.mention.phrasing.directions
        asked = next((way for way in ways if term.marker in way), None)
        return bool(asked and not told & asked and any(told & way for way in ways))
