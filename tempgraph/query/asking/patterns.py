"""The words that describe one event, read as a predicate with its phrases.

The tree picks the verb. Word order gives the phrases their parts, since a parser errs more on
questions than their order does. Doubt is kept as further readings, which the archive decides.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tempgraph.extract.grammar import load_grammar
from tempgraph.extract.lemmas import listed_lemma
from tempgraph.extract.referents.entities import load_vocabulary
from tempgraph.query.asking.question import Part, Pattern, Term, load_phrasing, phrase_heads
from tempgraph.query.lexicon import load_synonyms, plain_words
from tempgraph.tree import Word

_CONTENT = ("NOUN", "PROPN", "ADJ", "NUM", "VERB", "X", "SYM")
_MOST_READINGS = 4


class Gap(NamedTuple):
    """The question word that stands for a participant, with its preposition and its noun."""

    is_person: bool
    marker: str | None = None
    noun: Sequence[Word] = ()


class _Chunk(NamedTuple):
    marker: str | None
    words: list[Word]


class PatternReader:
    def __init__(self, text: str, language: str) -> None:
        self._text, self._language = text, language
        self._phrasing, self._grammar = load_phrasing(language), load_grammar(language)
        self._lexicon = load_synonyms(language)

    def readings(self, words: Sequence[Word], gap: Gap | None = None) -> list[Pattern]:
        return list(self._readings(list(words), gap))[: _MOST_READINGS + 2]

    def about(self, words: Sequence[Word], part: Part = "either") -> Pattern:
        """Any event in which the phrase takes part."""
        chunks = self._chunks(words)
        parts: list[Part] = [part if n == 0 else "other" for n in range(len(chunks))]
        return Pattern([], self._terms(chunks, parts))

    def _readings(self, words: list[Word], gap: Gap | None) -> Iterator[Pattern]:
        phrasing = self._phrasing
        verbs = sorted(
            (w for w in words if w.tag == "VERB" and w.relation not in ("amod", "compound")),
            key=lambda w: (w.relation == "acl", len(list(w.ancestors())), w.index),
        )
        has_do = any(w.tag == "AUX" and w.lemma in phrasing.active_auxiliaries for w in words)
        if not verbs or (verbs[0].relation == "acl" and not has_do and not self._is_passive(words)):
            yield from self._verbless(words, has_do, gap)
        for verb in verbs[:2]:
            at = words.index(verb)
            rest = words[:at] + words[at + 1 :]
            if size := self._light_size(words, at):
                noun_phrase = [w for w in words[:at] + words[at + size :] if w.tag != "AUX"]
                yield from self._nominals(noun_phrase)
            pattern = self._verbal(words, at, gap)
            if pattern.inner and verb.lemma in phrasing.transparent_verbs:
                later = next(w for w in words[at + 1 :] if w.tag == "VERB")
                yield self._verbal(words[:at] + words[words.index(later) :], at, gap)
                return
            yield pattern
            if gap and not gap.is_person and not phrasing.head_is_last and not gap.marker:
                # "O que comprou o banco?" can ask for either side.
                yield self._verbal(words, at, gap._replace(is_person=True))
            if (
                len(pattern.terms) < 3
                and verb.lemma in phrasing.starting_verbs | phrasing.ending_verbs
            ):
                is_start = verb.lemma in phrasing.starting_verbs
                for each in self._nominals([w for w in rest if w.tag != "AUX"]):
                    yield replace(each, edge="start" if is_start else "end")
            if (
                verb.lemma in self._grammar.support_verbs
                and (noun := verb.dependent("obj")) in words
            ):
                assert noun
                yield self._verbal(
                    [w for w in rest if w not in noun.dependents("det")], None, gap, noun
                )

    def _light_size(self, words: list[Word], at: int) -> int:
        """How many words at this place only say that something took place."""
        pair = " ".join([words[at].lemma, *(w.form.lower() for w in words[at + 1 : at + 2])])
        light = self._phrasing.light_verbs
        return 2 if " " in pair and pair in light else int(words[at].lemma in light)

    def _verbless(self, words: list[Word], has_do: bool, gap: Gap | None) -> Iterator[Pattern]:
        content = [w for w in words if w.tag in _CONTENT]
        is_copular = any(w.tag == "AUX" for w in words)
        if not has_do and not gap:
            yield from self._nominals([w for w in words if w.tag != "AUX"])
        # The tagger took the verb for a noun, or the predicate is an adjective.
        if is_copular or gap or not self._phrasing.head_is_last:
            main_verbs = [w for w in words[1:] if w.tag == "AUX" and w.relation != "aux"] * has_do
            candidates = [w for w in content[gap is None :] if w.form.islower()] + main_verbs
            candidates.sort(key=lambda w: w.head is not None)
            for word in candidates[:_MOST_READINGS]:
                yield self._verbal(words, words.index(word), gap)

    def _nominals(self, words: list[Word]) -> Iterator[Pattern]:
        """The event that a noun phrase names, and failing that, what its noun is said to do."""
        chunks = self._chunks(words, fold=False)
        if not chunks:
            return
        first = [w for w in chunks[0].words if w.tag in _CONTENT]
        nouns = [w for w in first if w.tag in ("NOUN", "VERB")] or first
        if not nouns:
            return
        noun = nouns[-1 if self._phrasing.head_is_last else 0]
        owner = [w for w in chunks[0].words if w is not noun]
        split = next((n for n, w in enumerate(owner, 1) if w.tag == "PART"), 0)
        pieces = [_Chunk(None, owner[:split]), _Chunk(None, owner[split:])]
        rest = (
            self._chunks(words[words.index(chunks[1].words[0]) - 1 :], after=noun)
            if chunks[1:]
            else []
        )
        parts: list[Part] = ["either", "other"]
        for chunk in rest:
            is_object = (
                chunk.marker in self._grammar.noun_patient_markers and "either" not in parts[2:]
            )
            is_agent = chunk.marker in self._grammar.agent_markers
            parts.append("agent" if is_agent else "either" if is_object else "other")
        if "either" in parts[2:] and (split or "agent" in parts):
            parts = ["agent", *("patient" if part == "either" else part for part in parts[1:])]
        yield Pattern(
            self._predicates(noun, words), self._terms([*pieces, *rest], parts), is_nominal=True
        )
        yield replace(self.about(words, "subject"), is_nominal=True)

    def _verbal(
        self, words: list[Word], at: int | None, gap: Gap | None, noun: Word | None = None
    ) -> Pattern:
        """The reading with the word at `at`, or else `noun`, as the verb."""
        if at is None:
            assert noun
            at = words.index(noun)
        verb, before, after = words[at], words[:at], words[at + 1 :]
        pattern = Pattern(self._predicates(verb, words))
        pattern.is_negated = any(w.lemma in self._grammar.negators for w in before)
        is_passive = self._is_passive(before) and not verb.form.endswith(("ing", "ndo"))
        after = self._without_complement(pattern, after)
        particle = pattern.predicates[0].split()[1:]
        after = [w for w in after if w.form.lower() not in particle]
        if gap and after and after[-1].tag == "ADP":
            gap, after = gap._replace(marker=after[-1].form.lower()), after[:-1]
        subjects, objects = self._chunks(before), self._chunks(after)
        has_subject = any(chunk.marker is None for chunk in subjects)
        has_object = any(chunk.marker is None for chunk in objects)
        is_gap_object = bool(gap and not gap.marker) and (
            has_subject
            or (
                has_object
                and not self._phrasing.head_is_last
                and gap is not None
                and not gap.is_person
            )
        )
        doer: Part = (
            "patient" if is_passive else "agent" if has_object or is_gap_object else "subject"
        )
        done: Part = "other" if is_passive and has_subject else "patient"
        if not has_subject and not self._phrasing.head_is_last and not is_passive:
            # The subject follows its verb, unless the question word is the subject.
            done = "agent" if is_gap_object else done if gap and not gap.marker else "either"
        parts = [*self._parts(subjects, doer, False), *self._parts(objects, done, is_passive)]
        chunks = [*subjects, *objects]
        if gap:
            is_agent = is_passive and gap.marker in self._grammar.agent_markers
            pattern.wanted = (
                "agent"
                if is_agent
                else "other"
                if gap.marker
                else "patient"
                if is_gap_object
                else doer
            )
            pattern.wanted_marker = gap.marker
            chunks, parts = [*chunks, _Chunk(None, list(gap.noun))], [*parts, pattern.wanted]
        pattern.terms = self._terms(chunks, parts)
        return pattern

    def _is_passive(self, words: Sequence[Word]) -> bool:
        lemmas = {w.lemma for w in words if w.tag == "AUX" or w.relation == "aux"}
        phrasing = self._phrasing
        is_active = lemmas & phrasing.active_auxiliaries and not any(
            w.label == "aux:pass" and w.lemma not in phrasing.active_auxiliaries for w in words
        )
        return bool(lemmas & phrasing.passive_auxiliaries) and not is_active

    def _without_complement(self, pattern: Pattern, after: list[Word]) -> list[Word]:
        """Set the event that the verb's clause tells, and return the words before that clause."""
        verb = next((w for w in after if w.tag == "VERB" and w.relation != "amod"), None)
        if verb is None or verb.relation in ("acl", "compound", "conj"):
            return after
        own = [w for w in after if w is verb or verb in w.ancestors()]
        start = after.index(own[0])
        clause = [w for w in after[start:] if w.relation != "mark"]
        pattern.inner = self._verbal(clause, clause.index(verb), None)
        for term in pattern.inner.terms:
            term.part = "patient" if term.part == "either" else term.part
        return after[:start]

    def _parts(self, chunks: list[_Chunk], bare: Part, is_passive: bool) -> Iterator[Part]:
        part: Part | None = None
        for chunk in chunks:
            if chunk.marker is None:
                part = bare if part is None or bare == "patient" else "other"
            elif chunk.marker != "&":
                is_agent = is_passive and chunk.marker in self._grammar.agent_markers
                part = "agent" if is_agent else "other"
            yield part or bare

    def _chunks(
        self, words: Sequence[Word], *, fold: bool = True, after: Word | None = None
    ) -> list[_Chunk]:
        """The phrases in order. With `fold`, "the mayor of Leeds" is one."""
        chunks: list[_Chunk] = []
        marker, is_open = None, False
        for n, word in enumerate(words):
            form = word.form.lower()
            if word.tag in ("ADP", "SCONJ") or (word.tag == "PART" and word.relation == "mark"):
                owner = word.head.head if word.head and word.head.relation == "nmod" else None
                is_bound = (
                    form in self._phrasing.possessive_markers and owner and owner is not after
                )
                if not (
                    fold
                    and is_open
                    and is_bound
                    and owner
                    and (owner.tag != "PROPN" or (word.head and word.head.tag == "PROPN"))
                ):
                    marker, is_open = form, False
                    continue
            elif word.tag == "CCONJ" or word.features.get("PronType") == "Rel":
                marker, is_open = "&" if word.tag == "CCONJ" else form, False
                continue
            elif word.tag in ("AUX", "ADV", "PUNCT") or word.lemma in self._grammar.negators or word.relation == "expl" or word.features.get("Reflex") == "Yes" or form in self._lexicon.table.clitics:
                continue
            elif (
                word.tag == "DET"
                and n
                and words[n - 1].tag in ("NOUN", "PROPN", "PRON")
                and is_open
            ):
                marker, is_open = None, False
            if not is_open:
                chunks.append(_Chunk(marker, []))
                marker, is_open = None, True
            chunks[-1].words.append(word)
        return chunks

    def _terms(self, chunks: Sequence[_Chunk], parts: Sequence[Part]) -> list[Term]:
        terms = []
        for (marker, words), part in zip(chunks, parts, strict=True):
            forms = {
                plain: self._forms(plain, word)
                for word in words
                if word.tag in _CONTENT
                for plain in self._lexicon.content(word.form)
            }
            if forms:
                text = self._text[words[0].start : words[-1].end]
                named = (w for w in words if w.tag == "PROPN" and not w.form.islower())
                names = frozenset(plain for w in named for plain in self._lexicon.content(w.form))
                heads = phrase_heads(text, self._language) & forms.keys() or frozenset(forms)
                terms.append(Term(text, part, marker, forms, frozenset(heads), names))
        return terms

    def _forms(self, plain: str, word: Word) -> frozenset[str]:
        lexicon, vocabulary = self._lexicon, load_vocabulary(self._language)
        if word.tag == "PROPN" or not word.form.isalpha():
            return lexicon.variants(plain)
        lemma = word.lemma.lower()
        kin = [lemma, *(lexicon.family(lemma) if word.tag == "VERB" else ())]
        if (kind := vocabulary.general.get(lemma)) and kind not in ("person", "organisation"):
            kin += vocabulary.table.kinds[kind].members
        return lexicon.variants(plain).union(*map(lexicon.variants, plain_words(" ".join(kin))))

    def _predicates(self, word: Word, words: Sequence[Word]) -> list[str]:
        at, form = words.index(word), word.form.lower()
        before, after = ([w.form.lower() for w in side] for side in (words[:at], words[at + 1 :]))
        lemmas = [word.lemma.lower()]
        if word.tag != "VERB" or not listed_lemma(lemmas[0], self._language):
            lemmas += [listed_lemma(form, self._language) or form]
        found = [s for lemma in lemmas for s in self._lexicon.senses(lemma, before, after)]
        return list(dict.fromkeys(found))
