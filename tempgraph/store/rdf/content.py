"""What a document says, in the terms of ontology/tempgraph.ttl.

Only an event that happened gets the terms of SEM and OWL-Time, which have no way to withhold it.
"""

from bisect import bisect_right

from pyoxigraph import NamedNode

from tempgraph import calendar
from tempgraph.document import (
    AUTHOR,
    DOCUMENT_DATE,
    UNNAMED_SOURCE,
    Document,
    Event,
    Link,
    Modal,
    Span,
    Time,
)
from tempgraph.store.rdf.graph import Graph, Value, date, date_time, duration, term, typed

_BOUNDS = {
    "earliest": ("tg:earliest", "sem:hasEarliestBeginTimeStamp"),
    "latest_start": ("tg:latestStart", "sem:hasLatestBeginTimeStamp"),
    "earliest_end": ("tg:earliestEnd", "sem:hasEarliestEndTimeStamp"),
    "latest": ("tg:latest", "sem:hasLatestEndTimeStamp"),
}
_LINKS = {
    "TLINK": ("tg:TemporalLink", None),
    "SLINK": ("tg:SubordinationLink", "tg:subordinates"),
    "ALINK": ("tg:AspectualLink", "tg:phaseOf"),
    "CLINK": ("tg:CausalLink", "tg:causes"),
}
_AT_A_TIME = ("IS_INCLUDED", "INCLUDES", "SIMULTANEOUS", "IDENTITY", "DURING", "DURING_INV")


class Content(Graph):
    """A document's graph, but for the order that it entails.

    `intervals` has the ids of the facts and times, which OWL-Time's relations may join.
    """

    def __init__(self, document: Document) -> None:
        super().__init__(document.id)
        self._document = document
        self._facts = {event.id for event in document.events if event.status == "happened"}
        self._times = {time.id for time in document.times}
        self._events = {event.id for event in document.events}
        self.intervals = self._facts | {t.id for t in document.times if t.type != "SET"}
        self.intervals.add(DOCUMENT_DATE)
        self._actors: dict[str, NamedNode] = {}
        self._sources: dict[tuple[str, ...], NamedNode] = {}
        self._reading = self.node("reading", "activity")
        self._add_document()
        for event in document.events:
            self._add_event(event)
        for time in document.times:
            self._add_time(time)
        for modal in document.modals:
            self._add_modal(modal)
        for number, link in enumerate(document.links, 1):
            self._add_link(link, number)

    def _add_document(self) -> None:
        document, written = self._document, self.node(DOCUMENT_DATE)
        span = calendar.interval(document.date) if document.date else None
        is_one_day = span and span.end - span.start <= calendar.DAY
        values = {
            "tg:id": document.id,
            "dct:title": document.title,
            "dct:language": document.language,
            "dct:date": date(span.start) if span and is_one_day else None,
            "prov:value": document.text,
            "tg:written": written,
        }
        self.describe(self.name, "tg:Document prov:Entity", values)
        self.describe(written, "tg:TimeOfWriting time:ProperInterval", {"tg:value": document.date})
        if span:
            self._add_span(DOCUMENT_DATE, span._replace(exact=False))
        self.describe(self._reading, "prov:Activity", {"prov:used": self.name})
        if document.model:
            agent = self.node("reading", "model")
            self.describe(agent, "prov:SoftwareAgent", {"rdfs:label": document.model})
            self.add(self._reading, "prov:wasAssociatedWith", agent)

    def _add_mention(self, name: str, span: Span) -> NamedNode:
        node = self.describe(self.node(name), "", {"prov:wasDerivedFrom": self.name})
        # A date that a user set, or one that a range implies, has no words.
        if span.start < span.end:
            self.add(node, "tg:text", span.text)
            selector = self.describe(
                self.node(name, "selector"),
                "oa:TextPositionSelector",
                {
                    "oa:start": typed(span.start, "xsd:nonNegativeInteger"),
                    "oa:end": typed(span.end, "xsd:nonNegativeInteger"),
                },
            )
            target = self.describe(
                self.node(name, "target"),
                "oa:SpecificResource",
                {"oa:hasSource": self.name, "oa:hasSelector": selector},
            )
            self.describe(
                self.node(name, "annotation"),
                "oa:Annotation",
                {"oa:hasBody": node, "oa:hasTarget": target, "prov:wasGeneratedBy": self._reading},
            )
        return node

    def _add_event(self, event: Event) -> None:
        is_fact = event.id in self._facts
        sentences = self._document.sentences
        index = bisect_right(sentences, event.start, key=lambda span: span[0])
        node = self.describe(
            self._add_mention(event.id, event),
            "tg:Event tg:Fact sem:Event time:ProperInterval" if is_fact else "tg:Event",
            {
                "tg:id": event.id,
                "tg:lemma": event.lemma,
                "tg:status": event.status,
                "tg:factuality": event.factuality,
                "tg:class": event.event_class,
                "tg:tense": event.tense,
                "tg:aspect": event.aspect,
                "tg:polarity": event.polarity,
                "tg:modality": event.modality,
                "tg:confidence": float(event.confidence),
                "tg:quote": self._document.text[slice(*sentences[index - 1])] if index else None,
            },
        )
        for cue in event.cues:
            self.add(node, "tg:cue", cue)
        self._add_bounds(node, event, is_fact)
        self._add_participants(node, event, is_fact)
        self._add_views(node, event)

    def _add_bounds(self, node: NamedNode, event: Event, is_fact: bool) -> None:
        days = {}
        for name, (own, standard) in _BOUNDS.items():
            if bound := getattr(event.when, name):
                span = calendar.bound_interval(bound)
                instant = span.start if name.startswith("earliest") else span.end - 1
                days[name] = instant // calendar.DAY
                self.add(node, own, date_time(instant))
                if is_fact:
                    self.add(node, standard, date_time(instant))
        if is_fact and "earliest" in days and days["earliest"] == days.get("latest"):
            self.add(node, "sem:hasTimeStamp", date(days["earliest"] * calendar.DAY))

    def _add_participants(self, node: NamedNode, event: Event, is_fact: bool) -> None:
        for participant in event.participants:
            name = " ".join((participant.referent or participant.text).split())
            if name not in self._actors:
                self._actors[name] = self.describe(
                    self.node("participant", len(self._actors) + 1),
                    "tg:Participant",
                    {"rdfs:label": name},
                )
            self.add(node, f"tg:{participant.role}", self._actors[name])
            if is_fact:
                kind = "Place" if participant.role == "place" else "Actor"
                self.add(node, f"sem:has{kind}", self._actors[name])
                self.add(self._actors[name], "a", term(f"sem:{kind}"))

    def _add_views(self, node: NamedNode, event: Event) -> None:
        views = [view for view in event.sources if view.chain != [AUTHOR]]
        for number, view in enumerate(views, 1):
            values = {
                "tg:about": node,
                "sem:accordingTo": self._source(tuple(view.chain)),
                "tg:holds": view.factuality,
            }
            self.describe(self.node(event.id, "view", number), "tg:View sem:View", values)
        if views and event.factuality == "Uu":
            self.add(node, "tg:source", self._source(tuple(views[-1].chain)))

    def _source(self, chain: tuple[str, ...]) -> NamedNode:
        if chain not in self._sources:
            outer = self._source(chain[1:]) if len(chain) > 2 else None
            name = "unnamed" if chain[0] == UNNAMED_SOURCE else " ".join(chain[0].split())
            self._sources[chain] = self.describe(
                self.node("source", len(self._sources) + 1),
                "tg:Source sem:Authority",
                {"rdfs:label": name, "tg:citedBy": outer},
            )
        return self._sources[chain]

    def _add_time(self, time: Time) -> None:
        node = self.describe(
            self._add_mention(time.id, time),
            "tg:Time sem:Time" + " time:ProperInterval" * (time.id in self.intervals),
            {
                "tg:id": time.id,
                "tg:timeType": time.type,
                "tg:value": time.value,
                "tg:mod": time.mod,
                "tg:quant": time.quant,
                "tg:freq": time.freq,
            },
        )
        # "Before May" and "about three days" are not what their values alone would say.
        if time.type == "DURATION" and not time.mod:
            self.add(node, "time:hasXSDDuration", duration(time.value))
        span = calendar.interval(time.value) if time.type in ("DATE", "TIME") else None
        if span and time.mod in (None, "START", "MID", "END"):
            self._add_span(time.id, span._replace(exact=span.exact and not time.mod))

    def _add_span(self, name: str, span: calendar.Interval) -> None:
        node = self.node(name)
        self.add(node, "tg:from", date_time(span.start))
        self.add(node, "tg:to", date_time(span.end - 1))
        for edge, instant in (("Beginning", span.start), ("End", span.end - 1)) * span.exact:
            point = self.node(name, edge.lower())
            self.describe(point, "time:Instant", {"time:inXSDDate": date(instant)})
            self.add(node, f"time:has{edge}", point)

    def _add_modal(self, modal: Modal) -> None:
        values = {
            "tg:id": modal.id,
            "tg:sense": modal.sense,
            "tg:polarity": modal.polarity,
            "tg:scope": self.node(modal.target) if modal.target in self._events else None,
            "tg:scopeText": modal.target_text,
            "tg:scopePolarity": modal.target_polarity,
            "tg:holder": modal.source,
            "tg:mentionedBy": modal.mention_source,
        }
        self.describe(self._add_mention(modal.id, modal), "tg:Modal", values)

    def _add_link(self, link: Link, number: int) -> None:
        source, target = self.node(link.source), self.node(link.target)
        kind, shortcut = _LINKS[link.kind]
        values: dict[str, Value] = {
            "tg:subject": source,
            "tg:relation": link.relation,
            "tg:object": target,
            "tg:confidence": float(link.confidence),
            "tg:origin": link.origin,
        }
        self.describe(self.node("link", number), kind, values)
        if shortcut:
            self.add(source, shortcut, target)
        elif link.relation in _AT_A_TIME and link.origin != "model":
            for event, time in ((link.source, link.target), (link.target, link.source)):
                if event in self._events and time in self._times:
                    self.add(self.node(event), "tg:time", self.node(time))
                    if event in self._facts and time in self.intervals:
                        self.add(self.node(event), "time:hasTime", self.node(time))
                        self.add(self.node(event), "sem:hasTime", self.node(time))
