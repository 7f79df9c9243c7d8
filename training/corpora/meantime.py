"""MEANTIME's events with their participants. It is scored on and never trained on."""

from pathlib import Path
from typing import NamedTuple

from lxml import etree

from tempgraph.formats.timeml_in import parse_xml
from training.corpora import Split, corpora_folder
from training.corpora.coreference import token_text

# The corpus has no split of its own. Errors are read on the Airbus half alone.
_TOPICS = {"dev": "corpus_airbus", "test": "corpus_*"}
_ROLES = {"Arg0": "agent", "Arg1": "patient"}

Span = tuple[int, int]


class Mention(NamedTuple):
    role: str
    heads: frozenset[Span]


class Article(NamedTuple):
    """`events` maps the span of each event's tokens to the event's agents and patients."""

    name: str
    text: str
    events: dict[tuple[Span, ...], list[Mention]]
    entity_heads: frozenset[Span]


def meantime_articles(split: Split) -> list[Article]:
    folder = corpora_folder() / "en/meantime"
    return [_article(path) for path in sorted(folder.glob(f"{_TOPICS[split]}/*.xml"))]


def _article(path: Path) -> Article:
    root = parse_xml(path.read_bytes())
    text, spans = token_text(root)
    tags = {tag.get("m_id"): tag for tag in root.iter("EVENT_MENTION", "ENTITY_MENTION")}
    extents = {
        name: tuple(spans[anchor.get("t_id")] for anchor in tag.iter("token_anchor"))
        for name, tag in tags.items()
    }
    events: dict[tuple[Span, ...], list[Mention]] = {
        extents[name]: [] for name, tag in tags.items() if tag.tag == "EVENT_MENTION"
    }
    entities = {name for name, tag in tags.items() if tag.tag == "ENTITY_MENTION"}

    def heads(name: str | None) -> set[Span]:
        named = tags[name].get("head", "").lower().split()
        return {s for s in extents[name] if text[slice(*s)].lower() in named} or set(extents[name])

    chains = [_ends(link, "source") for link in root.iter("REFERS_TO")]
    for link in root.iter("HAS_PARTICIPANT"):
        role = _ROLES.get(link.get("sem_role", ""))
        for source, target in zip(_ends(link, "source"), _ends(link, "target"), strict=False):
            if role and target in tags and extents.get(source) in events:
                accepted = heads(target)
                # The corpus marks a relative pronoun where we give the noun that it stands for.
                if [text[slice(*span)] for span in accepted] in (["who"], ["which"], ["that"]):
                    same = (name for chain in chains if target in chain for name in chain)
                    accepted = accepted.union(*(heads(name) for name in same if name in entities))
                events[extents[source]].append(Mention(role, frozenset(accepted)))
    return Article(path.stem, text, events, frozenset().union(*map(heads, entities)))


def _ends(link: etree._Element, side: str) -> list[str | None]:
    return [end.get("m_id") for end in link.iter(side)]
