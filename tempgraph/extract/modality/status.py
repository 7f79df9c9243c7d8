"""Each event's status: the rules' stance, held back where the learned scores doubt a fact."""

from collections.abc import Sequence

from tempgraph.document import REAL, Document, Event, Link
from tempgraph.extract.grammar import Grammar
from tempgraph.extract.modality.factuality import Stances
from tempgraph.extract.modality.stance import PRESUPPOSING_PHASES, Stance
from tempgraph.extract.modality.subordination import SLINK_EFFECTS, linked_effects
from tempgraph.extract.reading import Reading
from tempgraph.tree import Word

# On UW's scale from -3 to 3. A noun has no verb group to go by, so it needs more support.
_LEAST_SCORE = 0.5
_LEAST_NOUN_SCORE = 1.5
_LEAST_SECOND_SCORE = -0.75
_LEAST_HABIT_SCORE = -1.5
_PRESUPPOSING = ("factive", *PRESUPPOSING_PHASES)
_SURE_SCORES = (2.5, 1.5)
_AHEAD_PROBABILITY = 0.8


def settle_statuses(
    events: Sequence[tuple[Word, Event]], links: list[Link], reading: Reading, stances: Stances
) -> None:
    """Set each event's status, factuality, sources and cues."""
    if not events:
        return
    stances.learned = linked_effects(links, {event.id: word for word, event in events})
    words = [word for word, _ in events]
    outputs = reading.score_words("modality", ["uw", "uds_ih2"], words)
    scores, seconds = (output[:, 0].tolist() for output in outputs)
    # UW also scores plans high, and UDS-IH2 does not, so a fact needs both.
    stances.attested = {
        word
        for word, *both in zip(words, scores, seconds, strict=True)
        if both[0] >= _SURE_SCORES[0] and both[1] >= _SURE_SCORES[1]
    }
    nouns = [word for word, event in events if event.tense == "NONE" and event.pos == "NOUN"]
    orders = reading.label_pairs("order", "timeml", [(word, word) for word in nouns])
    ahead = {
        word
        for word, (label, chance) in zip(nouns, orders, strict=True)
        if label == "AFTER" and chance >= _AHEAD_PROBABILITY
    }
    for (word, event), score, second in zip(events, scores, seconds, strict=True):
        stance = stances.of(word)
        least = _LEAST_NOUN_SCORE if event.pos == "NOUN" else _LEAST_SCORE
        is_low = score < least or second < _LEAST_SECOND_SCORE
        # The scores cannot tell "forgot that" from "forgot to", and the lexicon can.
        is_presupposed = event.tense == "PAST" or stances.effect(word) in _PRESUPPOSING
        is_doubted = word in ahead or (is_low and not (stance.cues and is_presupposed))
        if stance.holds and (second < _LEAST_HABIT_SCORE if stance.generic else is_doubted):
            stance = stance.left_open()
        stance.record(event)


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
