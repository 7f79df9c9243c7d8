"""The corpora that label pairs of events and times, as (id, id, label) for each document."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache

from tempgraph.document import DOCUMENT_DATE, Document
from tempgraph.formats.timeml_in import parse_xml
from tempgraph.reason.relations import INVERSES, SYNONYMS
from training.corpora import corpora_folder, rows

Pair = tuple[str, str, str]

_DENSE_LABELS = {
    "b": "BEFORE", "a": "AFTER", "i": "INCLUDES", "ii": "IS_INCLUDED", "s": "SIMULTANEOUS",
    "v": "VAGUE",
}  # fmt: skip


_OPPOSITES = INVERSES | {
    "BEFORE-OR-OVERLAP": "OVERLAP-OR-AFTER",
    "OVERLAP-OR-AFTER": "BEFORE-OR-OVERLAP",
}


def turned(label: str) -> str:
    """The label for the same pair the other way round."""
    return _OPPOSITES.get(label, label)


@cache
def _by_document(*files: str) -> dict[str, list[list[str]]]:
    grouped = defaultdict(list)
    for file in files:
        for name, *fields in rows(file):
            grouped[name].append(fields)
    return dict(grouped)


def matres_pairs(document: Document) -> list[Pair]:
    """The order of two events' start points."""
    files = (f"en/matres/{part}.txt" for part in ("timebank", "aquaint", "platinum"))
    return [
        (f"ei{first}", f"ei{second}", label)
        for _, _, first, second, label in _by_document(*files).get(document.id, [])
    ]


def dense_pairs(document: Document) -> list[Pair]:
    """TimeBank-Dense: every pair within two sentences, the document date included."""
    instances = {event.tag_id: event.id for event in reversed(document.events)}
    labelled = _by_document("en/timebank-dense/TimebankDense.T3.txt").get(document.id, [])
    return [
        (instances.get(first, first), instances.get(second, second), _DENSE_LABELS[label])
        for first, second, label in labelled
    ]


def timeml_pairs(document: Document, *, raw: bool = False) -> list[Pair]:
    """The TLINKs. Unless `raw`, with one name for each relation."""
    return [
        (
            link.source,
            link.target,
            link.relation if raw else SYNONYMS.get(link.relation, link.relation),
        )
        for link in document.links
        if link.kind == "TLINK"
    ]


def tempeval_pairs(document: Document, tasks: str = "ABC") -> list[Pair]:
    """TimeBankPT's six coarse relations, for some of its three tasks."""
    (path,) = (corpora_folder() / "pt/timebankpt").glob(f"*/{document.id}.tml")
    times = {time.id for time in document.times}
    pairs = []
    for link in parse_xml(path.read_bytes()).iter("TLINK"):
        time = link.get("relatedToTime")
        target = link.get("relatedToEvent") or (time if time in times else DOCUMENT_DATE)
        if link.get("task", "") in tasks:
            pairs.append((link.get("eventID", ""), target, link.get("relType", "")))
    return pairs


READERS: dict[str, Callable[[Document], list[Pair]]] = {
    "start": matres_pairs, "dense": dense_pairs, "timeml": timeml_pairs, "tempeval": tempeval_pairs,
}  # fmt: skip
