"""The TimeDecorator: temporal indices pass down the tree, and local rules relate them.

After Costa and Branco. Each event and time has an index of its own, named by its id; any other
word takes its head's. The rules are in `languages/decorator.toml`.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from tempgraph.document import DOCUMENT_DATE, Link, LinkKind, Time
from tempgraph.languages import Table, Words, load
from tempgraph.reason.representation import Representation, role
from tempgraph.tree import Word


class Rule(Table):
    name: str
    word: Words
    relation: str
    confidence: float
    head: Words = Words()
    to: Literal["head", "subject"] = "head"


class Rules(Table):
    """The schema of `decorator.toml`."""

    pairs: list[Rule]
    dates: list[Rule]
    causes: list[Rule]


class Finding(NamedTuple):
    """A rule's link, and the words that signal it."""

    link: Link
    signal: list[Word]


class _Pattern(NamedTuple):
    word: frozenset[str]
    not_word: frozenset[str]
    head: frozenset[str]
    not_head: frozenset[str]
    rule: Rule


def load_rules() -> Rules:
    return load("", "decorator", Rules)


@cache
def _patterns(table: str) -> list[_Pattern]:
    def split(traits: Words) -> tuple[frozenset[str], frozenset[str]]:
        wanted = frozenset(trait for trait in traits if trait[0] != "!")
        return wanted, frozenset(trait[1:] for trait in traits - wanted)

    return [_Pattern(*split(r.word), *split(r.head), r) for r in getattr(load_rules(), table)]


@lru_cache(maxsize=20_000)
def _fitting(table: str, traits: frozenset[str]) -> list[_Pattern]:
    return [p for p in _patterns(table) if p.word <= traits and p.not_word.isdisjoint(traits)]


def decorate(tree: Representation) -> Iterator[Finding]:
    """The links that the rules find, in the order of the text."""
    for word, event in tree.events.items():
        for *_, rule in _fitting("dates", tree.traits(word))[:1]:
            yield Finding(_link("TLINK", event.id, rule.relation, DOCUMENT_DATE, rule), [])
        head, passed = tree.governor(word)
        places = [(head, tree.attachment(word, head, passed)), *tree.subordinators(word)]
        for head, place in places:
            for rule, other, signal in _apply("pairs", tree, word, head, place):
                yield Finding(_link("TLINK", event.id, rule.relation, other, rule), signal)
            for rule, other, _ in _apply("causes", tree, word, head, place):
                cause, effect = (
                    (event.id, other) if rule.relation == "CAUSES" else (other, event.id)
                )
                yield Finding(_link("CLINK", cause, "CAUSES", effect, rule), [])


def _apply(
    table: str, tree: Representation, word: Word, head: Word | None, place: dict[str, list[Word]]
) -> Iterator[tuple[Rule, str, list[Word]]]:
    """The first rule that fits, if any, with the other event's id and the signal."""
    traits = tree.traits(word).union(place, ["direct"] if word.head else [])
    for wanted, _, head_wanted, head_forbidden, rule in _fitting(table, traits):
        if rule.to == "subject":
            # The verb between the two need not be an event itself.
            above, other = word.head, word.head and tree.subject(word.head)
        else:
            above = other = head if "direct" in place or "direct" not in wanted else None
        if above is None or other is None or other is word or other not in tree.events:
            continue
        if head_wanted <= tree.traits(above) and head_forbidden.isdisjoint(tree.traits(above)):
            signals = (place[trait] for trait in wanted if trait[0] == "<" and rule.to == "head")
            yield rule, tree.events[other].id, next(signals, [])
            return


def _link(kind: LinkKind, source: str, relation: str, target: str, rule: Rule) -> Link:
    return Link(
        kind=kind,
        source=source,
        target=target,
        relation=relation,
        confidence=rule.confidence,
        origin=f"rule:{rule.name}",
    )


def draw(tree: Representation, times: Mapping[Word, Time], links: Sequence[Link]) -> str:
    """Each word on a line under its head, with its role and index; then the links."""
    lines = []
    waiting = [(root, 0, DOCUMENT_DATE) for root in reversed(tree.roots)]
    while waiting:
        word, depth, index = waiting.pop()
        own = tree.events.get(word) or times.get(word)
        index = own.id if own else index
        name = "COMP/MOD" if role(word) == "MOD" else role(word)
        lines.append(f'{"  " * depth}{name} "{word.form}" [{index}]')
        waiting += [(c, depth + 1, index) for c in reversed(word.children) if c.tag != "PUNCT"]
    lines += [f"{k.source} {k.relation} {k.target}  ({k.origin}, {k.confidence})" for k in links]
    return "\n".join(lines)
