"""TimeML files to documents: TimeML 1.2.1, TimeBank 1.2, TempEval-3 and TimeBankPT."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import Any, get_args

import msgspec
from lxml import etree

from tempgraph import calendar
from tempgraph.document import (
    DOCUMENT_DATE,
    Aspect,
    Document,
    Event,
    EventClass,
    Link,
    PartOfSpeech,
    Polarity,
    Signal,
    Tense,
    Time,
)
from tempgraph.errors import InputError

_Element = etree._Element
_Spans = dict[_Element, tuple[int, int]]

_INLINE = ("EVENT", "TIMEX3", "SIGNAL")
_LINKS = ("TLINK", "SLINK", "ALINK", "CLINK")
_DOCUMENT_TIMES = ("CREATION_TIME", "PUBLICATION_TIME")
_SOURCES = ("eventInstanceID", "timeID", "eventID")
_TARGETS = (
    "relatedToEventInstance",
    "subordinatedEventInstance",
    "relatedToTime",
    "relatedToEvent",
)
_RELATIONS = {
    "TLINK": "BEFORE AFTER IBEFORE IAFTER BEGINS BEGUN_BY ENDS ENDED_BY INCLUDES IS_INCLUDED "
    "SIMULTANEOUS IDENTITY DURING DURING_INV OVERLAP",
    "SLINK": "MODAL EVIDENTIAL NEG_EVIDENTIAL FACTIVE COUNTER_FACTIVE CONDITIONAL NEGATIVE",
    "ALINK": "INITIATES CULMINATES TERMINATES CONTINUES REINITIATES",
    "CLINK": "CAUSES",
}
_EVENT_VALUES = {"class": EventClass, "tense": Tense, "aspect": Aspect, "polarity": Polarity}
# TimeBankPT names the Portuguese tenses; each is a TimeML tense and, if compound, an aspect.
_PORTUGUESE_TENSES = {
    code: (tense, aspect)
    for tense, aspect, codes in (
        ("PAST", "NONE", "PPI PII PIC"),
        ("PAST", "PERFECTIVE", "MPI MPIC MPCC"),
        ("PRESENT", "NONE", "PI PC"),
        ("PRESENT", "PERFECTIVE", "PPIC PPCC"),
        ("FUTURE", "NONE", "FI FC IR-PI IR-FI IR-PC IR-INFF"),
        ("FUTURE", "PERFECTIVE", "FIC"),
        ("INFINITIVE", "NONE", "INF INFF"),
        ("INFINITIVE", "PERFECTIVE", "INFC INFFC"),
        ("PRESPART", "NONE", "GER"),
        ("PRESPART", "PERFECTIVE", "GERC"),
        ("PASTPART", "NONE", "PPA"),
        ("NONE", "NONE", "C IMP IR-C IR-PII IR-PIC"),
        ("NONE", "PERFECTIVE", "CC"),
    )
    for code in codes.split()
}


def parse_xml(data: str | bytes) -> _Element:
    """The root element. Entities are never resolved."""
    encoding = "utf-8" if isinstance(data, str) else None
    parser = etree.XMLParser(resolve_entities=False, no_network=True, encoding=encoding)
    try:
        root = etree.fromstring(data.encode() if isinstance(data, str) else data, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"not well-formed XML: {error.msg}") from error
    # In an attribute, even this parser would give a declared entity's text.
    definitions: Any = root.getroottree().docinfo.internalDTD
    entity: Any
    for entity in chain(root.iter(etree.Entity), definitions.entities() if definitions else ()):
        raise InputError(f"the XML entity &{entity.name}; is not resolved; write its text in place")
    return root


def read_timeml(data: str | bytes, name: str) -> Document:
    """The file's annotations as they stand. Its language is left empty, its statuses unsettled."""
    root = parse_xml(data)
    if root.tag not in ("TimeML", "TempEval"):
        raise InputError(f"the root element is <{root.tag}>, not <TimeML>")
    stamp = _document_time(root)
    text, spans = _text_and_spans(root, stamp)
    document = Document(id=name, language="", text=text)
    document.title = " ".join((root.findtext("TITLE") or "").split()) or None
    renamed = _time_ids(root, stamp)
    if stamp is not None and calendar.interval(stamp.get("value", "")):
        document.date = stamp.get("value")
    places = {
        tag: {"start": start, "end": end, "text": text[start:end]}
        for tag, (start, end) in spans.items()
    }
    document.events = list(_events(root, places, document.warnings))
    nowhere = {"start": 0, "end": 0, "text": ""}
    document.times = [
        _time(tag, places.get(tag, nowhere), renamed)
        for tag in root.iter("TIMEX3")
        if tag is not stamp
    ]
    document.signals = [
        _build(Signal, tag, {**places.get(tag, nowhere), "id": tag.get("sid")})
        for tag in root.iter("SIGNAL")
    ]
    _add_links(document, root, renamed)
    return document


def _document_time(root: _Element) -> _Element | None:
    for function in _DOCUMENT_TIMES:
        if (tag := root.find(f".//TIMEX3[@functionInDocument='{function}']")) is not None:
            return tag
    return None


def _time_ids(root: _Element, stamp: _Element | None) -> dict[str | None, str]:
    """New ids, so that the document date, and nothing else, is `t0`."""
    taken = {tag.get("tid") for tag in root.iter("TIMEX3")}
    spare = next(f"t{n}" for n in range(1, len(taken) + 2) if f"t{n}" not in taken)
    renamed: dict[str | None, str] = {DOCUMENT_DATE: spare} if DOCUMENT_DATE in taken else {}
    if stamp is not None:
        renamed[stamp.get("tid")] = DOCUMENT_DATE
    return renamed


def _text_and_spans(root: _Element, stamp: _Element | None) -> tuple[str, _Spans]:
    tags = [tag for tag in root.iter(*_INLINE) if tag is not stamp and tag.text]
    body = root.find(".//TEXT")
    if body is None or not set(tags) <= set(body.iter(*_INLINE)):
        body = root
    parts: list[str] = []
    spans: _Spans = {}
    length = 0

    def add(text: str | None) -> None:
        nonlocal length
        parts.append(text or "")
        length += len(text or "")

    def walk(element: _Element) -> None:
        start = length
        if isinstance(element.tag, str):
            add(element.text)
        for child in element:
            walk(child)
            is_layout = child.tag in ("MAKEINSTANCE", *_LINKS) and not (child.tail or "").strip()
            add(None if is_layout else child.tail)
        if element.tag in _INLINE:
            spans[element] = (start, length)

    walk(body)
    return "".join(parts), spans


def _build(kind: type[Any], tag: _Element, fields: dict[str, Any]) -> Any:
    try:
        return msgspec.convert({k: v for k, v in fields.items() if v is not None}, kind)
    except msgspec.ValidationError as error:
        raise InputError(f"line {tag.sourceline}: bad <{tag.tag}>: {error}") from error


def _events(
    root: _Element, places: dict[_Element, dict[str, Any]], warnings: list[str]
) -> Iterator[Event]:
    instances: dict[str | None, list[_Element]] = {}
    for instance in root.iter("MAKEINSTANCE"):
        instances.setdefault(instance.get("eventID"), []).append(instance)
    for tag, place in places.items():
        if tag.tag != "EVENT":
            continue
        for instance in instances.get(tag.get("eid"), [tag]):
            tense, aspect = instance.get("tense", "NONE").upper(), instance.get("aspect", "NONE")
            if tense not in get_args(Tense):
                tense, compound = _PORTUGUESE_TENSES.get(tense.split("+")[0], (tense, "NONE"))
                aspect = compound if aspect == "NONE" else aspect
            pos = instance.get("pos", "OTHER").upper()
            fields = {
                "id": instance.get("eiid", tag.get("eid")),
                "tag_id": tag.get("eid"),
                "lemma": tag.get("stem", ""),
                "class": tag.get("class", "OCCURRENCE").upper(),
                "pos": next((name for name in get_args(PartOfSpeech) if name[:3] == pos[:3]), None),
                "tense": tense,
                "aspect": aspect.upper(),
                "polarity": instance.get("polarity", "POS").upper(),
                "modality": _stated(instance.get("modality")),
                "cardinality": _stated(instance.get("cardinality")),
            }
            for name, allowed in _EVENT_VALUES.items():
                if fields[name] not in get_args(allowed):
                    warnings.append(f"line {instance.sourceline}: ignored {name}={fields[name]!r}")
                    fields[name] = "OCCURRENCE" if name == "class" else None
            yield _build(Event, instance, place | fields)


def _stated(value: str | None) -> str | None:
    return None if not value or value.strip().lower() in ("", "none") else value.strip()


def _time(tag: _Element, place: dict[str, Any], renamed: dict[str | None, str]) -> Time:
    references = {
        "id": "tid", "begin_point": "beginPoint", "end_point": "endPoint", "anchor": "anchorTimeID",
    }  # fmt: skip
    fields = {name: tag.get(name) for name in ("type", "value", "mod", "quant", "freq")}
    for name, attribute in references.items():
        fields[name] = renamed.get(tag.get(attribute), tag.get(attribute))
    time: Time = _build(Time, tag, place | fields)
    return time


def _add_links(document: Document, root: _Element, renamed: dict[str | None, str]) -> None:
    ids = Counter([item.id for item in document.events] + [item.id for item in document.times])
    if repeated := [name for name, count in ids.items() if count > 1]:
        raise InputError(f"the id {repeated[0]} is used twice; give each tag its own")
    known = {*ids, *renamed.values()}
    signals = {signal.id for signal in document.signals}
    skipped: Counter[str] = Counter()
    for tag in root.iter(*_LINKS):
        source, target = (
            next((renamed.get(v, v) for name in names if (v := tag.get(name))), None)
            for names in (_SOURCES, _TARGETS)
        )
        relation = tag.get("relType", "CAUSES").upper()
        if source not in known or target not in known:
            skipped["that point at no event or time"] += 1
        elif relation not in _RELATIONS[tag.tag].split():
            skipped[f"of type {relation}, which names no one relation"] += 1
        else:
            fields = {
                "kind": tag.tag,
                "source": source,
                "target": target,
                "relation": relation,
                "origin": tag.get("origin", "timeml"),
                "signal": tag.get("signalID") if tag.get("signalID") in signals else None,
            }
            document.links.append(_build(Link, tag, fields))
    document.warnings += [f"left out {count} link(s) {why}" for why, count in skipped.items()]
