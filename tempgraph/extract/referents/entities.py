"""What one noun phrase says about the person or thing that it names."""

from dataclasses import dataclass, field
from functools import cache
from math import inf

from tempgraph.extract.participants import phrase_span
from tempgraph.languages import Table, Words, load
from tempgraph.tree import Word

PERSON = "person"
ORGANISATIONS = ("company", "institution")
NAMED_KINDS = (PERSON, *ORGANISATIONS)
_NAME_PARTS = ("flat", "compound", "nummod", "amod")
_MODIFIERS = ("compound", "amod", "nmod", "nummod")


class Pronoun(Table):
    forms: Words
    gender: str | None = None
    kind: str | None = None
    plural: bool = False


class Kind(Table):
    general: Words
    members: Words


class ReferentTable(Table):
    """The schema of a language's `referents.toml`."""

    definite: Words
    speaker_pronouns: Words
    name_extras: Words
    honorifics: Words
    day_words: Words
    impersonal_verbs: Words
    named_places: Words
    bare_people: Words
    masculine: Words
    feminine: Words
    person_endings: Words
    pronouns: dict[str, Pronoun]
    kinds: dict[str, Kind]
    has_gender: bool = False
    drops_subjects: bool = False


class Vocabulary:
    """A language's table, turned round for looking words up."""

    def __init__(self, table: ReferentTable) -> None:
        self.table = table
        self.pronouns = {form: each for each in table.pronouns.values() for form in each.forms}
        self.genders = dict.fromkeys(table.masculine, "Masc") | dict.fromkeys(table.feminine, "Fem")
        self.general = {noun: name for name, kind in table.kinds.items() for noun in kind.general}
        self.kinds = dict.fromkeys([*self.genders, *table.honorifics], PERSON) | self.general
        self.kinds |= {noun: name for name, kind in table.kinds.items() for noun in kind.members}
        self.person_endings = tuple(table.person_endings)


@cache
def load_vocabulary(language: str) -> Vocabulary:
    return Vocabulary(load(language, "referents", ReferentTable))


@dataclass(slots=True, eq=False)
class Entity:
    """Someone or something that the text speaks of. `head` is of the phrase that names it best."""

    head: Word
    name: tuple[str, ...] = ()
    name_span: tuple[int, int] = (0, 0)
    is_listlike: bool = False
    """Whether the name's words stand side by side, as a person's do, with none as its head."""
    nouns: list[Word] = field(default_factory=list)
    modifiers: set[str] = field(default_factory=set)
    kind: str | None = None
    gender: str | None = None
    plural: bool = False
    was_object: bool = False
    salience: float = 0.0
    sentence: int = 0

    @property
    def fullness(self) -> tuple[int, int]:
        """ "Acme Inc." has the same name as "Acme", and is the fuller form of it."""
        return len(self.name), self.name_span[1] - self.name_span[0]

    def absorb(self, other: "Entity") -> None:
        if other.name and other.fullness > self.fullness:
            self.head, self.name, self.name_span = other.head, other.name, other.name_span
            self.is_listlike = other.is_listlike
        known = {noun.lemma.lower() for noun in self.nouns}
        self.nouns += [noun for noun in other.nouns if noun.lemma.lower() not in known]
        self.modifiers |= other.modifiers
        self.kind, self.gender = self.kind or other.kind, self.gender or other.gender

    def full_name(self, text: str) -> str:
        start, end = self.name_span if any(self.name_span) else phrase_span(self.head)
        ends = [c.start for c in self.head.dependents("case") if c.index > self.head.index]
        return " ".join(text[start : min([end, *ends])].split())

    def description(self, text: str) -> str:
        """Each noun that it has been called, with that noun's modifiers."""
        spans = []
        for noun in self.nouns:
            parts = [noun, *(c for c in noun.dependents("compound", "amod") if c.tag != "DET")]
            start = min(noun.start if w is noun else phrase_span(w)[0] for w in parts)
            spans.append((start, max(w.end for w in parts)))
        return "; ".join(" ".join(text[start:end].split()) for start, end in spans)


def is_mention(word: Word) -> bool:
    """Whether the noun heads a phrase, and is no title, apposition or part of a name."""
    if word.relation in ("flat", "compound", "fixed") or word.label == "nmod:desc":
        return False
    return word.head is None or _apposition(word.head) is not word


def _apposition(word: Word) -> Word | None:
    """The name beside a noun, or the noun beside a name."""
    if word.tag in ("NOUN", "PROPN"):
        for child in word.children:
            is_beside = child.relation == "appos" or (
                child.relation == "flat" and word.tag == "NOUN"
            )
            is_other = child.tag == ("NOUN" if word.tag == "PROPN" else "PROPN")
            if is_beside and is_other and not child.dependent("case"):
                return child
    return None


def read_entity(head: Word, vocabulary: Vocabulary) -> Entity:
    entity = Entity(head)
    beside = _apposition(head)
    for word in (head, beside) if beside else (head,):
        # A headline's "Company" is no name.
        is_common = word.form.lower() in vocabulary.general and not word.dependent(
            "flat", "compound"
        )
        is_name = word.tag == "PROPN" and not word.form.islower() and not is_common
        (_add_name if is_name else _add_noun)(entity, word, vocabulary)
    if head.lemma in vocabulary.table.named_places and not entity.name:
        place = head.dependent("nmod")
        if place and place.tag == "PROPN" and place.index == head.index + 2:
            _add_name(entity, place, vocabulary)
            entity.kind = "place"
    is_company = entity.name and entity.kind != PERSON and not entity.nouns
    entity.plural = head.features.get("Number") == "Plur" and not is_company
    if vocabulary.table.has_gender:
        article = head.dependent("det")
        is_sure = article or head.tag == "NOUN"
        entity.gender = (article or head).features.get("Gender") if is_sure else entity.gender
    return entity


def conjoined(head: Word) -> Entity:
    """What "they" can stand for after "Paul and Mary"."""
    span = phrase_span(head)[0], phrase_span(head.dependents("conj")[-1])[1]
    return Entity(head, name_span=span, plural=True)


def _add_noun(entity: Entity, noun: Word, vocabulary: Vocabulary) -> None:
    lemma = noun.lemma.lower()
    if lemma not in vocabulary.table.honorifics:
        entity.nouns.append(noun)
    is_person = lemma.endswith(vocabulary.person_endings)
    entity.kind = vocabulary.kinds.get(lemma) or entity.kind or (PERSON if is_person else None)
    entity.gender = entity.gender or vocabulary.genders.get(lemma)
    for child in noun.children:
        if child.relation in _MODIFIERS and child.tag != "PRON":
            entity.modifiers.update(
                w.lemma.lower() for w in (child, *child.dependents(*_NAME_PARTS))
            )


def _add_name(entity: Entity, head: Word, vocabulary: Vocabulary) -> None:
    table = vocabulary.table
    words = _unbroken(_name_words(head), head)
    if words[0] is not head and words[0].form.lower() in table.day_words:
        words = words[1:]
    titles = [
        c
        for c in head.children
        if (c.label == "nmod:desc" or c.tag == "NOUN") and c.index < head.index
        if c not in words and not c.markers()
    ]
    # A parser may take a title for the start of the name: "President Paul Devane".
    last = max((n for n, w in enumerate(words[:-1]) if _is_title(w, head, vocabulary)), default=-1)
    titles, words = titles + words[: last + 1][-1:], words[last + 1 :]
    for title in titles:
        _add_noun(entity, title, vocabulary)
    forms = [word.form.lower() for word in words]
    entity.name = tuple(form for form in forms if form not in table.name_extras) or tuple(forms)
    entity.name_span = words[0].start, words[-1].end
    entity.is_listlike = head.dependent("flat") is not None
    kinds = [vocabulary.kinds.get(form) for form in forms]
    if thing := next((kind for kind in reversed(kinds) if kind and kind != PERSON), None):
        entity.kind = entity.kind or thing
        entity.modifiers.update(forms)
    elif forms[0] in vocabulary.genders and head.dependent("compound") is None:
        entity.kind = entity.kind or PERSON
        entity.gender = entity.gender or vocabulary.genders[forms[0]]


def _is_title(word: Word, head: Word, vocabulary: Vocabulary) -> bool:
    form, table = word.form.lower(), vocabulary.table
    is_personal = head.dependent("flat") is not None
    return form in table.honorifics or (is_personal and form in table.kinds[PERSON].members)


def _unbroken(words: list[Word], head: Word) -> list[Word]:
    """No common noun stands inside a name: "Acme" is no part of "Acme boss Ann Lee"."""
    inner = [c for word in words for c in word.dependents(*_NAME_PARTS, "nmod") if c not in words]
    breaks = [c.index for c in inner if c.tag == "NOUN" and c.form.islower() and not c.markers()]
    start = max((index for index in breaks if index < head.index), default=-1)
    stop = min((index for index in breaks if index > head.index), default=inf)
    places = {word.index for word in words}
    # Nor is the age of "Ann Lee, 48".
    ages = [
        w for w in words if w.tag == "NUM" and w.index > head.index and w.index - 1 not in places
    ]
    return [word for word in words if start < word.index < stop and word not in ages]


def _name_words(head: Word) -> list[Word]:
    words = [head]
    for child in head.children:
        is_part = child.relation in _NAME_PARTS and not child.form.islower()
        is_part &= child.relation == "flat" or child.tag in ("PROPN", "NUM", "ADJ")
        if is_part or (child.label == "nmod:desc" and child.index > head.index):
            words += _name_words(child)
    return sorted(words, key=lambda word: word.index)
