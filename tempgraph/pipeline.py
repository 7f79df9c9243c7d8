"""The stages of reading a document, in their order."""

from collections.abc import Mapping
from datetime import date as Date
from pathlib import Path

from msgspec.structs import replace

from tempgraph.document import Document, Event, Time
from tempgraph.errors import InputError
from tempgraph.extract.clauses import add_clauses
from tempgraph.extract.dating import Dating
from tempgraph.extract.events import build_event, elided_verbs, find_events
from tempgraph.extract.grammar import Grammar, load_grammar
from tempgraph.extract.language import check_language, detect_language
from tempgraph.extract.modality.complements import load_lexicon
from tempgraph.extract.modality.factuality import Stances
from tempgraph.extract.modality.modals import find_modals
from tempgraph.extract.modality.status import defer_to_annotations, settle_statuses
from tempgraph.extract.modality.subordination import subordination_links
from tempgraph.extract.modality.timing import habits, timed_effects
from tempgraph.extract.model import SHIPPED_MODEL, load_model
from tempgraph.extract.ordering import Ordering
from tempgraph.extract.participants import participants
from tempgraph.extract.reading import Reading
from tempgraph.extract.referents.resolution import resolve_referents
from tempgraph.extract.sentences import split_sentences
from tempgraph.extract.times import timex
from tempgraph.extract.times.anchoring import Resolver
from tempgraph.extract.times.dateline import dateline_value, read_date
from tempgraph.extract.times.locales import parse_locale
from tempgraph.extract.times.phrases import find_phrases
from tempgraph.formats.inputs import Record, check_text
from tempgraph.reason.entailed import entailed_links
from tempgraph.reason.merge import reconcile
from tempgraph.tree import Word


class Pipeline:
    """Turns records into documents. `date` and `language` serve the records that have none."""

    def __init__(
        self,
        *,
        date: str | Date | None = None,
        language: str | None = None,
        locale: str | None = None,
        model: str | Path | None = None,
        closure: bool = False,
    ) -> None:
        self._language = check_language(language) if language else None
        self._locale = parse_locale(locale)
        self._date = read_date(str(date), self._locale, self._language) if date else None
        self._closure = closure
        self._model = load_model(Path(model).resolve() if model else SHIPPED_MODEL)
        self.settings = repr((self._date, self._language, self._locale, self._model.version))

    def __call__(self, record: Record) -> Document:
        check_text(record.text)
        stated = check_language(record.language) if record.language else self._language
        language = stated or detect_language(record.text)
        document = record.annotated or Document(id=record.id, language="", text=record.text)
        document.language, document.model = language, self._model.version
        document.title = document.title or record.title
        self._set_date(document, record)
        sentences = [tokens for tokens in split_sentences(record.text, language) if tokens]
        document.sentences = [(tokens[0].start, max(t.end for t in tokens)) for tokens in sentences]
        if sentences:
            reading = Reading(self._model, sentences, language)
            if record.annotated:
                _complete(document, reading)
            else:
                self._extract(document, reading)
        reconcile(document)
        if self._closure:
            document.links += entailed_links(document)
        return document

    def _set_date(self, document: Document, record: Record) -> None:
        own = document.date
        if record.date:
            try:
                own = read_date(record.date, self._locale, document.language)
            except InputError as error:
                raise InputError(f"its date field: {error}") from error
        if own and self._date and not own.startswith(self._date):
            document.warnings.append("a document that states its own date keeps it over --date")
        document.date = own or self._date

    def _extract(self, document: Document, reading: Reading) -> None:
        text, language = document.text, document.language
        grammar, lexicon = load_grammar(language), load_lexicon(language)

        phrases = find_phrases(text, reading, language, self._locale)
        document.date = document.date or dateline_value(text, phrases, language)
        resolved = Resolver(text, reading, language, document.date, self._locale).resolve(phrases)
        document.times = timex.build_times(resolved, text, language, bool(document.date))
        document.warnings += dict.fromkeys(timex.warnings(resolved, text, bool(document.date)))
        times = {phrase.head: time for phrase, time in zip(phrases, document.times, strict=True)}
        time_words = {word: phrase.head for phrase in phrases for word in phrase.words}

        events = _events(text, reading, language, grammar, time_words)
        document.events = sorted(events.values(), key=lambda event: event.start)
        timex.anchor_on_events(resolved, document.times, events)
        add_clauses(events.items(), text, grammar, time_words)
        resolve_referents(text, reading.sentences, events, language, time_words)
        stances = _stances(document, reading, events, times)
        document.links = subordination_links(events, reading, stances)
        settle_statuses(list(events.items()), document.links, reading, stances)
        document.modals = find_modals(text, language, events, reading, stances)

        ordering = Ordering(text, events, grammar)
        Dating(ordering, lexicon, times, time_words).link_times()
        ordering.link_events()
        ordering.guess_order(reading)
        document.signals = ordering.signals()
        document.links += [*timex.relative_order(resolved), *ordering.links]


def _events(
    text: str, reading: Reading, language: str, grammar: Grammar, time_words: Mapping[Word, Word]
) -> dict[Word, Event]:
    """The events, by the word that carries their grammar."""
    found = find_events(reading, language, grammar, time_words)
    elided = dict(elided_verbs(reading, grammar, found))
    events: dict[Word, Event] = {}
    for word in sorted({*found, *elided}, key=lambda word: word.index):
        verb = elided.get(word, word)
        event = build_event(len(events) + 1, word, *found[verb], text, grammar)
        event.participants = participants(verb, text, grammar, time_words)
        if verb is not word:
            first = events[verb]
            shared = ("start", "end", "text", "lemma", "tag_id", "pos")
            event = replace(event, **{name: getattr(first, name) for name in shared})
        events[word] = event
    return events


def _stances(
    document: Document, reading: Reading, events: Mapping[Word, Event], times: Mapping[Word, Time]
) -> Stances:
    grammar, lexicon = load_grammar(document.language), load_lexicon(document.language)
    timing = habits(events, times, reading, lexicon) | timed_effects(times, document.date, grammar)
    return Stances(document.text, reading.sentences, grammar, lexicon, timing)


def _complete(document: Document, reading: Reading) -> None:
    """Add to annotated events what TimeML does not hold: lemmas, participants and statuses."""
    grammar = load_grammar(document.language)
    time_words = {w: t for t in document.times for w in reading.words_in(t.start, t.end)}
    events = []
    for event in document.events:
        if words := reading.words_in(event.start, event.end):
            word = next(word for word in words if word.head not in words)
            event.lemma = event.lemma or word.lemma.lower()
            event.participants = participants(word, document.text, grammar, time_words)
            events.append((word, event))
    add_clauses(events, document.text, grammar, time_words)
    resolve_referents(document.text, reading.sentences, dict(events), document.language, time_words)
    stances = _stances(document, reading, dict(events), time_words)
    settle_statuses(events, document.links, reading, stances)
    defer_to_annotations(document, grammar)
    document.modals = find_modals(document.text, document.language, dict(events), reading, stances)
