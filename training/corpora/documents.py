"""The corpora of whole annotated documents."""

import re
from functools import cache
from pathlib import Path

from tempgraph.document import Document, Time, TimeType
from tempgraph.formats.timeml_in import parse_xml, read_timeml
from training.corpora import Split, corpora_folder, document_splits

FOLDERS = {
    "timebank": "en/tbaq/TimeBank",
    "aquaint": "en/tbaq/AQUAINT",
    "timebank-1.2": "en/timebank-1.2",
    "causal-timebank": "en/causal-timebank/TimeML",
    "timebankpt": "pt/timebankpt",
    "platinum": "en/platinum",
    "silver": "en/silver",
    "tweets": "en/tweets",
}
_ONE_SPLIT = {"platinum": "test", "silver": "train", "tweets": "dev"}
# Articles by number. Every fourth was set aside for test before any work began.
_WIKIWARS_SPLITS = {4: "test", 8: "test", 12: "test", 16: "test", 2: "dev", 10: "dev"}


def paths(corpus: str, split: Split) -> list[Path]:
    return [
        path
        for path in sorted((corpora_folder() / FOLDERS[corpus]).rglob("*.tml"))
        if (_ONE_SPLIT.get(corpus) or document_splits()[path.stem]) == split
        # Portuguese is scored on its makers' test documents alone, as other systems are.
        and not (corpus == "timebankpt" and split == "test" and path.parent.name != "test")
    ]


@cache
def timeml_documents(corpus: str, split: Split) -> list[Document]:
    documents = []
    for path in paths(corpus, split):
        data = path.read_bytes()
        if corpus == "timebankpt":
            # Only the sentences are annotated, not the wire header above them.
            data = re.sub(rb"</?TEXT>", b"", data)
            data = re.sub(rb"(?s)<s>.*</s>", rb"<TEXT>\g<0></TEXT>", data)
        document = read_timeml(data, path.stem)
        document.language = "pt" if corpus == "timebankpt" else "en"
        documents.append(document)
    return documents


def wikiwars_documents(split: Split) -> list[Document]:
    """History articles with TIMEX2 spans and values."""
    return [
        _wikiwars_document(path)
        for path in sorted((corpora_folder() / "en/wikiwars").glob("*.key.xml"))
        if _WIKIWARS_SPLITS.get(int(path.name[:2]), "train") == split
    ]


def _wikiwars_document(path: Path) -> Document:
    root = parse_xml(path.read_bytes())
    (stamp,), (body,) = root.findall("DATETIME/TIMEX2"), root.findall("TEXT")
    text, times = body.text or "", []
    for tag in body:
        words, value = "".join(map(str, tag.itertext())), tag.get("val", "")
        kind: TimeType = "TIME" if re.search(r"[\dX]T", value) else "DATE"
        kind = "SET" if tag.get("set") else "DURATION" if re.match(r"P[\dXT.]", value) else kind
        start, end = len(text), len(text) + len(words)
        times.append(Time(id=f"t{start}", start=start, end=end, text=words, type=kind, value=value))
        text += words + (tag.tail or "")
    date = stamp.get("val", "")[:10]
    return Document(id=path.name.split(".")[0], language="en", date=date, text=text, times=times)
