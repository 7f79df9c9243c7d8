"""Documents as TimeML that is valid against the 1.2.1 schema.

The schema's keys need every tag to be a child of the root, so there is no TEXT or DCT element.
"""

import re
from collections import Counter
from collections.abc import Iterator

from lxml import etree

from tempgraph.document import DOCUMENT_DATE, Document, Event, Link, Signal, Span, Time

_CLOCK = r"T(\d\d(:\d\d){0,2}|MO|MI|AF|EV|NI|DT)"
_COUNT = r"(\d+|XX?)"
_SCHEMA_VALUE = re.compile(
    rf"""[\dX]{{1,4}}(-[\dX]{{1,2}}){{0,2}}|([\dX]{{1,4}}(-[\dX]{{1,2}}){{2}})?{_CLOCK}
    |[\dX]{{1,4}}-(W[\dX]{{1,2}}(-WE|-[1-7X]({_CLOCK})?)?|SP|SU|WI|FA|H[12X]|Q[1-4X])
    |(PAST|PRESENT|FUTURE)_REF|P{_COUNT}[WLECQ]
    |P(?=..)({_COUNT}Y)?({_COUNT}M)?({_COUNT}D)?(T({_COUNT}H)?({_COUNT}M)?({_COUNT}S)?)?""",
    re.VERBOSE,
)
_SCHEMA_FREQUENCY = re.compile(r"[\dX]([CYXWDHS]|SP|SU|FA|WI)")
_SCHEMA_MODS = re.compile(
    r"(ON_OR_)?(BEFORE|AFTER)|(LESS|MORE)_THAN|EQUAL_OR_(LESS|MORE)|START|MID|END|APPROX"
)
UNNAMED_RELATIONS = (
    "OVERLAP",
    "OVERLAPS",
    "OVERLAPPED_BY",
    "STARTS_BEFORE",
    "STARTS_AFTER",
    "CAUSES",
)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ALWAYS_LOST = "status, sources, participants, modals, date bounds and confidence"


def write_timeml(document: Document) -> tuple[str, str]:
    """The XML, and what the schema could not hold. A comment in the XML says the same."""
    return _Writer(document).write()


class _Writer:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._root = etree.Element("TimeML")
        self._losses: Counter[str] = Counter()
        self._text, replaced = _NOT_XML.subn(" ", document.text)
        self._losses["control character(s), written as spaces"] = replaced
        tags = dict.fromkeys(event.tag_id for event in document.events)
        self._tags = _numbered(list(tags), "e")
        self._instances = _numbered([event.id for event in document.events], "ei")
        self._times = _numbered([DOCUMENT_DATE, *(time.id for time in document.times)], "t")
        self._signals = _numbered([signal.id for signal in document.signals], "s")

    def write(self) -> tuple[str, str]:
        document = self._document
        kind = "TIME" if "T" in (document.date or "") else "DATE"
        value = self._value(document.date or "XXXX-XX-XX")
        self._add(
            "TIMEX3", tid=DOCUMENT_DATE, type=kind, value=value, functionInDocument="CREATION_TIME"
        )
        self._write_text()
        for event in document.events:
            self._add_instance(event).tail = "\n"
        for number, link in enumerate(document.links, 1):
            self._add_link(link, f"l{number}")
        losses = [f"{count} {what}" for what, count in self._losses.items() if count]
        note = "; ".join([_ALWAYS_LOST, *losses])
        self._root.addprevious(
            etree.Comment(f" TimeML 1.2.1 cannot hold: {note}. JSON holds all. ")
        )
        body = etree.tostring(self._root.getroottree(), encoding="unicode")
        return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n', note

    def _add(self, tag: str, **attributes: str | None) -> etree._Element:
        stated = {name: _NOT_XML.sub(" ", value) for name, value in attributes.items() if value}
        return etree.SubElement(self._root, tag, stated)

    def _spans(self) -> Iterator[Span]:
        yield from {event.tag_id: event for event in reversed(self._document.events)}.values()
        yield from self._document.times
        yield from self._document.signals

    def _write_text(self) -> None:
        position = 0
        for span in sorted(self._spans(), key=lambda span: (span.start, span.end)):
            start, end = span.start, span.end
            if start < position:
                # Tags cannot nest or cross, so the later one covers what is left, if anything.
                self._losses["tag(s) cut short by an overlap"] += start < end
                start, end = position, max(end, position)
            self._root[-1].tail = self._text[position:start]
            self._add_span(span).text = self._text[start:end]
            position = end
        self._root[-1].tail = self._text[position:]

    def _add_span(self, span: Span) -> etree._Element:
        if isinstance(span, Event):
            attributes = {
                "eid": self._tags[span.tag_id],
                "class": span.event_class,
                "stem": span.lemma,
            }
            return self._add("EVENT", **attributes)
        if isinstance(span, Signal):
            return self._add("SIGNAL", sid=self._signals[span.id])
        assert isinstance(span, Time)
        return self._add(
            "TIMEX3",
            tid=self._times[span.id],
            type=span.type,
            value=self._value(span.value),
            mod=self._allowed(span.mod, _SCHEMA_MODS, "mod"),
            quant=span.quant,
            freq=self._allowed(span.freq, _SCHEMA_FREQUENCY, "freq"),
            beginPoint=self._times.get(span.begin_point or ""),
            endPoint=self._times.get(span.end_point or ""),
            anchorTimeID=self._times.get(span.anchor or ""),
        )

    def _allowed(self, value: str | None, pattern: re.Pattern[str], name: str) -> str | None:
        if value and not pattern.fullmatch(value):
            self._losses[f"{name} attribute(s) outside the schema's values"] += 1
            return None
        return value

    def _value(self, value: str) -> str:
        """The value, or the nearest true one that the schema's patterns allow."""
        if _SCHEMA_VALUE.fullmatch(value):
            return value
        if length := re.fullmatch(r"P(\d+|X)(DE|CE)", value):
            years = "X" if length[1] == "X" else int(length[1]) * (10 if length[2] == "DE" else 100)
            return f"P{years}Y"
        local = re.match(rf".*?{_CLOCK}", value)
        if local and _SCHEMA_VALUE.fullmatch(local[0]):
            self._losses["time zone(s)"] += 1
            return local[0]
        self._losses["time value(s), such as BC or fiscal years, written as unknown"] += 1
        return "PXD" if value.startswith("P") else "XXXX"

    def _add_instance(self, event: Event) -> etree._Element:
        return self._add(
            "MAKEINSTANCE",
            eiid=self._instances[event.id],
            eventID=self._tags[event.tag_id],
            tense=event.tense,
            aspect=event.aspect,
            polarity=event.polarity,
            pos=event.pos,
            modality=event.modality,
            cardinality=event.cardinality,
        )

    def _add_link(self, link: Link, name: str) -> None:
        instances, times = self._instances, self._times
        joins_events = link.source in instances and link.target in instances
        if link.relation in UNNAMED_RELATIONS or (link.kind != "TLINK" and not joins_events):
            self._losses[f"{link.relation} link(s)"] += 1
            return
        target = "subordinatedEventInstance" if link.kind == "SLINK" else "relatedToEventInstance"
        self._add(
            link.kind,
            lid=name,
            relType=link.relation,
            eventInstanceID=instances.get(link.source),
            timeID=times.get(link.source),
            relatedToTime=times.get(link.target),
            signalID=self._signals.get(link.signal or ""),
            origin=link.origin,
            **{target: instances.get(link.target)},
        ).tail = "\n"


def _numbered(ids: list[str], prefix: str) -> dict[str, str]:
    """Ids in the schema's form. They keep their own numbers if those tell them apart."""
    numbers = [re.sub(r"\D", "", name) for name in ids]
    if not all(numbers) or len(set(numbers)) < len(ids):
        numbers = list(map(str, range(len(ids))))
    return {name: prefix + number for name, number in zip(ids, numbers, strict=True)}
