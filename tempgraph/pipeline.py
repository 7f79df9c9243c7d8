"""The stages of reading a document, in their order."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date as Date
from pathlib import Path

from tempgraph import __version__
from tempgraph.document import Document, Event, Link, Time
from tempgraph.errors import InputError
from tempgraph.extract.clauses import add_clauses
from tempgraph.extract.dating import Dating
from tempgraph.extract.events import read_events
from tempgraph.extract.grammar import load_grammar
from tempgraph.extract.guesses import guessed_links
from tempgraph.extract.language import check_language, detect_language
from tempgraph.extract.modality.complements import load_lexicon
from tempgraph.extract.modality.factuality import Stances
from tempgraph.extract.modality.modals import find_modals
from tempgraph.extract.modality.status import defer_to_annotations, settle_statuses
from tempgraph.extract.modality.subordination import subordination_links
from tempgraph.extract.modality.timing import habits, timed_effects
from tempgraph.extract.model import SHIPPED_MODEL, load_model
from tempgraph.extract.ordering import Pairs
from tempgraph.extract.participants import participants
from tempgraph.extract.reading import Reading
from tempgraph.extract.referents.resolution import resolve_referents
from tempgraph.extract.sentences import split_sentences
from tempgraph.extract.sharing import is_lasting
from tempgraph.extract.signals import Signals
from tempgraph.extract.stanza_trees import load_stanza, stanza_trees
from tempgraph.extract.times import timex
from tempgraph.extract.times.anchoring import Resolver
from tempgraph.extract.times.dateline import dateline_value, read_date
from tempgraph.extract.times.locales import Locale, parse_locale
from tempgraph.extract.times.phrases import find_phrases
from tempgraph.formats.conllu import read_conllu
from tempgraph.formats.records import Record, check_text
from tempgraph.reason.decorator import decorate, draw
from tempgraph.reason.entailed import entailed_links
from tempgraph.reason.merge import reconcile
from tempgraph.reason.representation import Representation
from tempgraph.reason.verdicts import verdicts
from tempgraph.tree import Sentence, Token, Word

PARSERS = ("builtin", "stanza")


class Pipeline:
    """Turns records into documents. `date` and `language` serve the records that have none."""

    def __init__(
        self,
        *,
        date: str | Date | None = None,
        language: str | None = None,
        locale: str | None = None,
        model: str | Path | None = None,
        parser: str | None = None,
        closure: bool = False,
    ) -> None:
        if parser and parser not in PARSERS:
            raise InputError(f"unknown parser {parser!r}; use {' or '.join(PARSERS)}")
        self._language = check_language(language) if language else None
        self._locale = parse_locale(locale)
        self._date = read_date(str(date), self._locale, self._language) if date else None
        self._closure, self._uses_stanza = closure, parser == "stanza"
        self._model = load_model(Path(model).resolve() if model else SHIPPED_MODEL)
        self.settings = repr(
            (
                __version__,
                self._date,
                self._language,
                self._locale,
                self._model.version,
                self._uses_stanza,
            )
        )

    def __call__(self, record: Record, trees: list[Sentence] | None = None) -> Document:
        """`trees` are another parser's, over the record's text."""
        document, stages = self._start(record, trees)
        if stages and record.annotated:
            stages.complete()
        elif stages:
            stages.find_mentions(self._locale)
            stages.read_modality()
            stages.order()
        reconcile(document)
        if self._closure:
            document.links += entailed_links(document)
        return document

    def draw(self, record: Record) -> str:
        """The text's trees as the TimeDecorator sees them, and the links that its rules add."""
        _, stages = self._start(replace(record, annotated=None), None)
        if stages is None:
            return ""
        stages.find_mentions(self._locale)
        stages.read_modality()
        tree, links = stages.decorate()
        return draw(tree, stages.times, links)

    def _start(
        self, record: Record, trees: list[Sentence] | None
    ) -> "tuple[Document, Stages | None]":
        check_text(record.text)
        stated = check_language(record.language) if record.language else self._language
        language = stated or detect_language(record.text)
        document = record.annotated or Document(id=record.id, language="", text=record.text)
        document.language, document.model = language, self._model.version
        document.title = document.title or record.title
        self._set_date(document, record)
        if record.conllu is not None:
            trees = read_conllu(record.conllu).sentences
        elif trees is None and self._uses_stanza:
            trees = stanza_trees(load_stanza(language)(record.text))
        sentences: Sequence[Sequence[Token | Word]] = trees or [
            tokens for tokens in split_sentences(record.text, language) if tokens
        ]
        document.sentences = [(words[0].start, max(w.end for w in words)) for words in sentences]
        if not sentences:
            return document, None
        return document, Stages(document, Reading(self._model, sentences, language, trees))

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


class Stages:
    """One document on its way through the pipeline.

    `events` and `times` are keyed by their head words; `time_words` maps words to those heads.
    """

    def __init__(self, document: Document, reading: Reading) -> None:
        self.document, self.reading = document, reading
        self.grammar, self.lexicon = (
            load_grammar(document.language),
            load_lexicon(document.language),
        )
        self.events: dict[Word, Event] = {}
        self.times: dict[Word, Time] = {}
        self.time_words: dict[Word, Word] = {}

    def find_mentions(self, locale: Locale) -> None:
        document, reading = self.document, self.reading
        text, language = document.text, document.language
        phrases = find_phrases(text, reading, language, locale)
        document.date = document.date or dateline_value(text, phrases, language)
        resolved = Resolver(text, reading, language, document.date, locale).resolve(phrases)
        document.times = timex.build_times(resolved, text, language, bool(document.date))
        document.warnings += dict.fromkeys(timex.warnings(resolved, text, bool(document.date)))
        document.links = list(timex.relative_order(resolved))
        self.times = {p.head: time for p, time in zip(phrases, document.times, strict=True)}
        self.time_words = {word: phrase.head for phrase in phrases for word in phrase.words}

        self.events = read_events(text, reading, language, self.grammar, self.time_words)
        document.events = sorted(self.events.values(), key=lambda event: event.start)
        timex.anchor_on_events(resolved, document.times, self.events)
        self._describe(list(self.events.items()))

    def read_modality(self) -> None:
        stances = self._stances()
        self.document.links += subordination_links(self.events, self.reading, stances)
        self._settle(list(self.events.items()), stances)

    def decorate(self) -> tuple[Representation, list[Link]]:
        """The rules' links: of events to their times, and then the TimeDecorator's."""
        document, events, signals = self.document, self.events, Signals(self.document.text)
        dating = Dating(document.text, document.language, events, self.times, self.time_words)
        links = list(dating.links(signals))
        lasting = {word for word, event in events.items() if is_lasting(word, event, self.grammar)}
        known = [*document.links, *links]
        tree = Representation(self.reading.sentences, events, known, lasting, document.language)
        for link, words in decorate(tree):
            link.signal = signals.mark(words)
            links.append(link)
        document.signals = signals.in_order()
        return tree, links

    def order(self) -> None:
        document, (_, ruled) = self.document, self.decorate()
        pairs = Pairs(self.reading, self.events, self.times, self.time_words)
        near = pairs.near()
        known = verdicts(document, ruled, pairs.ids(near))
        document.links += guessed_links(pairs, near, known, ruled)
        document.links += [link for link in ruled if link.kind == "CLINK"]

    def place_annotations(self) -> list[tuple[Word, Event]]:
        """Find the words of the document's own times and events. Instances share a word."""
        for time in self.document.times:
            if words := self.reading.words_in(time.start, time.end):
                head = next(word for word in words if word.head not in words)
                self.times[head] = time
                self.time_words |= dict.fromkeys(words, head)
        placed = []
        for event in self.document.events:
            if words := self.reading.words_in(event.start, event.end):
                placed.append((next(word for word in words if word.head not in words), event))
        placed.sort(key=lambda pair: pair[0].index)
        self.events = dict(placed)
        return placed

    def complete(self) -> None:
        """Add to annotated events what TimeML does not hold: lemmas, participants and statuses."""
        placed = self.place_annotations()
        for word, event in placed:
            event.lemma = event.lemma or word.lemma.lower()
            event.participants = participants(
                word, self.document.text, self.grammar, self.time_words
            )
        self._describe(placed)
        self._settle(placed, self._stances())
        defer_to_annotations(self.document, self.grammar)

    def _describe(self, placed: list[tuple[Word, Event]]) -> None:
        text, language = self.document.text, self.document.language
        add_clauses(placed, text, self.grammar, self.time_words)
        resolve_referents(text, self.reading.sentences, self.events, language, self.time_words)

    def _stances(self) -> Stances:
        document, reading = self.document, self.reading
        timing = habits(self.events, self.times, reading, self.lexicon)
        timing |= timed_effects(self.times, document.date, self.grammar)
        return Stances(document.text, reading.sentences, self.grammar, self.lexicon, timing)

    def _settle(self, placed: list[tuple[Word, Event]], stances: Stances) -> None:
        document = self.document
        settle_statuses(placed, document.links, self.reading, stances)
        document.modals = find_modals(
            document.text, document.language, self.events, self.reading, stances
        )
