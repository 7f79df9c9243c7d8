"""A chronology as one HTML file that needs no network and runs no script."""

from collections.abc import Iterable
from html import escape
from itertools import groupby
from pathlib import Path
from string import Template

from tempgraph.errors import InputError
from tempgraph.query.dates import describe, is_placed
from tempgraph.query.events import Events, StoredEvent

_PAGE = Path(__file__).with_name("timeline.html")


class Timeline:
    """Dated events in order, then the others under their documents."""

    def __init__(self, events: Events, title: str = "Timeline") -> None:
        self.events = events
        self.title = title

    def html(self) -> str:
        dated = [event for event in self.events if is_placed(event.when)]
        undated = [event for event in self.events if not is_placed(event.when)]
        summary = [f"{len(dated)} dated and {len(undated)} undated events", self.events.omission()]
        by_date = groupby(dated, key=lambda event: describe(event.when))
        by_document = groupby(undated, key=lambda event: event.document)
        return Template(_PAGE.read_text(encoding="utf-8")).substitute(
            title=escape(self.title),
            summary=escape("; ".join(filter(None, summary))),
            dated="".join(_group(label, group) for label, group in by_date) or "<p>None.</p>",
            undated="".join(_group(name, group) for name, group in by_document) or "<p>None.</p>",
        )

    def save(self, path: str | Path) -> None:
        path = Path(path)
        if path.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"cannot write a timeline as {path.name!r}; end the name in .html")
        try:
            path.write_text(self.html(), encoding="utf-8")
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from error


def _group(heading: str, events: Iterable[StoredEvent]) -> str:
    sentences = groupby(events, key=lambda event: (event.document, event.quote_start))
    entries = "".join(_entry(list(group)) for _, group in sentences)
    return f'<section class="group"><h3>{escape(heading)}</h3><ol>{entries}</ol></section>\n'


def _entry(events: list[StoredEvent]) -> str:
    """The events that one sentence tells, over that sentence."""
    first = events[0]
    quote, position = [], 0
    for start, end in sorted({(e.start - e.quote_start, e.end - e.quote_start) for e in events}):
        if start >= position:
            quote += [
                escape(first.quote[position:start]),
                f"<mark>{escape(first.quote[start:end])}</mark>",
            ]
            position = end
    quote.append(escape(first.quote[position:]))
    return (
        f"<li>{''.join(map(_clause, events))}"
        f"<blockquote>{''.join(quote)} <cite>{escape(first.document)}</cite></blockquote></li>\n"
    )


def _clause(event: StoredEvent) -> str:
    details = [
        f"{role}: {names}"
        for role in ("agent", "patient", "place")
        if (names := event.participant(role))
    ]
    if source := event.source():
        details.append(f"source: {source}")
    if not is_placed(event.when) and (event.when.latest_start or event.when.earliest):
        details.append(describe(event.when))
    return (
        f'<p><span class="status {event.status}">{event.status.replace("_", " ")}</span> '
        f"<strong>{escape(event.text)}</strong> "
        f'<span class="details">{escape(" · ".join(details))}</span></p>'
    )
