"""Each event's status: the rules' stance, held back where the learned scores doubt a fact."""

from collections.abc import Sequence
from typing import NamedTuple

from tempgraph.document import REAL, Document, Event, Link
from tempgraph.extract.grammar import Grammar
from tempgraph.extract.modality.factuality import Stances
from tempgraph.extract.modality.stance import Stance
from tempgraph.extract.modality.subordination import SLINK_EFFECTS, linked_effects
from tempgraph.extract.reading import Reading
from tempgraph.tree import Word

# On a scale from -3 to 3. UW scores plans high and UDS-IH2 does not, so a fact needs both.
_LEAST = (0.5, -0.75)
_SURE = (2.2, 1.0)
# A noun has no verb group to go by, so it needs more support. Habits score low.
_LEAST_FOR_NOUN = 1.5
_LEAST_FOR_HABIT = -1.5
_LEAST_COMMITMENT = 0.0
_AHEAD_PROBABILITY = 0.8
_PRESUPPOSING = ("factive", "TERMINATES", "CONTINUES", "REINITIATES")


class _Scores(NamedTuple):
    uw: float
    uds_ih2: float


def settle_statuses(
    events: Sequence[tuple[Word, Event]], links: list[Link], reading: Reading, stances: Stances
) -> None:
    """Set each event's status, factuality, sources and cues."""
    if not events:
        return
    stances.learned = linked_effects(links, {event.id: word for word, event in events})
    words = [word for word, _ in events]
    outputs = reading.score_words("modality", _Scores._fields, words)
    scores = dict(zip(words, map(_Scores, *(o[:, 0].tolist() for o in outputs)), strict=True))
    stances.attested = {
        word for word, own in scores.items() if own.uw >= _SURE[0] and own.uds_ih2 >= _SURE[1]
    }
    nouns = [word for word, event in events if event.tense == "NONE" and event.pos == "NOUN"]
    orders = reading.label_pairs("order", "timeml", [(word, word) for word in nouns])
    ahead = {
        word
        for word, (label, chance) in zip(nouns, orders, strict=True)
        if label == "AFTER" and chance >= _AHEAD_PROBABILITY
    }
    for word, event in events:
        stance = stances.of(word)
        is_ahead = word in ahead and not stance.generic
        if stance.holds and (is_ahead or _is_doubted(word, event, scores[word], stances, reading)):
            stance = stance.left_open()
        stance.record(event)


def _is_doubted(
    word: Word, event: Event, scores: _Scores, stances: Stances, reading: Reading
) -> bool:
    stance = stances.of(word)
    if stance.generic:
        return scores.uds_ih2 < _LEAST_FOR_HABIT
    if word.relation == "ccomp" and word.head and not stances.of(word.head).holds:
        # "I don't know that it sank" takes nothing for granted, and "she didn't know" does.
        return reading.commitment("commitmentbank", [word])[0] < _LEAST_COMMITMENT
    least = _LEAST_FOR_NOUN if event.pos == "NOUN" else _LEAST[0]
    if scores.uw >= least and scores.uds_ih2 >= _LEAST[1]:
        return False
    # The scores cannot tell "forgot that" from "forgot to", and the lexicon can.
    return not (stance.cues and (event.tense == "PAST" or stances.effect(word) in _PRESUPPOSING))


def defer_to_annotations(document: Document, grammar: Grammar) -> None:
    """Withdraw a fact that the file's own polarity, modality, tense or SLINKs do not assert."""
    events = {event.id: event for event in document.events}
    negators = grammar.negators | grammar.negative_words
    above = {
        link.target: link
        for link in document.links
        if link.kind == "SLINK" and link.relation in SLINK_EFFECTS and link.source in events
    }
    for event in document.events:
        if event.status not in REAL:
            continue
        sources = event.sources[-1].chain[:-1] if event.status == "reported" else []
        stance = parsed = Stance(sources=tuple(sources), cues=tuple(event.cues))
        if link := above.get(event.id):
            effect, governor = SLINK_EFFECTS[link.relation], events[link.source]
            is_known = effect == "report" and (
                stance.sources or governor.event_class == "PERCEPTION"
            )
            stance = (
                stance
                if is_known or governor.polarity == "NEG"
                else stance.under(effect, governor.text)
            )
        # A fact with a negator among its cues is a double negation: "almost did not stop".
        if event.polarity == "NEG" and negators.isdisjoint(cue.lower() for cue in event.cues):
            stance = stance.negated("polarity=NEG")
        if event.modality:
            stance = stance.at_most("PS", event.modality)
        if event.tense == "FUTURE":
            stance = stance.ahead("tense=FUTURE")
        if stance != parsed:
            stance.record(event)
