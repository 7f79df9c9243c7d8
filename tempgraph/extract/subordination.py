"""SLINKs and ALINKs, from the lexicon over the tree and from the learned head."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from tempgraph.document import Event, Link
from tempgraph.extract.complements import Effect, Lexicon
from tempgraph.extract.grammar import Grammar
from tempgraph.extract.reading import Reading
from tempgraph.tree import Word

_SLINKS: dict[Effect, str] = {
    "report": "EVIDENTIAL", "perceive": "EVIDENTIAL", "deny": "NEG_EVIDENTIAL", "believe": "MODAL",
    "doubt": "MODAL", "schedule": "MODAL", "intend": "MODAL", "factive": "FACTIVE",
    "achieve": "FACTIVE", "fail": "COUNTER_FACTIVE", "prevent": "COUNTER_FACTIVE",
}  # fmt: skip
SLINK_EFFECTS: dict[str, Effect] = {
    "EVIDENTIAL": "report", "NEG_EVIDENTIAL": "deny", "MODAL": "intend", "CONDITIONAL": "intend",
    "COUNTER_FACTIVE": "prevent", "NEGATIVE": "prevent",
}  # fmt: skip
_LEXICON_CONFIDENCE = 0.9
_LEAST_PROBABILITY = 0.6
# Subordination does not skip more events than this.
_REACH = 8


def subordination_links(
    events: Mapping[Word, Event], reading: Reading, grammar: Grammar, lexicon: Lexicon
) -> list[Link]:
    """The lexicon decides the pairs that it knows, and the learned head the others."""
    links = {(link.source, link.target): link for link in _learned(events, reading)}
    for word, event in events.items():
        first = word.head if word.relation == "conj" and word.head else word
        if first.head and first.head in events and (effect := lexicon.effect(first, grammar)):
            relation = effect if effect.isupper() else _SLINKS.get(effect)
            source = events[first.head].id
            if relation and (first is word or (source, event.id) in links):
                links[source, event.id] = Link(
                    kind="ALINK" if effect.isupper() else "SLINK",
                    source=source,
                    target=event.id,
                    relation=relation,
                    confidence=_LEXICON_CONFIDENCE,
                    origin="lexicon",
                )
    return list(links.values())


def _learned(events: Mapping[Word, Event], reading: Reading) -> Iterator[Link]:
    sentences = groupby(events, key=lambda word: reading.sentence_of[word.index])
    pairs = [
        (source, target)
        for words in (list(group) for _, group in sentences)
        for position, source in enumerate(words)
        for target in words[max(0, position - _REACH) : position + _REACH + 1]
        if target is not source
    ]
    scored = reading.label_pairs("subordination", ["slink", "alink"], pairs)
    for (source, target), choices in zip(pairs, scored, strict=True):
        for kind, (relation, chance) in zip(("SLINK", "ALINK"), choices, strict=True):
            if relation != "O" and chance >= _LEAST_PROBABILITY:
                yield Link(
                    kind="SLINK" if kind == "SLINK" else "ALINK",
                    source=events[source].id,
                    target=events[target].id,
                    relation=relation,
                    confidence=round(chance, 3),
                    origin="model",
                )


def linked_effects(links: list[Link], words: Mapping[str, Word]) -> dict[Word, Effect]:
    """The effects that SLINKs have on the direct complements of their sources."""
    return {
        words[link.target]: SLINK_EFFECTS[link.relation]
        for link in links
        if link.kind == "SLINK"
        and link.relation in SLINK_EFFECTS
        and link.target in words
        and words[link.target].head is words.get(link.source)
        and words[link.target].relation in ("ccomp", "xcomp", "obj", "acl", "obl", "nmod")
    }
