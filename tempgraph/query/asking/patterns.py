"""The words that describe one event, read as a predicate with its phrases.

The tree picks the verb. Word order gives the phrases their parts, since a parser errs more on
questions than their order does. Doubt is kept as further readings, which the archive decides.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from tempgraph.extract.grammar import load_grammar
from tempgraph.extract.lemmas import listed_lemma
from tempgraph.query.asking.question import JOINED, Part, Pattern, load_phrasing
from tempgraph.query.asking.terms import CONTENT, Chunk, TermReader
from tempgraph.query.lexicon import load_synonyms
from tempgraph.tree import Word

_MOST_READINGS = 5


class Gap(NamedTuple):
    """The question word that stands for a participant, with its preposition and its noun.

    Where word order cannot tell, `is_doer` says which side it asks for, and `can_turn` whether it
    may also be the other.
    """

    is_doer: bool
    marker: str | None = None
    noun: Sequence[Word] = ()
    can_turn: bool = False


class PatternReader:
    def __init__(self, text: str, language: str) -> None:
        self._language, self._terms = language, TermReader(text, language)
        self._phrasing, self._grammar = load_phrasing(language), load_grammar(language)
        self._lexicon = load_synonyms(language)

    def readings(self, words: list[Word], gap: Gap | None = None) -> list[Pattern]:
        return list(islice(self._readings(words, gap), _MOST_READINGS))

    def about(self, words: Sequence[Word], part: Part = "either") -> Pattern:
        """Any event in which the phrase takes part."""
        chunks = enumerate(self._terms.chunks(words))
        return Pattern([], self._terms.terms((c, "other" if n else part) for n, c in chunks))

    def _readings(self, words: list[Word], gap: Gap | None) -> Iterator[Pattern]:
        has_do = bool(words[2:]) and words[0].lemma in self._phrasing.active_auxiliaries
        verbs = sorted(
            (
                w
                for w in words[has_do:]
                if w.tag == "VERB" and w.relation not in ("amod", "compound")
            ),
            key=lambda w: (w.relation == "acl", len(list(w.ancestors())), w.index),
        )
        has_auxiliary = has_do or any(word.tag == "AUX" for word in words)
        marked = [v for v in verbs if any(mark in words[1:] for mark in v.dependents("mark"))]
        # "The vote to strike" and "did they vote to strike" are not about a strike.
        is_modifier = verbs[:1] == marked[:1] and not has_auxiliary
        verbs = [verb for verb in verbs if verb not in marked or not has_do]
        if not (has_do or gap) and (not verbs or verbs[0].relation == "acl" or is_modifier):
            yield from self._nominals(words)
        for verb in verbs[:2]:
            yield from self._verb_readings(words, verb, gap)
        # The tagger may have taken the verb for a noun, or the predicate is an adjective.
        if has_do or (not verbs and (has_auxiliary or gap or not self._phrasing.head_is_last)):
            others = [w for w in words[has_do:] if w.tag in CONTENT or (has_do and w.tag == "AUX")]
            others = [w for w in others[gap is None :] if w.form.islower() and w not in verbs[:2]]
            for word in sorted(others, key=lambda w: w.head is not None):
                lead = words[has_do : words.index(word)]
                is_in_phrase = lead and lead[-1].tag in ("DET", "PART", "ADP")
                if not (has_do and (is_in_phrase or any(verb in lead[:-1] for verb in verbs))):
                    yield self._verbal(words, word, gap)

    def _verb_readings(self, words: list[Word], verb: Word, gap: Gap | None) -> Iterator[Pattern]:
        phrasing, at = self._phrasing, words.index(verb)
        before, after = words[:at], words[at + 1 :]
        is_pair = after and f"{verb.lemma} {after[0].form.lower()}" in phrasing.light_verbs
        if is_pair or verb.lemma in phrasing.light_verbs:
            yield from self._nominals(before + after[bool(is_pair) :])
        later = next((word for word in after if word.tag == "VERB"), None)
        if later and verb.lemma in phrasing.transparent_verbs and later.head is verb:
            yield self._verbal(before + words[words.index(later) :], later, gap)
            return
        if verb.lemma in phrasing.passive_auxiliaries and after and after[0].tag in ("ADJ", "VERB"):
            yield self._verbal(before + after, after[0], gap, is_passive=True)
        yield self._verbal(words, verb, gap)
        if gap and gap.can_turn and not (gap.marker or phrasing.head_is_last):
            # "O que comprou o banco?" can ask for either side.
            yield self._verbal(words, verb, gap._replace(is_doer=not gap.is_doer))
        if verb.lemma in phrasing.starting_verbs | phrasing.ending_verbs:
            for each in self._nominals(before + after):
                yield replace(
                    each, edge="start" if verb.lemma in phrasing.starting_verbs else "end"
                )
        if verb.lemma not in self._grammar.support_verbs | phrasing.undergoing_verbs:
            return
        if (noun := verb.dependent("obj")) and noun in after:
            # "Did police make an arrest?"
            pattern = self._verbal([*before, *words[words.index(noun) :]], noun, gap)
            if verb.lemma in phrasing.undergoing_verbs:
                for term in pattern.terms:
                    term.part = "either" if term.part in ("agent", "subject") else term.part
            yield replace(pattern, is_nominal=True)
        elif self._is_passive(before, verb) and not gap:
            # "Was an arrest made?"
            yield from islice(self._nominals(before + after), 1)

    def _nominals(self, words: list[Word]) -> Iterator[Pattern]:
        """The event that a noun phrase names, and failing that, what its noun is said to do."""
        words = [
            w for w in words if w.tag != "AUX" and w.lemma not in self._phrasing.active_auxiliaries
        ]
        first = next((chunk.words for chunk in self._terms.chunks(words)), [])
        first = first[: next((n for n, w in enumerate(first) if w.tag == "ADP"), None)]
        content = [word for word in first if word.tag in CONTENT]
        if not (nouns := [word for word in content if word.tag in ("NOUN", "VERB")] or content):
            return
        noun = nouns[-1 if self._phrasing.head_is_last else 0]
        own = [word for word in first if word is not noun]
        split = next((n for n, word in enumerate(own, 1) if word.tag == "PART"), 0)
        rest = self._terms.chunks(words[words.index(first[-1]) + 1 :], noun)
        doers = [c for c in rest if c.marker in self._grammar.agent_markers]
        done = [c for c in rest if c.marker in self._grammar.noun_patient_markers][:1]
        # With one participant, "Smith's defeat" and "the defeat of Smith" leave its part open.
        has_both = bool(done and (split or doers))
        parts: list[tuple[Chunk, Part]] = [
            (Chunk(None, own[:split]), "agent" if has_both else "either"),
            (Chunk(None, own[split:]), "other"),
        ]
        for chunk in rest:
            part: Part = "agent" if chunk in doers else "other"
            parts.append((chunk, ("patient" if has_both else "either") if chunk in done else part))
        terms = self._terms.terms(parts)
        subject = next((term for term in terms if term.part != "other"), None)
        yield Pattern(self._predicates(noun, words), terms, subject, is_nominal=True)
        if noun.tag == "NOUN":
            yield replace(self.about(words, "subject"), is_nominal=True)

    def _verbal(
        self, words: list[Word], verb: Word, gap: Gap | None, *, is_passive: bool = False
    ) -> Pattern:
        at = words.index(verb)
        before, after = words[:at], words[at + 1 :]
        pattern = Pattern(self._predicates(verb, words))
        pattern.is_negated = any(word.lemma in self._grammar.negators for word in before)
        is_passive = is_passive or self._is_passive(before, verb)
        before = [w for w in before if w.lemma not in self._phrasing.active_auxiliaries]
        particles = pattern.predicates[0].split()[1:]
        if after and after[-1].form in self._lexicon.table.particles:
            particles.append(after[-1].form)
        after = [
            w for w in self._without_complement(pattern, after) if w.form.lower() not in particles
        ]
        if gap and after and after[-1].tag == "ADP":
            gap, after = gap._replace(marker=after[-1].form.lower()), after[:-1]
        subjects, objects = self._terms.chunks(before), self._terms.chunks(after)
        has_subject, has_object = (any(c.marker is None for c in cs) for cs in (subjects, objects))
        is_bare_gap = gap is not None and gap.marker is None
        # Where the subject can follow its verb, "o que" more often asks for the object.
        is_inverted = not (has_subject or is_passive or self._phrasing.head_is_last)
        is_thing = gap is not None and not gap.is_doer
        asks_object = is_bare_gap and (has_subject or (is_inverted and has_object and is_thing))
        doer: Part = (
            "patient" if is_passive else "agent" if has_object or asks_object else "subject"
        )
        done: Part = "other" if has_subject and (is_passive or asks_object) else "patient"
        if is_inverted and (asks_object or not is_bare_gap):
            done = "agent" if asks_object else "either"
        parts = [*self._parts(subjects, doer, False), *self._parts(objects, done, is_passive)]
        if gap:
            pattern.wanted_marker = gap.marker
            pattern.wanted = "patient" if asks_object else doer
            if gap.marker:
                pattern.wanted = self._marked_part(gap.marker, is_passive)
            parts.append((Chunk(None, list(gap.noun)), pattern.wanted))
        pattern.terms = self._terms.terms(parts) + self._terms.manners(before + after)
        leading = parts[: len(subjects)] or parts[:1] * is_inverted
        pattern.subject = next((t for t in self._terms.terms(leading) if t.part != "other"), None)
        return pattern

    def _is_passive(self, before: Sequence[Word], verb: Word) -> bool:
        phrasing = self._phrasing
        lemmas = {word.lemma for word in before if word.tag == "AUX" or word.relation == "aux"}
        is_ongoing = verb.form.endswith(phrasing.gerund_ending) or (
            not phrasing.head_is_last and verb.features.get("VerbForm") == "Inf"
        )
        return bool(lemmas & phrasing.passive_auxiliaries) and not is_ongoing

    def _without_complement(self, pattern: Pattern, after: list[Word]) -> list[Word]:
        """Set the event that the verb's clause tells, and return the words before that clause."""
        verb = next((w for w in after if w.tag == "VERB" and w.relation != "amod"), None)
        if verb is None or verb.relation in ("acl", "compound", "conj"):
            return after
        start = next(n for n, word in enumerate(after) if word is verb or verb in word.ancestors())
        clause = [word for word in after[start:] if word.relation != "mark" or word is verb]
        pattern.inner = self._verbal(clause, verb, None)
        for term in pattern.inner.terms:
            term.part = "patient" if term.part == "either" else term.part
        return after[:start]

    def _marked_part(self, marker: str, is_passive: bool) -> Part:
        return "agent" if is_passive and marker in self._grammar.agent_markers else "other"

    def _parts(
        self, chunks: list[Chunk], bare: Part, is_passive: bool
    ) -> Iterator[tuple[Chunk, Part]]:
        part: Part | None = None
        for chunk in chunks:
            if chunk.marker is None:
                part = bare if part is None or bare == "patient" else "other"
            elif chunk.marker != JOINED:
                part = self._marked_part(chunk.marker, is_passive)
            yield chunk, part or bare

    def _predicates(self, word: Word, words: Sequence[Word]) -> list[str]:
        at, form = words.index(word), word.form.lower()
        before, after = ([w.form.lower() for w in side] for side in (words[:at], words[at + 1 :]))
        # After "did", "found" and "wound" are verbs of their own.
        is_bare = words[0].lemma in self._phrasing.active_auxiliaries
        lemmas = [word.lemma.lower(), *[form] * is_bare]
        if word.tag != "VERB" or not listed_lemma(lemmas[0], self._language):
            lemmas += [listed_lemma(form, self._language) or form]
        found = [s for lemma in lemmas for s in self._lexicon.senses(lemma, before, after)]
        return list(dict.fromkeys(found))
