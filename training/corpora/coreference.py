"""Coreference chains in the CAT format: MEANTIME's entities and ECB+'s events. Scored on only."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from tempgraph.formats.timeml_in import parse_xml
from training.corpora import Split, corpora_folder

Span = tuple[int, int]
_FIRST_TEST_TOPIC = 36


class Chained(NamedTuple):
    """A text, and the chain of each annotated mention in it."""

    name: str
    text: str
    chains: dict[Span, str]


def token_text(root: etree._Element) -> tuple[str, dict[str | None, Span]]:
    """The tokens joined as prose, a sentence to a paragraph, and the span of each token id."""
    text, sentence = "", "0"
    spans: dict[str | None, Span] = {}
    for token in root.iter("token"):
        form = token.text or ""
        if token.get("sentence") != sentence:
            text, sentence = text + "\n\n", token.get("sentence", "")
        elif text and not re.fullmatch(r"[.,;:!?%)]|n't|'(s|re|ve|ll|d|m)", form):
            text += " "
        spans[token.get("t_id")] = len(text), len(text) + len(form)
        text += form
    return text, spans


def meantime_entities(split: Split) -> list[Chained]:
    folder = corpora_folder() / "en/meantime" / f"corpus_{'apple' if split == 'test' else 'airbus'}"
    return [_chained(path, ("ENTITY_MENTION",)) for path in sorted(folder.glob("*.xml"))]


def ecbplus_events(split: Split) -> list[Chained]:
    """The event mentions in the sentences that the corpus's makers checked."""
    folder = corpora_folder() / "en/ecbplus"
    checked: dict[Path, set[str]] = {}
    with (folder / "ECBplus_coreference_sentences.csv").open(encoding="utf-8") as table:
        for topic, name, sentence in list(csv.reader(table))[1:]:
            if (int(topic) >= _FIRST_TEST_TOPIC) == (split == "test"):
                path = folder / "ECB+" / topic / f"{topic}_{name}.xml"
                checked.setdefault(path, set()).add(sentence)
    return [_chained(path, ("ACTION", "NEG_ACTION"), kept) for path, kept in checked.items()]


def _chained(path: Path, kinds: tuple[str, ...], sentences: set[str] | None = None) -> Chained:
    root = parse_xml(path.read_bytes())
    text, spans = token_text(root)
    kept = {
        token.get("t_id")
        for token in root.iter("token")
        if sentences is None or token.get("sentence") in sentences
    }
    chain_of = {
        source.get("m_id"): link.get("note") or f"{path.stem} link {link.get('r_id')}"
        for link in root.iter("REFERS_TO", "CROSS_DOC_COREF", "INTRA_DOC_COREF")
        for source in link.iter("source")
    }
    chains = {}
    for tag in root.iterfind("Markables/*"):
        tokens = [anchor.get("t_id") for anchor in tag.iter("token_anchor")]
        if tag.tag.startswith(kinds) and tokens and tokens[0] in kept:
            chain = chain_of.get(tag.get("m_id"), f"{path.stem} {tag.get('m_id')}")
            chains[spans[tokens[0]][0], spans[tokens[-1]][1]] = chain
    return Chained(path.stem, text, chains)
