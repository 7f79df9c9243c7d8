"""Any Universal Dependencies tree as the TimeDecorator's small grammatical representation."""

from collections.abc import Container, Iterator, Mapping, Sequence

from tempgraph.document import REAL, Event, Link
from tempgraph.languages import Words
from tempgraph.languages.order import load_order_words
from tempgraph.tree import Sentence, Word

_ROLES = {
    relation: role
    for role, relations in {
        "ROOT": "root",
        "SUBJ": "nsubj csubj",
        "COMP": "obj iobj ccomp xcomp",
        "CONJ": "conj cc",
        "SPEC": "det nummod",
    }.items()
    for relation in relations.split()
}
_ADVERBIALS = ("advcl", "obl", "nmod")
_INTRODUCERS = ("case", "mark", "advmod", "cc")
_ORDERING = ("<after", "<before")
_BACK_REFERENCES = {"<after": "<later", "<since": "<later", "<before": "<earlier"}
_CLAUSE_LINKERS = ("<later", "<earlier", "<meanwhile", "<therefore")


def role(word: Word) -> str:
    """MOD is the paper's COMP/MOD: parsers cannot tell a modifier from an oblique complement."""
    return _ROLES.get(word.relation, "MOD")


def _stray_marker(word: Word) -> Word | None:
    """The "devido" of "devido à explosão", which a parser may hang on the verb."""
    marker = word.dependent("case", "mark")
    if marker is None or word.head is None or word.relation not in _ADVERBIALS:
        return None
    adverbs = (w for w in word.head.dependents("advmod") if not w.children)
    return next((w for w in adverbs if w.index + 1 == marker.index), None)


def _by_word(lists: Mapping[str, Words], sign: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, words in lists.items():
        for word in words:
            found.setdefault(word, []).append(sign + name)
    return found


class Representation:
    """The sentences of a text, joined as if coordinated, with the traits that rules ask about.

    `lasting` has the events that may run on beyond a time at which they hold.
    """

    def __init__(
        self,
        sentences: Sequence[Sentence],
        events: Mapping[Word, Event],
        links: Sequence[Link],
        lasting: Container[Word],
        language: str,
    ) -> None:
        self.events, self._lasting = events, lasting
        lists = load_order_words(language)
        self._markers, self._lemmas = _by_word(lists.markers, "<"), _by_word(lists.lemmas, "@")
        self.roots = [word for sentence in sentences for word in sentence if word.head is None]
        self._previous = dict(zip(self.roots[1:], self.roots, strict=False))
        self._subordinations = {
            (k.source, k.target): k.relation for k in links if k.kind == "SLINK"
        }
        self._subordinations |= {
            (k.source, k.target): k.relation for k in links if k.kind == "ALINK"
        }
        self._dated = {link.source: link.relation for link in links if link.kind == "TLINK"}
        self._traits: dict[Word, frozenset[str]] = {}

    def parent(self, word: Word) -> Word | None:
        """A conjunct hangs on the one before it, and a root on the root before it."""
        if word.head is None:
            return self._previous.get(word)
        if word.relation == "conj":
            earlier = [c for c in word.head.dependents("conj") if c.index < word.index]
            return earlier[-1] if earlier else word.head
        return word.head

    def governor(self, word: Word) -> tuple[Word | None, list[Word]]:
        """The event whose index reaches the word, and the words that it passes on the way."""
        passed: list[Word] = []
        above = self.parent(word)
        while above is not None and above not in self.events:
            if above.head is None or word.head is None:
                return None, passed
            passed.append(above)
            above = self.parent(above)
        return above, passed

    def subject(self, verb: Word) -> Word | None:
        """The verb's subject or, for a participle or a relative clause, what it is said of."""
        subject = verb.dependent("nsubj", "csubj")
        is_bare = subject is None or subject.features.get("PronType") == "Rel"
        return verb.head if is_bare and verb.relation in ("acl", "advcl") else subject

    def traits(self, word: Word) -> frozenset[str]:
        """What a word is by itself."""
        if word not in self._traits:
            found = [role(word), *self._lemmas.get(word.lemma, ())]
            if event := self.events.get(word):
                found += [event.tense, event.event_class, event.pos]
                found += self._grammar(word, event)
            if word.features.get("Voice") == "Pass" or any(
                child.label.endswith((":pass", ":agent")) for child in word.children
            ):
                found.append("passive")
            self._traits[word] = frozenset(found)
        return self._traits[word]

    def _grammar(self, word: Word, event: Event) -> list[str]:
        features = (word.dependent("aux", "cop") or word).features
        is_conditional = event.modality == "would" or features.get("Mood") == "Cnd"
        facts = {
            "perfect": event.aspect.startswith("PERF"),
            "progressive": event.aspect.endswith("PROGRESSIVE"),
            "imperfect": features.get("Tense") == "Imp",
            "conditional": is_conditional,
            "negated": event.polarity == "NEG",
            "lasting": word in self._lasting,
            "real": event.status in REAL,
            "planned": event.status == "planned",
            "dated": event.id in self._dated,
            "since": event.tense == "PRESENT"
            and any(
                "<since" in self._markers.get(m, ()) for c in word.children for m in c.markers()
            ),
            "relative": word.relation == "acl",
            "agent": word.label == "obl:agent",
            "marked": word.dependent("mark", "case") is not None,
        }
        return [name for name, holds in facts.items() if holds]

    def attachment(
        self, word: Word, head: Word | None, passed: Sequence[Word]
    ) -> dict[str, list[Word]]:
        """The traits of a word's place under its head, each with the words that signal it."""
        found = dict(self._introducers(word)) | dict(self._back_references(word))
        if word.relation == "conj" and word.head and word.tag == word.head.tag == "NOUN":
            # "After the trial and the appeal" says nothing of their own order.
            return {}
        if linking := self._linking(word, passed):
            found, passed = {name: [passed[0]] for name in linking}, ()
        elif len(passed) == 1 and word.relation == "acl" and passed[0].relation == "obl":
            # Parsers hang the clause of "left on Monday after it closed" on the Monday.
            for mark in word.dependents("mark")[:1]:
                names = self._markers.get(mark.form.lower(), ())
                if linking := [name for name in names if name in _ORDERING]:
                    found, passed = {name: [mark] for name in linking}, ()
        elif not passed and (adverb := _stray_marker(word)):
            names = self._markers.get(f"{adverb.form.lower()} {word.markers()[0]}", ())
            found |= {name: [adverb] for name in names if name not in _CLAUSE_LINKERS}
        if not passed:
            found["direct"] = []
        if head is not None and word.index < head.index:
            found["first"] = []
        if head in self.events and head is not None:
            pair = self.events[head].id, self.events[word].id
            if relation := self._subordinations.get(pair):
                found[relation] = []
        return found

    def _back_references(self, word: Word) -> Iterator[tuple[str, list[Word]]]:
        """ "Before that" and "since then" order a sentence against the one before it."""
        for child in word.children if word.head is None else ():
            if child.index > word.index:
                break
            # A parser may make either word the head.
            parts = [child, *(c for c in child.children if c.tag != "PUNCT")]
            parts.sort(key=lambda part: part.index)
            if "@anaphors" in self._lemmas.get(parts[-1].lemma, ()):
                for name in self._markers.get(parts[0].form.lower(), ()):
                    if name in _BACK_REFERENCES:
                        yield _BACK_REFERENCES[name], parts

    def _linking(self, word: Word, passed: Sequence[Word]) -> list[str]:
        """In "antes da reunião" and "by the time it sank", a parser makes the marker a head."""
        if len(passed) != 1 or passed[0].index > word.index:
            return []
        (noun,) = passed
        phrases = [f"{marker} {noun.lemma}" for marker in noun.markers()]
        if word.relation in _ADVERBIALS and word.markers():
            phrases.append(noun.lemma)
        elif word.relation != "acl" or word.dependent("nsubj") is None:
            return []
        names = (name for phrase in phrases for name in self._markers.get(phrase, ()))
        return [name for name in names if name not in _CLAUSE_LINKERS]

    def _introducers(self, word: Word) -> Iterator[tuple[str, list[Word]]]:
        for child in word.children:
            if child.relation in _INTRODUCERS and child.index < word.index:
                parts = [child, *child.dependents("fixed")]
                for name in self._markers.get(" ".join(part.form.lower() for part in parts), ()):
                    # "Depois, saiu" orders its own clause; "depois de sair" orders its head's.
                    if name in _CLAUSE_LINKERS:
                        fits = (
                            word.relation in ("conj", "root", "parataxis") or name == "<therefore"
                        )
                        fits &= child.relation != "case" and word.relation not in ("ccomp", "acl")
                        fits &= word.tag != "ADJ" or child.index + 1 < word.index
                    else:
                        fits = word.relation in _ADVERBIALS
                        fits &= (
                            child.relation != "advmod"
                            or name in ("<when", "<while")
                            or bool(word.markers())
                        )
                    if fits:
                        yield name, parts

    def subordinators(self, word: Word) -> Iterator[tuple[Word, dict[str, list[Word]]]]:
        """An inserted "police said" hangs under the clause that it reports."""
        for child in word.children:
            if child in self.events and child.relation == "parataxis":
                relation = self._subordinations.get((self.events[child].id, self.events[word].id))
                if relation:
                    yield child, {relation: [], "direct": []}
