"""`ask` and `context`."""

import re
import unicodedata
from itertools import groupby

from tempgraph.document import REAL
from tempgraph.errors import InputError, LanguageError
from tempgraph.extract.language import check_language, detect_language
from tempgraph.extract.lemmas import listed_lemma
from tempgraph.languages import LANGUAGES
from tempgraph.query.asking.answering import answer
from tempgraph.query.asking.inquiry import Inquiry
from tempgraph.query.asking.question import load_phrasing
from tempgraph.query.asking.reading import read_question
from tempgraph.query.dates import describe, position
from tempgraph.query.lexicon import load_synonyms, plain_words
from tempgraph.query.results import Answer
from tempgraph.query.snapshot import Snapshot
from tempgraph.query.stored import StoredEvent
from tempgraph.query.wording import one_line

LONGEST_QUESTION = 1000
_MOST_KEYWORDS = 8
# In so few words, names would outvote the language.
_NAMES = re.compile(r" [A-ZÀ-Þ]\w*")


def ask(view: Snapshot, text: str, language: str | None) -> Answer:
    text, code = _checked(text), language and check_language(language)
    try:
        code = code or detect_language(_NAMES.sub("", text))
    except LanguageError as error:
        return _unread(LANGUAGES[0], str(error))
    question = read_question(text, code)
    if question is None:
        return _unread(code, "it names no event; ask as in “Did the board meet before the vote?”")
    return answer(Inquiry(view, question))


def _checked(text: str) -> str:
    if len(text) > LONGEST_QUESTION:
        raise InputError(f"the question has {len(text)} characters; use {LONGEST_QUESTION} at most")
    text = one_line(unicodedata.normalize("NFC", text)).rstrip(" ?.!")
    if not text:
        raise InputError("the question is empty; ask as in “Did the board meet?”")
    text = text.lower() if text.isupper() else text
    return f"{text[0].upper()}{text[1:]}?"


def _unread(language: str, reason: str) -> Answer:
    text = load_phrasing(language).sentences["unread"]
    return Answer(verdict="unknown", text=text, explanation=[reason])


def context(view: Snapshot, text: str, language: str | None, max_words: int) -> str:
    """The sentences that bear most on the question, in order of date, within `max_words`."""
    if max_words < 1:
        raise InputError(f"max_words is {max_words}; give 1 or more")
    best: dict[tuple[str, int], StoredEvent] = {}
    for event in _most_relevant(view, text, ask(view, text, language)):
        best.setdefault((event.document, event.quote_start), event)
    entries: list[tuple[StoredEvent, str]] = []
    for event in best.values():
        line = _entry(view, event, event.quote)
        # The entry's number is a word too.
        if (excess := len(line.split()) + 1 - max_words) > 0:
            if not entries and (kept := event.quote.split()[:-excess]):
                entries.append((event, _entry(view, event, " ".join(kept) + "…")))
            break
        max_words = -excess
        entries.append((event, line))
    entries.sort(key=lambda entry: (position(entry[0].when), entry[0].document, entry[0].start))
    return "\n".join(f"[{number}] {line}" for number, (_, line) in enumerate(entries, 1))


def _most_relevant(view: Snapshot, text: str, reply: Answer) -> list[StoredEvent]:
    """The answer's own events, then those that share the question's words, then their stories."""
    language = (reply.query or {}).get("language", LANGUAGES[0])
    lexicon, phrasing = load_synonyms(language), load_phrasing(language)
    tables = (*phrasing.openers.values(), *phrasing.connectives.values(), phrasing.light_verbs)
    asking = {word for table in tables for phrase in table for word in plain_words(phrase)}
    forms = [form for form in re.findall(r"\w+", text.lower()) if lexicon.content(form)]
    lemmas = {f: listed_lemma(f, language) or f for f in forms if plain_words(f)[0] not in asking}
    keywords = [
        (lexicon.variants(plain_words(form)[0]), lexicon.synonyms(lemma))
        for form, lemma in lemmas.items()
        if lemma not in phrasing.active_auxiliaries | phrasing.passive_auxiliaries
    ][:_MOST_KEYWORDS]
    cited = {found.event for found in reply.answers}
    documents = list(dict.fromkeys(found.document for found in reply.answers))[:_MOST_KEYWORDS]
    events = [view.stored(e, name) for name in documents for e in view.document(name).events]
    for names, kin in keywords:
        events += view.search((), [names]).events
        events += view.search(kin, [other for other, _ in keywords if other is not names]).events

    def score(event: StoredEvent) -> tuple[bool, int, bool]:
        names = " ".join(p.referent or "" for p in event.participants)
        words = set(plain_words(f"{event.quote} {names}"))
        shared = sum(2 if event.lemma in kin else bool(words & forms) for forms, kin in keywords)
        return event.ref in cited, shared, event.document in documents

    return sorted(events, key=score, reverse=True)


def _entry(view: Snapshot, event: StoredEvent, quote: str) -> str:
    """A sentence with its date and citation, and the status of each event in it."""
    told = view.sentence(event)
    marks = []
    for (status, source), alike in groupby(told, key=lambda e: (e.status, e.source())):
        by = f" according to {source}" if source else ""
        marks.append(f"{', '.join(e.text for e in alike)}: {status}{by}")
    written = f", written {event.document_date}" if event.document_date else ""
    date = "no date"
    if event.status in (*REAL, "planned"):
        date = f"{describe(event.when)} ({event.text})"
    return one_line(f'{date} | "{quote}" | {"; ".join(marks)} | {event.ref}{written}')
