"""A question's words, read by the pipeline's own encoder and time rules."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise

from tempgraph.extract.model import SHIPPED_MODEL, load_model
from tempgraph.extract.reading import Reading
from tempgraph.extract.referents.entities import NAMED_KINDS, load_vocabulary
from tempgraph.extract.sentences import split_sentences
from tempgraph.extract.times.anchoring import Resolver
from tempgraph.extract.times.locales import parse_locale
from tempgraph.extract.times.phrases import Phrase, find_phrases
from tempgraph.languages import Words
from tempgraph.query.asking.patterns import Gap, PatternReader
from tempgraph.query.asking.phrases import first_phrase, phrase_at
from tempgraph.query.asking.question import DateLimit, Kind, Pattern, Question, load_phrasing
from tempgraph.query.lexicon import load_synonyms
from tempgraph.tree import Word

_LONGEST_TAG = 3
_RANKED = ("when", "happenings", "who", "what")
_GAPS = ("who", "what", "amount")


def read_question(text: str, language: str) -> Question | None:
    """What the text asks, or None if it asks about no event."""
    sentences = [tokens for tokens in split_sentences(text, language) if tokens]
    if not sentences:
        return None
    return _Reader(text, language, Reading(load_model(SHIPPED_MODEL), sentences, language)).read()


class _Reader:
    def __init__(self, text: str, language: str, reading: Reading) -> None:
        self._text, self._language, self._reading = text, language, reading
        self._phrasing, self._patterns = load_phrasing(language), PatternReader(text, language)
        self._lexicon = load_synonyms(language)
        self._locale = parse_locale(None)
        self._phrases = [
            phrase
            for phrase in find_phrases(text, reading, language, self._locale)
            if phrase.expression.is_point and not _is_relative_to_event(phrase)
        ]
        self._values = cache(self._resolve)
        self._dates: dict[int, DateLimit] = {}

    def read(self) -> Question | None:
        phrasing = self._phrasing
        for previous, word in pairwise(self._reading.words):
            # "The workers' pay" has no verb.
            is_owned = previous.form in ("'", "’") or (
                previous.tag == "DET" and previous.head is word
            )
            if word.tag == "VERB" and is_owned:
                word.tag = "NOUN"
        words = self._without_tag([w for w in self._reading.words if w.tag != "PUNCT"])
        words = self._without_dates(words)
        while found := phrase_at(words, 0, {0: phrasing.preambles}):
            words = words[found[1] :]
        kind, gap, opener, words = self._opening(words)
        while filler := first_phrase(words, {0: phrasing.fillers}):
            words = words[: filler[1]] + words[filler[2] :]
        question = Question(kind, self._language, [])
        if kind == "happenings" and (
            turn := phrase_at(opener, len(opener) - 1, phrasing.connectives)
        ):
            # "What followed the vote?"
            words = opener[-turn[1] :] + words
        times, words = self._without_times(words) if kind == "whether" else (1, words)
        words = self._without_pick(question, opener, words)
        is_choice = kind == "happenings" or (gap and question.pick)
        if is_choice and first_phrase(words, {0: phrasing.alternatives}):
            return self._choice(question, words, gap)
        words, other_parts = self._split(question, words)
        question.event = self._main_event(question, words, gap)
        starts = [part[0].index for part in other_parts if part]
        dates = self._take_dates(min(starts, default=len(self._reading.words)) - 1)
        for pattern in question.event:
            pattern.dates, pattern.times = dates, times
        question.others = [self._event(part, question.event) for part in other_parts]
        return question if question.event and all(question.others) else None

    def _comma(self, words: Sequence[Word]) -> int | None:
        """The place of the first word that follows a comma or a colon."""
        gaps = (self._text[a.end : b.start] for a, b in pairwise(words))
        return next((n for n, gap in enumerate(gaps, 1) if {",", ":"} & set(gap)), None)

    def _without_tag(self, words: list[Word]) -> list[Word]:
        """Drop an ending such as ", didn't it"."""
        at = max(len(words) - _LONGEST_TAG - 1, 0)
        if cut := self._comma(words[at:]):
            tail = words[at + cut :]
            if all(
                w.tag in ("AUX", "PRON", "PART") or w.lemma in self._phrasing.tags for w in tail
            ):
                return words[: at + cut]
        return words

    def _without_times(self, words: list[Word]) -> tuple[int, list[Word]]:
        """How often the event is asked to have happened: "twice", "again"."""
        counts = dict(enumerate(self._phrasing.multiples, 2))
        counts[2] = Words(counts[2] | self._lexicon.table.repeaters)
        found = first_phrase(words, counts)
        return (found[0], words[: found[1]] + words[found[2] :]) if found else (1, words)

    def _choice(self, question: Question, words: list[Word], gap: Gap | None) -> Question | None:
        """ "Which came first, A or B?", or "Who resigned first, A or B?"."""
        if turn := phrase_at(words, 0, self._phrasing.connectives):
            question.pick, words = "first" if turn[0] == "before" else "last", words[turn[1] :]
        cut = (self._comma(words) or 0) if gap else 0
        shared, words = self._patterns.readings(words[:cut], gap), words[cut:]
        _, start, end = first_phrase(words, {0: self._phrasing.alternatives}) or (0, 0, 0)
        question.kind = "choice"
        for side in (words[:start], words[end:]):
            named = [
                replace(each, terms=[*each.terms, *self._patterns.about(side, each.wanted).terms])
                for each in shared
                if each.wanted
            ]
            question.others.append(named if gap else self._event(side))
        return question if question.pick and all(question.others) else None

    def _take_dates(self, last: int) -> list[DateLimit]:
        """The dates up to that word which no event has taken yet."""
        return [self._dates.pop(at) for at in sorted(self._dates) if at <= last]

    def _resolve(self, date: str | None) -> list[str]:
        resolver = Resolver(self._text, self._reading, self._language, date, self._locale)
        return [member.value.value for member in resolver.resolve(self._phrases)]

    def _value(self, number: int, date: str | None) -> str:
        return self._values(date)[number]

    def _without_dates(self, words: list[Word]) -> list[Word]:
        """Take each date out of the words, with the preposition that says how it limits."""
        phrasing = self._phrasing
        markers: dict[str, Iterable[str]] = {**phrasing.date_markers}
        markers |= {"between": phrasing.connectives["between"], "and": phrasing.range_joiners}
        for number, phrase in enumerate(self._phrases):
            if not (inside := [n for n, word in enumerate(words) if word in phrase.words]):
                continue
            start, relation = inside[0], "during"
            for at in range(max(start - 4, 0), start):
                if (found := phrase_at(words[: inside[0]], at, markers)) and at + found[1] == start:
                    start, relation = at, {"between": "since", "and": "by"}.get(found[0], found[0])
                    break
            text = self._text[phrase.start : phrase.end]
            self._dates[phrase.words[0].index] = DateLimit(
                relation, text, partial(self._value, number)
            )
            words = words[:start] + words[inside[-1] + 1 :]
        return words

    def _opening(self, words: list[Word]) -> tuple[Kind, Gap | None, list[Word], list[Word]]:
        """The kind of question, its question word, the words that say so, and the rest."""
        openers, marker = self._phrasing.openers, None
        found = phrase_at(words, 0, openers)
        if (
            not found
            and words
            and words[0].tag == "ADP"
            and (found := phrase_at(words, 1, openers))
        ):
            marker, words = words[0].form.lower(), words[1:]
        if found:
            kind, opener, rest = found[0], words[: found[1]], words[found[1] :]
        elif moved := self._late_opener(words):
            return self._opening(moved)
        else:
            return "whether", None, [], words
        if kind not in _GAPS:
            return kind, None, opener, rest
        size = 0
        while kind != "who" and size < len(rest) - 1 and rest[size].tag in ("NOUN", "ADJ"):
            size += 1
        noun = rest[:size] * (kind == "amount")
        return (
            kind,
            Gap(kind == "who" or size > 0, marker, noun, kind != "who"),
            opener,
            rest[size:],
        )

    def _late_opener(self, words: list[Word]) -> list[Word] | None:
        """The words turned round, if the question word closes them or follows a first clause."""
        is_fronted = phrase_at(words, 0, self._phrasing.connectives)
        for at in range(1, len(words)):
            found = phrase_at(words, at, self._phrasing.openers)
            follows_comma = "," in self._text[words[at - 1].end : words[at].start]
            if found and (at + found[1] == len(words) or (follows_comma and is_fronted)):
                at -= words[at - 1].tag == "ADP"
                return words[at:] + words[:at] if at else None
        return None

    def _without_pick(
        self, question: Question, opener: list[Word], words: list[Word]
    ) -> list[Word]:
        picks = {"first": self._phrasing.firsts, "last": self._phrasing.lasts}
        if question.kind == "duration":
            return words
        if found := first_phrase(opener, picks):
            question.pick = "first" if found[0] == "first" else "last"
        elif (found := first_phrase(words, picks)) and question.kind in _RANKED:
            label, start, end = found
            if words[start].relation != "amod" or end - start > 1:
                question.pick = "first" if label == "first" else "last"
                return words[:start] + words[end:]
        return words

    def _split(self, question: Question, words: list[Word]) -> tuple[list[Word], list[list[Word]]]:
        """The words of the event asked about, and of those that it is set against."""
        found = first_phrase(words, self._phrasing.connectives)
        if not found or found[2] == len(words):
            return words, []
        relation, start, end = found
        main, other = words[:start], words[end:]
        if main and words[start].tag == "VERB" and words[start].relation != "case":
            # "Did the vote precede the sale?"
            main = [word for word in main if word.tag != "AUX"]
            kinds = load_vocabulary(self._language).kinds
            nouns = [word.lemma for word in main if word.tag == "NOUN"]
            if not nouns or kinds.get(nouns[0]) in NAMED_KINDS:
                return words, []
        if not main and question.kind == "whether" and (cut := self._comma(other)):
            main, other = other[cut:], other[:cut]
        elif not main and question.kind == "duration":
            # "How long after the vote did she resign?"
            cut = next((n for n, w in enumerate(other) if n and w.tag == "AUX"), len(other))
            main, other = other[cut:], other[:cut]
        parts = [other]
        if relation == "between":
            joiner = first_phrase(other, {0: self._phrasing.range_joiners})
            is_of_events = question.kind in ("happenings", "duration") or any(
                w.tag == "VERB" for w in main
            )
            if (
                not joiner
                or not is_of_events
                or other[joiner[1] - 1].tag == "PROPN" == other[0].tag
            ):
                return words, []
            parts = [other[: joiner[1]], other[joiner[2] :]]
            if question.kind == "duration":
                relation, main, parts = "after", parts[1], parts[:1]
        question.relation = relation
        question.other_words = self._lexicon.content(" ".join(word.form for word in other))
        return main, parts

    def _main_event(self, question: Question, words: list[Word], gap: Gap | None) -> list[Pattern]:
        blank = [w for w in words if w.lemma in self._phrasing.blank_verbs]
        verbs = [w for w in words if w.tag == "VERB" and w not in blank]
        if (
            question.kind == "what"
            and blank
            and not verbs
            and (blank[1:] or blank[0].tag == "VERB")
        ):
            question.kind = "happenings"
            return [self._patterns.about([w for w in words if w not in blank], "subject")]
        if question.kind == "happenings":
            return [self._patterns.about(words)]
        if question.kind in ("why", "source"):
            # "What caused the radar to fail?", "Who says that it failed?"
            words = [w for w in words if not (w.relation == "mark" and w.head in verbs[:1])]
        return self._patterns.readings(words, gap)

    def _event(self, words: list[Word], main: Sequence[Pattern] = ()) -> list[Pattern]:
        """The readings of an event that the question sets beside the main one."""
        if not words:
            return []
        readings = self._patterns.readings(words)
        cast = [term for each in main[:1] for term in each.terms if term.part != "other"]
        if main and main[0].subject and words[0].tag in ("VERB", "AUX", "PRON"):
            # "Did Acme grow after buying Beta?" is about Acme's buying.
            shared = replace(main[0].subject, part="either")
            own = [replace(each, terms=[shared, *each.terms]) for each in readings[:1]]
            is_bound = self._phrasing.head_is_last and words[0].tag != "PRON"
            readings = own + readings[is_bound:]
        named = [w for w in words if w.lemma not in self._phrasing.active_auxiliaries]
        if cast and not any(word.tag == "VERB" for word in named):
            # "Did Okafor resign before Devane?"
            echoes = [
                replace(
                    main[0],
                    terms=[t for t in main[0].terms if t is not old]
                    + self._patterns.about(named, old.part).terms,
                )
                for old in cast
            ]
            readings = (
                echoes
                if named[-1:] and named[-1].tag == "PROPN" == named[0].tag
                else readings + echoes
            )
        dates = self._take_dates(words[-1].index + _LONGEST_TAG + 1)
        for pattern in readings:
            pattern.dates = dates
        return readings


def _is_relative_to_event(phrase: Phrase) -> bool:
    """As "two days" is in "two days after the vote"."""
    return bool(phrase.expression.offset) and phrase.expression.anchor != "document"
