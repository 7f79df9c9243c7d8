"""Predicates that the encoder, trained on news, passes over, but that a reader asks about."""

from collections.abc import Container, Iterator

from tempgraph.extract.grammar import Grammar, verb_group
from tempgraph.extract.modality.complements import Lexicon
from tempgraph.tree import Sentence, Word

_CLAUSES = ("root", "conj", "parataxis", "ccomp", "xcomp", "advcl")
_OF_EVENTS = ("prevent", "fail", "INITIATES", "TERMINATES", "CULMINATES", "CONTINUES")
# A noun that is prevented, begun, negated or follows "during" may still be a thing, so the encoder
# must see something in it.
_NOUN_FLOOR = 0.03


def plain_predicates(
    sentence: Sentence,
    events: Container[Word],
    chances: list[float],
    grammar: Grammar,
    lexicon: Lexicon,
) -> Iterator[Word]:
    """Past, negated and governed verbs, a lone main verb, and nouns that are placed in time."""
    is_empty = not any(word in events for word in sentence)
    for word in sentence:
        if word.tag == "VERB" and (word.relation in _CLAUSES or lexicon.effect(word, grammar)):
            if word in events or word.lemma in grammar.light_verbs:
                continue
            group = verb_group(word, grammar)
            is_main = is_empty or (word.relation == "root" and word.dependent("advcl") in events)
            is_denied = group.negator or lexicon.table.excluding_markers.intersection(
                word.markers()
            )
            if is_main or group.tense == "PAST" or is_denied or lexicon.effect(word, grammar):
                yield word
        elif word in events:
            continue
        elif word.relation in ("amod", "compound"):
            if lexicon.is_hidden_gerund(word, grammar):
                yield word
        elif word.tag == "NOUN" and _is_listed_event(word, grammar):
            yield word
        elif word.tag == "NOUN":
            effect = lexicon.effect(word, grammar)
            if effect == "deny" or (
                chances[word.index] >= _NOUN_FLOOR
                and word.dependent("cop") is None
                and (
                    effect in _OF_EVENTS
                    or verb_group(word, grammar).negator
                    or not grammar.connectives.isdisjoint(word.markers())
                )
            ):
                yield word


def _is_listed_event(noun: Word, grammar: Grammar) -> bool:
    """ "The flood" is one, and "a flood of letters" or "flood damage" is not."""
    is_figure = any(part.features.get("Number") == "Plur" for part in noun.dependents("nmod"))
    return noun.lemma in grammar.event_nouns and bool(noun.dependent("det")) and not is_figure
