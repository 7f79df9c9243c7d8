"""The entities of a text, followed from mention to mention.

One pass keeps the salience of each entity, which mentions raise and each sentence halves. A phrase
is resolved only when one candidate clearly leads.
"""

from collections import defaultdict
from collections.abc import Container, Iterable

from msgspec.structs import replace

from tempgraph.document import Participant, Role
from tempgraph.extract.grammar import is_passive, load_grammar
from tempgraph.extract.lemmas import OPEN_CLASSES
from tempgraph.extract.participants import phrase_span, subject
from tempgraph.extract.referents.entities import (
    ORGANISATIONS,
    PERSON,
    Entity,
    Pronoun,
    conjoined,
    is_mention,
    load_vocabulary,
    read_entity,
)
from tempgraph.languages import Words
from tempgraph.tree import Sentence, Word

_WEIGHTS = {"nsubj": 0.8, "obj": 0.45, "iobj": 0.45, "obl": 0.25}
_MAIN_SUBJECT, _OTHER = 1.0, 0.2
_LEAD = 1.6
"""How many times as salient as its rival an antecedent must be."""
_CORE = ("nsubj", "obj")
_ECHO = 2.5
"""The favour of an entity that last had the part which the pronoun has."""
_REMEMBERED = 3
"""Sentences for which an entity stays in reach of a pronoun."""
_NAMESAKES = 8
_SHORTEST_HEADLINE = 5
_DROPPED = Pronoun(forms=Words())


class Tracker:
    """`entities` has what each noun or pronoun read so far stands for."""

    def __init__(self, language: str, time_words: Container[Word]) -> None:
        self._time_words = time_words
        self._vocabulary, self._grammar = load_vocabulary(language), load_grammar(language)
        self._table = self._vocabulary.table
        self.entities: dict[Word, Entity] = {}
        self._dropped: dict[Word, Entity] = {}
        self._recent: dict[Entity, None] = {}
        # Entities by each word of their name, by acronym, by noun and by kind.
        self._named: dict[str, list[Entity]] = defaultdict(list)
        self._called: dict[str, list[Entity]] = defaultdict(list)
        # Names that have been called "it", or have had staff: "an Acme spokesman".
        self._things: set[tuple[str, ...]] = set()
        self._protagonist: Entity | None = None
        self._sentence = 0

    def read(self, sentence: Sentence) -> None:
        self._sentence += 1
        self._recent = {e: None for e in self._recent if self._sentence - e.sentence <= _REMEMBERED}
        if _is_headline_in_capitals(sentence):
            return
        speakers = []
        for word in sentence:
            tag, entity = word.tag, None
            if tag in ("NOUN", "PROPN"):
                entity = (
                    self._noun(word) if word not in self._time_words and is_mention(word) else None
                )
            elif tag == "PRON" or (tag == "DET" and word.features.get("PronType") == "Prs"):
                if pronoun := self._vocabulary.pronouns.get(word.form.lower()):
                    entity = self._pronoun(word, pronoun)
                elif word.form.lower() in self._table.speaker_pronouns:
                    speakers.append(word)
            elif word.head is None and self._table.drops_subjects and tag == "VERB":
                self._restore_subject(word)
            if entity:
                self.entities[word] = entity
                entity.was_object = word.relation == "obj"
                self._raise(entity, _weight(word))
                if tag != "PRON" and word.dependent("conj") and not entity.plural:
                    self._raise(conjoined(word), 2 * _weight(word))
        for word in speakers:
            if speaker := self._speaker(word, sentence):
                self.entities[word] = speaker

    def _salience(self, entity: Entity) -> float:
        return float(entity.salience * 0.5 ** min(self._sentence - entity.sentence, 60))

    def _raise(self, entity: Entity, weight: float) -> None:
        entity.salience, entity.sentence = self._salience(entity) + weight, self._sentence
        self._recent[entity] = None

    def _leader(self, scored: Iterable[tuple[float, Entity]]) -> Entity | None:
        ranked = sorted(scored, key=lambda pair: -pair[0])
        is_clear = ranked and (len(ranked) == 1 or ranked[0][0] > _LEAD * ranked[1][0])
        return ranked[0][1] if is_clear else None

    def _noun(self, word: Word) -> Entity:
        new = read_entity(word, self._vocabulary)
        if new.name:
            old = self._namesake(new)
        else:
            old = self._said_to_be(word) if word.dependent("cop") else self._described(new, word)
        if old:
            old.absorb(new)
            if not new.name and new.kind in ORGANISATIONS:
                self._things.add(old.name)
        for noun in new.nouns if new.kind == PERSON else ():
            self._things.update((part.form.lower(),) for part in noun.dependents("compound"))
        entity = old or new
        if entity.name and (entity.kind == PERSON or (entity.is_listlike and not entity.kind)):
            self._protagonist = self._protagonist or entity
        keys = [*new.name, "".join(part[0] for part in new.name) if len(new.name) > 2 else ""]
        for index, names in (
            (self._named, keys),
            (self._called, [*(noun.lemma.lower() for noun in new.nouns), f"a {entity.kind}"]),
        ):
            for name in filter(None, names):
                if entity not in (namesakes := index[name]):
                    namesakes[:] = *namesakes[1 - _NAMESAKES :], entity
        return entity

    def _said_to_be(self, noun: Word) -> Entity | None:
        """The named subject of "Paul is the minister"."""
        holder = noun.dependent("nsubj")
        entity = self.entities.get(holder) if holder else None
        if not (holder and entity and entity.name) or noun.dependent("case", "aux", "advmod"):
            return None
        return entity if holder.tag == "PROPN" or entity.kind == PERSON else None

    def _namesake(self, new: Entity) -> Entity | None:
        others = dict.fromkeys(e for part in (new.name[0], new.name[-1]) for e in self._named[part])
        others = {e: None for e in others if not _clash(e.gender, new.gender)}
        if same := next((e for e in others if e.name == new.name), None):
            return same
        fitting = [e for e in others if self._shortens(new, e)]
        if not fitting:
            # A headline gives the surname before the text gives the name.
            fitting = [e for e in others if e.sentence == 1 and self._shortens(e, new)]
        return fitting[0] if len(fitting) == 1 else None

    def _shortens(self, short: Entity, long: Entity) -> bool:
        size = len(short.name)
        if size >= len(long.name) or _clash(short.kind, long.kind):
            return False
        if size == 1 and short.head.form.isupper() and short.name[0] not in long.name:
            return True
        is_worded = not any(map(str.isdigit, "".join(long.name)))
        if is_worded and (long.kind == PERSON or (long.is_listlike and long.kind is None)):
            return set(short.name) < set(long.name)
        # "Norvik" for "Norvik Foods", but not "Marlwick" for "Marlwick Council" after "in".
        is_place = not self._grammar.place_markers.isdisjoint(short.head.markers())
        is_prefix = short.name == long.name[:size] and is_worded
        if long.kind in ORGANISATIONS and not is_place:
            return is_prefix or (long.is_listlike and short.name == long.name[-size:])
        if short.head.dependent("det"):
            # "The Dreamliner" for "the Boeing Dreamliner".
            return short.name == long.name[-size:]
        return is_prefix and size == 1 and not is_place and not long.head.dependent("det")

    def _described(self, new: Entity, word: Word) -> Entity | None:
        article = word.dependent("det")
        if not article or article.form.lower() not in self._table.definite:
            return None
        if word.dependent("acl") or not new.nouns:
            return None
        lemma = word.lemma.lower()
        fitting = [
            e
            for e in self._called[lemma]
            if e.plural == new.plural and new.modifiers <= {*e.modifiers, *e.name}
        ]
        is_general = self._vocabulary.general.get(lemma) in ORGANISATIONS
        if (is_general or not fitting) and not new.plural and not new.modifiers:
            fitting = list(dict.fromkeys([*fitting, *self._of_its_kind(new, lemma)]))
        return self._leader((self._salience(e), e) for e in fitting if not self._binds(word, e))

    def _of_its_kind(self, new: Entity, lemma: str) -> list[Entity]:
        """What "the company" or "the vessel" may stand for, though never called so."""
        if lemma in self._table.bare_people:
            people = (e for e in self._recent if e.kind == PERSON and not e.plural)
            return [e for e in people if not _clash(e.gender, new.gender)]
        named = [e for e in self._named[lemma] if e.kind != PERSON]
        kind = self._vocabulary.general.get(lemma)
        if named or not kind:
            return named
        if kind == PERSON:
            first = self._protagonist
            is_free = first and all(n.lemma in self._vocabulary.general for n in first.nouns)
            return [first] if first and is_free and not _clash(first.gender, new.gender) else []
        if kind not in ORGANISATIONS:
            return [e for e in self._called[f"a {kind}"] if not e.plural]
        # Any organisation is an institution, but a court is no company.
        suited = ORGANISATIONS[: ORGANISATIONS.index(kind) + 1]
        return [
            e
            for e in self._recent
            if e.name and (e.kind in suited or (e.kind is None and self._may_be_firm(e)))
        ]

    def _may_be_firm(self, entity: Entity) -> bool:
        """Where people's names go bare, a firm's has an article: "a Ferrovouga"."""
        head = entity.head
        if self._table.has_gender:
            is_place = not self._grammar.place_markers.isdisjoint(head.markers())
            return head.dependent("det") is not None and not is_place
        return head.relation in _CORE and not entity.is_listlike

    def _pronoun(self, word: Word, pronoun: Pronoun) -> Entity | None:
        head = word.head
        if word.relation == "expl" or word.features.get("PronType", "Prs") != "Prs":
            return None
        if pronoun.kind == "thing" and head and word.relation == "nsubj":
            is_empty = head.tag != "VERB" and head.dependent("ccomp", "csubj", "xcomp", "advcl")
            if is_empty or head.lemma in self._table.impersonal_verbs:
                return None
        # "Acme said it", "Paul left after he voted".
        echoing = ("ccomp", "advcl") if pronoun.kind != "thing" else ("ccomp",)
        above = head.head if head and head.relation in echoing else None
        doer = subject(above, self._grammar) if above and word.relation == "nsubj" else None
        speaker = self.entities.get(doer) if doer else None
        is_object = word.relation == "obj" and pronoun.kind != PERSON
        entity = self._leader(
            (
                self._salience(e)
                * fit
                * (_ECHO if e is speaker or (is_object and e.was_object) else 1),
                e,
            )
            for e in self._recent
            if (fit := self._fit(pronoun, e)) and not self._binds(word, e)
        )
        if entity and pronoun.kind == PERSON:
            entity.kind, entity.gender = PERSON, entity.gender or pronoun.gender
        elif entity and pronoun.kind == "thing":
            self._things.add(entity.name)
        return entity

    def _fit(self, pronoun: Pronoun, entity: Entity) -> float:
        """How well the pronoun suits the entity. 0 rules it out."""
        is_person = entity.kind == PERSON
        may_be = entity.kind is None and bool(entity.name)
        if pronoun.plural and not entity.plural and not self._table.has_gender:
            # "Acme said they would".
            is_body = entity.kind in ORGANISATIONS or (may_be and not entity.is_listlike)
            is_body = is_body and entity.head.dependent("conj") is None
            return is_body and entity.sentence == self._sentence and entity.salience > 0.7
        if pronoun.plural != entity.plural or _clash(pronoun.gender, entity.gender):
            return 0
        if pronoun.kind == PERSON and entity.gender:
            return 2 * is_person
        if pronoun.kind == PERSON:
            is_bare = may_be and entity.head.relation in _CORE and entity.name not in self._things
            return 1 if is_person or (may_be and entity.is_listlike) else 0.5 * is_bare
        if pronoun.kind == "thing":
            return 0 if is_person else 0.3 if may_be and entity.is_listlike else 1
        return 2.5 if is_person else 1.5 if entity.name else 1

    def _binds(self, word: Word, entity: Entity) -> bool:
        """Whether the phrase cannot be the entity, as "him" is not Paul in "Paul saw him"."""
        head = word.head
        if head is None or word.relation == "nsubj":
            return False
        if word.relation in ("obj", "iobj", "obl"):
            doer = subject(head, self._grammar)
            return (self.entities.get(doer) if doer else self._left_out(head)) is entity
        return self.entities.get(head) is entity

    def _speaker(self, word: Word, sentence: Sentence) -> Entity | None:
        """Who says "I", in a quotation that its own sentence attributes."""
        if not any(w.form in '"“”«»' for w in sentence):
            return None
        for clause in word.ancestors():
            verb = clause.head if clause.relation == "ccomp" else clause.dependent("parataxis")
            speaker = verb and verb.dependent("nsubj")
            if speaker and (entity := self.entities.get(speaker)) and entity.kind == PERSON:
                return entity
        return None

    def _restore_subject(self, verb: Word) -> None:
        features = (verb.dependent("aux") or verb).features
        if (
            features.get("Person") != "3"
            or features.get("Mood") != "Ind"
            or verb.dependent("nsubj", "csubj")
            or verb.lemma in self._table.impersonal_verbs
            or (verb.lemma in self._grammar.unaccusatives and verb.dependent("obj"))
        ):
            return
        pronoun = replace(_DROPPED, plural=features.get("Number") == "Plur")
        has_clitic = any(child.tag == "PRON" for child in verb.dependents("obj"))
        entity = self._leader(
            (e.salience * (1 if has_clitic else fit), e)
            for e in self._recent
            if e.sentence == self._sentence - 1 and (fit := self._fit(pronoun, e))
        )
        # With "se", the clause may be impersonal.
        is_apt = entity and (entity.kind == PERSON or entity.name or not verb.dependent("expl"))
        if entity and is_apt and entity.salience >= _WEIGHTS["nsubj"]:
            self._dropped[verb] = entity
            self._raise(entity, _MAIN_SUBJECT)

    def _left_out(self, verb: Word) -> Entity | None:
        while verb.head and verb.relation in ("conj", "xcomp", "advcl"):
            verb = verb.head
        return self._dropped.get(verb)

    def dropped_subject(self, verb: Word, text: str) -> Participant | None:
        """The earlier phrase that names a verb's unspoken subject."""
        entity = self._left_out(verb) if self._dropped and verb.tag == "VERB" else None
        if entity is None or subject(verb, self._grammar):
            return None
        undergoes = verb.lemma in self._grammar.unaccusatives and not verb.dependent("obj")
        role: Role = "patient" if undergoes or is_passive(verb) else "agent"
        head = entity.head
        start, end = phrase_span(head)
        return Participant(
            start=start, end=end, text=text[start:end], role=role,
            head_start=head.start, head_end=head.end,
        )  # fmt: skip


def _is_headline_in_capitals(sentence: Sentence) -> bool:
    """In "Tom Hale Named as Coach", the capitals do not show where the name ends."""
    if sentence[-1].tag == "PUNCT" or len(sentence) < _SHORTEST_HEADLINE:
        return False
    return not any(word.form.islower() and word.tag in OPEN_CLASSES for word in sentence)


def _weight(word: Word) -> float:
    if word.relation == "nsubj" and word.head and word.head.head is None:
        return _MAIN_SUBJECT
    return _WEIGHTS.get(word.relation, _OTHER)


def _clash(first: str | None, second: str | None) -> bool:
    return bool(first and second and first != second)
