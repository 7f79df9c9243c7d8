"""Which words tell of the same event or the same thing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

from tempgraph.languages import Table, Words, load
from tempgraph.store.rows import plain_words

__all__ = ["Lexicon", "load_synonyms", "plain_words"]

Endings = list[tuple[str, str]]
_SHORTEST_STEM = 2
_PARTICLE_REACH = 4
_REMEMBERED = 50_000


class SynonymTable(Table):
    """The schema of a language's `synonyms.toml`."""

    derivations: Endings
    not_derived: Words
    plurals: Endings
    empty_words: Words
    particles: Words
    clitics: Words
    predicates: str
    implications: str
    retellings: str
    speech: Words
    things: str
    symmetric: Words
    once: Words
    recurring: Words
    repeaters: Words
    distinguishers: Words
    births: Words
    deaths: Words
    outliving: Words


class Lexicon:
    """Word families and synonyms. Endings are tried blindly, so some results are not words."""

    def __init__(self, table: SynonymTable) -> None:
        self.table = table
        self._derivations, self._plurals = _pairs(table.derivations), _pairs(table.plurals)
        self._predicates, self._things = _classes(table.predicates), _classes(table.things)
        self._retellings = _classes(table.retellings)
        self._implied_by: dict[str, set[str]] = defaultdict(set)
        for line in table.implications.strip().splitlines():
            stronger, weaker = map(str.split, line.split(">"))
            for word in weaker:
                self._implied_by[word].update(stronger)
        self.family = lru_cache(_REMEMBERED)(self._family)
        self.synonyms = lru_cache(_REMEMBERED)(self._synonyms)
        self.variants = lru_cache(_REMEMBERED)(self._variants)

    def _family(self, lemma: str) -> frozenset[str]:
        """The lemma with the verbs, nouns and participles of its stem."""
        if " " in lemma or lemma in self.table.not_derived:
            return frozenset([lemma])
        verbs = {lemma, *_rewritten(lemma, ((new, old) for old, new in self._derivations))}
        derived = {word for verb in verbs for word in _rewritten(verb, self._derivations)}
        return frozenset((verbs | derived) - self.table.not_derived)

    def _synonyms(self, lemma: str) -> frozenset[str]:
        """The families of all that can tell the same event. A phrasal verb keeps its particle."""
        own = self._predicates.get(lemma) or {
            word for kin in self.family(lemma) for word in self._predicates.get(kin, ())
        }
        return self._families({lemma, *own})

    def stronger(self, lemma: str) -> frozenset[str]:
        """The families of what implies the event, as "murder" implies "die"."""
        return self._families(
            {w for kin in self.synonyms(lemma) for w in self._implied_by.get(kin, ())}
        )

    def retellings(self, lemma: str) -> frozenset[str]:
        """The synonyms, and the words that another account of the same event may use."""
        others = {word for kin in self.family(lemma) for word in self._retellings.get(kin, ())}
        return self.synonyms(lemma) | self._families(others)

    def senses(self, lemma: str, before: Sequence[str], after: Sequence[str]) -> list[str]:
        """A predicate as it is listed here, given the plain words around it: "call off"."""
        clitics = [word for word in before[-1:] if word in self.table.clitics]
        for word in (*after[:_PARTICLE_REACH], *clitics):
            is_particle = word in self.table.particles or word in self.table.clitics
            if is_particle and f"{lemma} {word}" in self._predicates:
                return [f"{lemma} {word}"]
        phrases = (" ".join([lemma, *after[:size]]) for size in (1, 2) if after)
        return [lemma, *filter(self._predicates.__contains__, phrases)]

    def _families(self, lemmas: Iterable[str]) -> frozenset[str]:
        return frozenset(kin for lemma in lemmas for kin in self.family(lemma))

    def _variants(self, word: str) -> frozenset[str]:
        """A plain word's singular, plural and synonyms."""
        singulars = {word, *_rewritten(word, ((new, old) for old, new in self._plurals))}
        singulars.update(*(self._things.get(one, ()) for one in list(singulars)))
        return frozenset(singulars).union(*(_rewritten(one, self._plurals) for one in singulars))

    def content(self, text: str) -> list[str]:
        """The plain words that help to tell who or what is meant."""
        return [word for word in plain_words(text) if word not in self.table.empty_words]


@cache
def load_synonyms(language: str) -> Lexicon:
    return Lexicon(load(language, "synonyms", SynonymTable))


def _pairs(endings: Endings) -> Endings:
    return [(old, new) for old, several in endings for new in several.split()]


def _rewritten(word: str, endings: Iterable[tuple[str, str]]) -> Iterator[str]:
    for old, new in endings:
        stem = word.removesuffix(old)
        if word.endswith(old) and len(stem + min(old, new, key=len)) > _SHORTEST_STEM:
            yield stem + new


def _classes(lines: str) -> dict[str, set[str]]:
    classes: dict[str, set[str]] = {}
    for line in lines.splitlines():
        words = [word.replace("_", " ") for word in line.split()]
        for word in words:
            classes.setdefault(word, set()).update(words)
    return classes
