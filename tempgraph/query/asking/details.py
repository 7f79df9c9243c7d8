"""What a question can want to know of one event: its date, length, cause, or a participant."""

import re
from collections.abc import Iterable, Iterator

from tempgraph import calendar
from tempgraph.document import Document, Participant, Time, When
from tempgraph.query.asking.matching import Match
from tempgraph.query.asking.mention import Mention
from tempgraph.query.asking.question import Pattern, load_phrasing
from tempgraph.query.dates import inner_limits, period_value
from tempgraph.query.lexicon import load_synonyms, plain_words
from tempgraph.query.snapshot import Snapshot
from tempgraph.query.stored import StoredEvent
from tempgraph.query.wording import clause, mid_sentence, one_line, shorten
from tempgraph.reason.measures import calendar_span

_DATING = ("IS_INCLUDED", "SIMULTANEOUS", "OVERLAP", "INCLUDES", "BEGUN_BY", "ENDED_BY")
_LONGEST_REASON = 200


def _linked_times(document: Document, event: str) -> Iterator[Time]:
    times = {time.id: time for time in document.times}
    for link in document.links:
        if link.kind == "TLINK" and link.relation in _DATING and link.origin != "model":
            if link.source == event and link.target in times:
                yield times[link.target]
            elif link.target == event and link.source in times:
                yield times[link.source]


def date_of(document: Document, event: StoredEvent, when: When, edge: str | None) -> str | None:
    """A TIMEX3 value: the text's own if it says as much as the bounds do, or `first/last`."""
    first, last = when.earliest, when.latest
    if (
        edge == "start"
        or (first and not last)
        or (first and when.latest_start and not when.earliest_end)
    ):
        last = when.latest_start
    elif edge == "end" or not first:
        first, last = when.earliest_end, last or when.latest_start
    stated = [t for t in _linked_times(document, event.id) if t.type in ("DATE", "TIME")]
    if not (first and last):
        return next((t.value for t in stated if not t.value.endswith("_REF")), None)
    first, last = sorted((first, last), key=calendar.bound_interval)
    span = calendar.bound_interval(first).start, calendar.bound_interval(last).end
    alike = (t.value for t in stated if (calendar_span(t) or (0, 0))[:2] == span)
    value = next(alike, None) or period_value(first, last)
    is_only_bounded = "/" in value and not stated
    return None if is_only_bounded and last[:10] == (document.date or "")[:10] else value


def duration_of(document: Document, mention: Mention, when: When) -> str | None:
    event, lasting = mention.event, load_phrasing(mention.event.language).lasting_verbs
    carriers = [
        event,
        *(e for e in mention.neighbours if e.lemma in lasting and event.pos != "VERB"),
    ]
    linked = [time for carrier in carriers for time in _linked_times(document, carrier.id)]
    start, end = (event.quote_start + edge for edge in mention.scope)
    near = [time for time in document.times if start <= time.start < end and not time.offset]
    if stated := [time.value for time in (*linked, *near) if time.type == "DURATION"]:
        return stated[0]
    begun = When(earliest=when.earliest, latest=when.latest_start)
    if length := gap(begun, When(earliest=when.earliest_end, latest=when.latest)):
        return length
    # "Closed from 2 May to 16 May".
    spans = [span for time in near if (span := calendar.interval(time.value))]
    if len(spans) != 2 or load_phrasing(event.language).date_markers["since"].isdisjoint(
        mention.after
    ):
        return None
    return gap(
        *(
            When(earliest=calendar.lower_bound(s.start), latest=calendar.upper_bound(s.end))
            for s in spans
        )
    )


def gap(first: When, second: When) -> str | None:
    """The time from one date to a later one, at the grain of the coarser."""
    if not (first.earliest and first.latest and second.earliest and second.latest):
        return None
    values = (
        period_value(first.earliest, first.latest),
        period_value(second.earliest, second.latest),
    )
    if "/" in "".join(values):
        return None
    one, other = (
        calendar.bound_interval(bound).start for bound in (first.earliest, second.earliest)
    )
    (year, month, _), (next_year, next_month, _) = (
        calendar.civil(t // calendar.DAY) for t in (one, other)
    )
    count, pattern = {
        len("2021"): (next_year - year, "P{}Y"),
        len("2021-03"): ((next_year - year) * 12 + next_month - month, "P{}M"),
        len("2021-03-08"): (other // calendar.DAY - one // calendar.DAY, "P{}D"),
    }.get(min(map(len, values)), ((other - one) // 60, "PT{}M"))
    return pattern.format(count) if count > 0 else None


def times_told(mention: Mention) -> int:
    """How many occurrences the mention stands for: "won twice"."""

    def told_in(text: str) -> int:
        words = f" {' '.join(plain_words(text))} "
        counts = enumerate(mention.phrasing.multiples, 2)
        return next((n for n, phrases in counts if any(f" {p} " in words for p in phrases)), 1)

    quote = mention.event.quote
    return told_in(quote[slice(*mention.scope)]) if told_in(quote) > 1 else 1


def dates_told(view: Snapshot, event: StoredEvent) -> int:
    """How many separate dates the mention has: "met on 9 April and on 14 May"."""
    started, unended = inner_limits(event.when)
    if started > unended or event.when.earliest or event.event_class == "STATE":
        return 1
    times = _linked_times(view.document(event.document), event.id)
    return max(1, len({time.value for time in times if time.type == "DATE"}))


def full_name(participant: Participant, language: str) -> str:
    """The referent, with the text's own words if they add to it."""
    text, name = one_line(participant.text), participant.referent
    if name and set(load_synonyms(language).content(text)) - set(plain_words(name)):
        return f"{name} ({mid_sentence(text, language)})"
    return name or text


def participants_of(document: Document, mention: Mention, pattern: Pattern) -> list[str]:
    """Who has the part that the question leaves open."""
    event, part = mention.event, pattern.wanted
    if part == "other":
        is_mutual = event.lemma in load_synonyms(event.language).table.symmetric
        if found := phrases_after(document, mention, [pattern.wanted_marker or ""]):
            return found
        part = "either" if is_mutual else "patient"
    match = Match(mention, pattern)
    counted = [term for term in pattern.terms if term.part == pattern.wanted != "other"]
    named = [term for term in pattern.terms if term.part != pattern.wanted]
    found = [
        full_name(actor.participant, event.language)
        for actor in mention.actors
        if part and actor.participant.role != "place" and match.takes(actor, part)
        if not any(map(actor.is_called, named)) and all(map(actor.is_called, counted))
    ]
    if found or part != "patient":
        return found
    # "What did she say?" is answered by a clause.
    said = {k.target for k in document.links if k.kind == "SLINK" and k.source == event.id}
    return [clause(other) for other in mention.neighbours if other.id in said]


def places_of(document: Document, mention: Mention) -> list[str]:
    event = mention.event
    places = [one_line(p.text) for p in event.participants if p.role == "place"]
    return places or phrases_after(document, mention, load_phrasing(event.language).place_markers)


def phrases_after(document: Document, mention: Mention, markers: Iterable[str]) -> list[str]:
    """The first phrase after the trigger that has one of the prepositions and is no date."""
    event, prepositions = mention.event, load_phrasing(mention.event.language).prepositions
    owners = load_phrasing(event.language).possessive_markers
    for start, text in _marked(mention, markers):
        if not any(t.start <= start + len("the ") and start < t.end for t in document.times):
            stops = "|".join(prepositions - owners)
            return [one_line(re.split(rf"[,;]|\s(?:{stops})\s", text)[0])]
    return []


def _marked(mention: Mention, markers: Iterable[str]) -> Iterator[tuple[int, str]]:
    """What follows each of the markers after the trigger, with its offset in the document."""
    event = mention.event
    choices = "|".join(map(re.escape, sorted(markers, key=len, reverse=True)))
    pattern = re.compile(rf"\b(?:{choices})\s+".replace(r"\ ", r"\s+"), re.IGNORECASE)
    end = mention.stretch(mention.phrasing.conjunctions)[1]
    for match in pattern.finditer(event.quote, event.end - event.quote_start, end):
        yield event.quote_start + match.end(), event.quote[match.end() : end].rstrip(' .,!?"”»')


def reasons_for(document: Document, mention: Mention) -> list[str]:
    """The causes that the text links to the event, or else the clause that gives its reason."""
    event, phrasing = mention.event, load_phrasing(mention.event.language)
    causes = {k.source for k in document.links if k.kind == "CLINK" and k.target == event.id}
    infinitives = {e.start for e in mention.neighbours if e.tense == "INFINITIVE"}
    dated = {time.start for time in document.times}
    stated = [text for _, text in _marked(mention, phrasing.cause_markers)]
    purposes = [
        f"{marker} {text}"
        for marker in phrasing.purpose_markers
        for start, text in _marked(mention, [marker])
        if start in infinitives
    ]
    opening = event.quote.partition(",")[0]
    is_fronted = len(opening) < event.start - event.quote_start and opening.lower().startswith(
        tuple(f"{marker} " for marker in phrasing.cause_markers | phrasing.purpose_markers)
    )
    linked = [clause(StoredEvent.of(e, document)) for e in document.events if e.id in causes]
    # The marker stays, since it does not say outright that this is the reason.
    weak = sorted(
        (start, f"{marker} {text}")
        for marker in phrasing.weak_cause_markers
        for start, text in _marked(mention, [marker])
        if start not in dated
    )
    found = (
        stated[:1] or purposes[:1] or [opening] * is_fronted or linked or [t for _, t in weak[:1]]
    )
    return [shorten(one_line(reason), _LONGEST_REASON) for reason in found]
