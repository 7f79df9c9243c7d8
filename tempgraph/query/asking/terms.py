"""A question's words cut into phrases, each with all the words that may stand for its own."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tempgraph.extract.grammar import load_grammar
from tempgraph.extract.referents.entities import NAMED_KINDS, load_vocabulary
from tempgraph.query.asking.question import JOINED, Part, Term, load_phrasing, phrase_heads
from tempgraph.query.lexicon import load_synonyms, plain_words
from tempgraph.tree import Word

CONTENT = ("NOUN", "PROPN", "ADJ", "NUM", "VERB", "X", "SYM")


class Chunk(NamedTuple):
    marker: str | None
    words: list[Word]


class TermReader:
    def __init__(self, text: str, language: str) -> None:
        self._text, self._language = text, language
        self._phrasing, self._grammar = load_phrasing(language), load_grammar(language)
        self._lexicon = load_synonyms(language)

    def chunks(self, words: Sequence[Word], event_noun: Word | None = None) -> list[Chunk]:
        """The phrases in order. "The mayor of Leeds" is one, but not "the sale of the mill"."""
        chunks: list[Chunk] = []
        marker, is_open = None, False
        for word in words:
            if word.tag == "CCONJ":
                marker, is_open = JOINED, False
            elif self._is_marker(word) and not (is_open and self._binds(word, event_noun)):
                marker, is_open = word.form.lower(), False
            elif not self._is_idle(word):
                starts_anew = word.tag == "DET" and is_open and chunks[-1].words[-1].tag != "ADP"
                if not is_open or (starts_anew and chunks[-1].words[-1].tag != "DET"):
                    chunks.append(Chunk(marker, []))
                    marker, is_open = None, True
                chunks[-1].words.append(word)
        return chunks

    def _is_marker(self, word: Word) -> bool:
        if self._text[word.end : word.end + 1] == "-":
            return False
        is_relative = word.features.get("PronType") == "Rel"
        return word.tag in ("ADP", "SCONJ") or word.relation == "mark" or is_relative

    def _binds(self, preposition: Word, event_noun: Word | None) -> bool:
        """Whether its phrase only says which one is meant by the noun before it."""
        noun = preposition.head
        if preposition.form.lower() not in self._phrasing.possessive_markers or noun is None:
            return False
        owner = noun.head if noun.relation == "nmod" else None
        return bool(
            owner and owner is not event_noun and (owner.tag != "PROPN" or noun.tag == "PROPN")
        )

    def _is_idle(self, word: Word) -> bool:
        return (
            word.tag in ("AUX", "ADV")
            or word.lemma in self._grammar.negators
            or word.relation == "expl"
            or word.features.get("Reflex") == "Yes"
            or word.form.lower() in self._lexicon.table.clitics
        )

    def terms(self, parts: Iterable[tuple[Chunk, Part]]) -> list[Term]:
        """A phrase with no word of its own, such as "anyone", asks for nothing and gives none."""
        terms = []
        for (marker, words), part in parts:
            content = [(plain, w) for w in words for plain in self._lexicon.content(w.form)]
            if forms := {plain: self._forms(plain, w) for plain, w in content if w.tag in CONTENT}:
                text = self._text[words[0].start : words[-1].end]
                names = frozenset(
                    plain
                    for plain, word in content
                    if word.tag == "NUM" or (word.tag == "PROPN" and not word.form.islower())
                )
                heads = frozenset(phrase_heads(text, self._language) & forms.keys() or forms)
                is_quality = part == "patient" and all(word.tag == "ADJ" for word in words)
                terms.append(
                    Term(text, "other" if is_quality else part, marker, forms, heads, names)
                )
        return terms

    def manners(self, words: Iterable[Word]) -> list[Term]:
        """Adverbs such as "deliberately", which the text must have too."""
        phrasing = self._phrasing
        forms = (word.form.lower() for word in words if word.tag == "ADV")
        telling = (
            f
            for f in forms
            if f.endswith(phrasing.manner_ending) and f not in phrasing.idle_adverbs
        )
        return [
            Term(plain, "other", None, {plain: frozenset([plain])}, frozenset([plain]), frozenset())
            for plain in plain_words(" ".join(telling))
        ]

    def _forms(self, plain: str, word: Word) -> frozenset[str]:
        lexicon, vocabulary = self._lexicon, load_vocabulary(self._language)
        if word.tag == "PROPN" or not word.form.isalpha():
            return lexicon.variants(plain)
        lemma = word.lemma.lower()
        kin = [lemma, *(lexicon.family(lemma) if word.tag == "VERB" else ())]
        if (kind := vocabulary.general.get(lemma)) and kind not in NAMED_KINDS:
            kin += vocabulary.table.kinds[kind].members
        return lexicon.variants(plain).union(*map(lexicon.variants, plain_words(" ".join(kin))))
