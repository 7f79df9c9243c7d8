"""The corpora that label pairs of events and times, as (id, id, label) for each document."""

from collections import defaultdict
from functools import cache

from tempgraph.document import DOCUMENT_DATE, Document
from tempgraph.formats.timeml_in import parse_xml
from training.corpora import corpora_folder, rows

Pair = tuple[str, str, str]

_DENSE_LABELS = {
    "b": "BEFORE", "a": "AFTER", "i": "INCLUDES", "ii": "IS_INCLUDED", "s": "SIMULTANEOUS",
    "v": "VAGUE",
}  # fmt: skip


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


def tempeval_pairs(document: Document) -> list[Pair]:
    """TimeBankPT's six coarse relations."""
    (path,) = (corpora_folder() / "pt/timebankpt").glob(f"*/{document.id}.tml")
    times = {time.id for time in document.times}
    pairs = []
    for link in parse_xml(path.read_bytes()).iter("TLINK"):
        time = link.get("relatedToTime")
        target = link.get("relatedToEvent") or (time if time in times else DOCUMENT_DATE)
        pairs.append((link.get("eventID", ""), target, link.get("relType", "")))
    return pairs
