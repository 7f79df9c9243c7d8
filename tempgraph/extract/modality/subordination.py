"""SLINKs and ALINKs, from the lexicon over the tree together with the learned head."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from tempgraph.document import Event, Link, LinkKind
from tempgraph.extract.modality.factuality import Stances
from tempgraph.extract.modality.predicate_table import Effect
from tempgraph.extract.reading import Reading
from tempgraph.tree import Word

_SLINKS: dict[Effect, str] = {
    "report": "EVIDENTIAL", "perceive": "EVIDENTIAL", "deny": "NEG_EVIDENTIAL", "believe": "MODAL",
    "doubt": "MODAL", "schedule": "MODAL", "intend": "MODAL", "resolve": "MODAL",
    "factive": "FACTIVE", "unaware": "FACTIVE", "achieve": "FACTIVE", "fail": "COUNTER_FACTIVE",
    "prevent": "COUNTER_FACTIVE", "permit": "MODAL",
}  # fmt: skip
SLINK_EFFECTS: dict[str, Effect] = {
    "EVIDENTIAL": "report", "NEG_EVIDENTIAL": "deny", "MODAL": "intend", "CONDITIONAL": "intend",
    "COUNTER_FACTIVE": "prevent", "NEGATIVE": "prevent",
}  # fmt: skip
# A pair is linked when the head's probability for a type, with the rules' vote, reaches this.
_THRESHOLD = 0.5
# Two words that the tree does not join need more.
_DISTANT_THRESHOLD = 0.9
# The rules' vote. A listed predicate always links its clause, and for the rare types it settles the
# type too. TimeBank links purposes and event nouns only now and then, so for them the head must see
# something.
_FIRM_VOTE = 1.0
_CLAUSE_VOTE = 0.52
_WEAK_VOTE = 0.45
_COMMON = ("MODAL", "EVIDENTIAL")
_CLAUSES = ("ccomp", "xcomp", "csubj", "advcl", "acl")
# Subordination does not skip more events than this.
_REACH = 8

_Pair = tuple[Word, Word]


def subordination_links(
    events: Mapping[Word, Event], reading: Reading, stances: Stances
) -> list[Link]:
    votes = {pair: (relation, weight) for pair, relation, weight in _votes(events, stances)}
    pairs = list(dict.fromkeys([*_neighbours(events, reading), *votes]))
    rows = {pair: row for row, pair in enumerate(pairs)}
    links = []
    kinds: dict[LinkKind, str] = {"SLINK": "slink", "ALINK": "alink"}
    tables = reading.pair_chances("subordination", list(kinds.values()), pairs)
    for (kind, task), chances in zip(kinds.items(), tables, strict=True):
        labels = reading.model.labels[task]
        for pair, (relation, weight) in votes.items():
            if relation in labels:
                chances[rows[pair], labels.index(relation)] += weight
        scores, best = chances[:, 1:].max(axis=1), chances[:, 1:].argmax(axis=1) + 1
        found = {pairs[row]: row for row in (scores >= _THRESHOLD).nonzero()[0].tolist()}
        joined = {pair for pair in found if pair in votes or _are_joined(*pair)}
        governed = {target for _, target in joined}
        for pair, row in found.items():
            score, relation = float(scores[row]), labels[best[row]]
            if pair in joined or (score >= _DISTANT_THRESHOLD and pair[1] not in governed):
                is_ruled = pair in votes and votes[pair][0] == relation
                links.append(
                    Link(
                        kind=kind,
                        source=events[pair[0]].id,
                        target=events[pair[1]].id,
                        relation=relation,
                        confidence=round(score / (1 + votes[pair][1] if is_ruled else 1), 3),
                        origin="lexicon" if is_ruled else "model",
                    )
                )
    return links


def _are_joined(source: Word, target: Word) -> bool:
    head = _first_conjunct(target).head
    if head and target.label == "acl" and head.relation == "obj":
        # "Saw a man running."
        return source in (head, head.head)
    return source in (head, target.head) or source.head is target


def _first_conjunct(word: Word) -> Word:
    return word.head if word.relation == "conj" and word.head else word


def _neighbours(events: Mapping[Word, Event], reading: Reading) -> Iterator[_Pair]:
    for _, group in groupby(events, key=lambda word: reading.sentence_of[word.index]):
        words = list(group)
        for position, source in enumerate(words):
            near = words[max(0, position - _REACH) : position + _REACH + 1]
            yield from ((source, target) for target in near if target is not source)


def _votes(events: Mapping[Word, Event], stances: Stances) -> Iterator[tuple[_Pair, str, float]]:
    """The links that the rules see, each with the weight of its vote."""
    for word in events:
        first = _first_conjunct(word)
        head = first.head
        if head is None or head not in events:
            continue
        if effect := stances.lexicon.effect(first, stances.grammar):
            relation = effect if effect.isupper() else _SLINKS.get(effect)
            weight = _CLAUSE_VOTE if word.relation in _CLAUSES else _WEAK_VOTE
            if relation:
                is_firm = first is word and relation not in _COMMON
                yield (head, word), relation, _FIRM_VOTE if is_firm else weight
        elif stances.voices.is_attribution(word):
            is_said = stances.lexicon.attributes(word) == "report"
            yield (word, head), "EVIDENTIAL" if is_said else "MODAL", _FIRM_VOTE
        elif stances.clauses.condition(word):
            yield (word, head), "CONDITIONAL", _FIRM_VOTE
        elif word.relation == "advcl" and stances.adjuncts.is_purpose(word):
            yield (head, word), "MODAL", _WEAK_VOTE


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
