"""An event as a line that a person can read."""

import re
from collections.abc import Iterator
from itertools import dropwhile

from tempgraph.languages import Table, Words, load
from tempgraph.query.stored import StoredEvent

_LONGEST_CLAUSE = 140
_LONGEST_NAME = 5
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]+")
# A clause may begin or end inside a quotation, which would leave one of its marks behind.
_QUOTATION_MARKS = re.compile(r"[\"“”«»]|``|''")


class _Naming(Table):
    """The schema of a language's `naming.toml`."""

    openers: Words
    nameless: Words


def one_line(text: str) -> str:
    """The text without line breaks, control characters or anything else that XML forbids."""
    return _UNPRINTABLE.sub(" ", text).strip()


def shorten(text: str, length: int) -> str:
    """The text, or as many of its words as fit before an ellipsis."""
    if len(text) <= length:
        return text
    return (text[:length].rpartition(" ")[0] or text[: length - 1]).rstrip(" ,;:…") + "…"


def bare_name(phrase: str, language: str) -> str:
    """The phrase without its article, or nothing if it names nobody."""
    table = load(language, "naming", _Naming)
    name = " ".join(dropwhile(lambda word: word.lower() in table.openers, phrase.split()))
    return "" if name.lower() in table.nameless else name


def mid_sentence(phrase: str, language: str) -> str:
    """The phrase without a capital that it had only for opening its sentence."""
    first, _, rest = one_line(phrase).partition(" ")
    is_opener = first.lower() in load(language, "naming", _Naming).openers
    return f"{first.lower()} {rest}" if is_opener and rest[:1].islower() else one_line(phrase)


def clause(event: StoredEvent) -> str:
    """Such as "The board postponed the repairs". A pronoun's referent stands in brackets."""
    text = one_line(_QUOTATION_MARKS.sub("", "".join(_parts(event))))
    if text.count("(") != text.count(")"):
        text = re.sub("[()]", "", text)
    if text.partition(" ")[0].islower():
        text = re.sub(r"\w", lambda letter: letter[0].upper(), text, count=1)
    return shorten(text, _LONGEST_CLAUSE)


def _breaks_off(event: StoredEvent, end: int) -> bool:
    """Whether the words up to `end` do not run on into the verb: "Divers … to recover the van"."""
    if any(p.start < end <= p.end for p in event.participants):
        return event.tense in ("INFINITIVE", "PRESPART")
    return event.event_class == "REPORTING"


def _parts(event: StoredEvent) -> Iterator[str]:
    people = [p for p in event.participants if p.role != "place"]
    spans = event.clause or sorted({(s.start, s.end) for s in (event, *people)})
    pronouns = sorted(
        (p.start, p.end, p.referent)
        for p in people
        if event.pos == "VERB" and p.referent and not bare_name(p.text, event.language)
        if len(p.referent.split()) <= _LONGEST_NAME
    )

    def cut(start: int, end: int) -> str:
        return event.quote[max(start - event.quote_start, 0) : max(end - event.quote_start, 0)]

    reached = None
    for start, end in spans:
        if reached is not None:
            is_broken = event.clause and start <= event.start < end and _breaks_off(event, reached)
            yield " … " if is_broken else " "
        position = start
        for first, last, name in pronouns:
            if position <= first and last <= end:
                yield f"{cut(position, first)}[{mid_sentence(name, event.language)}]"
                position = last
        yield cut(position, end)
        reached = end
