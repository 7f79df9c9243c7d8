"""SLINKs and ALINKs, from the lexicon over the tree together with the learned head."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from tempgraph.document import Event, Link, LinkKind
from tempgraph.extract.modality.complements import Effect
from tempgraph.extract.modality.factuality import Stances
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
_THRESHOLD = 0.7
# The rules' vote. The listed predicates settle a clause's type; TimeBank links purposes and event
# nouns only now and then, so for them the head must see something too.
_FIRM_VOTE = 1.0
_WEAK_VOTE = 0.65
# Subordination does not skip more events than this.
_REACH = 8

_Pair = tuple[Word, Word]


def subordination_links(
    events: Mapping[Word, Event], reading: Reading, stances: Stances
) -> list[Link]:
    votes = {pair: (relation, weight) for pair, relation, weight in _votes(events, stances)}
    pairs = list(dict.fromkeys([*_neighbours(events, reading), *votes]))
    links = []
    kinds: dict[LinkKind, str] = {"SLINK": "slink", "ALINK": "alink"}
    tables = reading.pair_chances("subordination", list(kinds.values()), pairs)
    for (kind, task), chances in zip(kinds.items(), tables, strict=True):
        labels = reading.model.labels[task]
        for row, pair in enumerate(pairs):
            if pair in votes and votes[pair][0] in labels:
                chances[row, labels.index(votes[pair][0])] += votes[pair][1]
        scores, best = (
            chances[:, 1:].max(axis=1).tolist(),
            (chances[:, 1:].argmax(axis=1) + 1).tolist(),
        )
        for pair, score, label in zip(pairs, scores, best, strict=True):
            if score >= _THRESHOLD:
                is_ruled = pair in votes and votes[pair][0] == labels[label]
                links.append(
                    Link(
                        kind=kind,
                        source=events[pair[0]].id,
                        target=events[pair[1]].id,
                        relation=labels[label],
                        confidence=round(score / (1 + _FIRM_VOTE) ** is_ruled, 3),
                        origin="lexicon" if is_ruled else "model",
                    )
                )
    return links


def _neighbours(events: Mapping[Word, Event], reading: Reading) -> Iterator[_Pair]:
    for _, group in groupby(events, key=lambda word: reading.sentence_of[word.index]):
        words = list(group)
        for position, source in enumerate(words):
            near = words[max(0, position - _REACH) : position + _REACH + 1]
            yield from ((source, target) for target in near if target is not source)


def _votes(events: Mapping[Word, Event], stances: Stances) -> Iterator[tuple[_Pair, str, float]]:
    """The links that the rules see, each with the weight of its vote."""
    for word in events:
        first = word.head if word.relation == "conj" and word.head else word
        head = first.head
        if head is None or head not in events:
            continue
        if effect := stances.lexicon.effect(first, stances.grammar):
            relation = effect if effect.isupper() else _SLINKS.get(effect)
            is_clause = first is word and word.relation in (
                "ccomp",
                "xcomp",
                "csubj",
                "advcl",
                "acl",
            )
            is_firm = is_clause or (first is word and relation not in ("MODAL", "EVIDENTIAL"))
            if relation:
                yield (head, word), relation, _FIRM_VOTE if is_firm else _WEAK_VOTE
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
