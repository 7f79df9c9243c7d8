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
    scores = _relevance(view, text, ask(view, text, language))
    entries: list[tuple[StoredEvent, str]] = []
    ranked = sorted(scores.values(), key=lambda pair: (-pair[0], pair[1].ref))
    best = {(e.document, e.quote_start): e for _, e in reversed(ranked)}
    for event in dict.fromkeys(best[e.document, e.quote_start].ref for _, e in ranked):
        line = _entry(view, scores[event][1])
        # The entry's number is a word too.
        if (size := len(line.split()) + 1) <= max_words:
            max_words -= size
            entries.append((scores[event][1], line))
        elif entries:
            break
    entries.sort(key=lambda entry: (position(entry[0].when), entry[0].document, entry[0].start))
    return "\n".join(f"[{number}] {line}" for number, (_, line) in enumerate(entries, 1))


def _relevance(view: Snapshot, text: str, reply: Answer) -> dict[str, tuple[float, StoredEvent]]:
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
    events = [StoredEvent.of(e, d) for d in map(view.document, documents) for e in d.events]
    for names, kin in keywords:
        events += view.search((), [names]).events if len(events) < 400 else []
        events += view.search(kin, [other for other, _ in keywords if other is not names]).events
    scores = {}
    for event in events:
        words = set(
            plain_words(
                f"{event.quote} {event.participant('agent')} {event.participant('patient')}"
            )
        )
        shared = sum(
            2 if event.lemma in kin else not words.isdisjoint(names) for names, kin in keywords
        )
        is_near = event.document in documents
        if score := 100 * (event.ref in cited) + shared + is_near * 0.5:
            scores[event.ref] = score, event
    return scores


def _entry(view: Snapshot, event: StoredEvent) -> str:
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
    return one_line(f'{date} | "{event.quote}" | {"; ".join(marks)} | {event.ref}{written}')
