"""Each event's status: the rules' stance, held back where the learned scores doubt a fact."""

from collections.abc import Mapping, Sequence

from tempgraph import calendar
from tempgraph.document import Document, Event, Time
from tempgraph.extract.complements import Effect
from tempgraph.extract.dating import appointed_nouns
from tempgraph.extract.factuality import Stances
from tempgraph.extract.grammar import Grammar
from tempgraph.extract.reading import Reading
from tempgraph.extract.stance import Stance
from tempgraph.extract.subordination import SLINK_EFFECTS
from tempgraph.tree import Word

# On UW's scale from -3 to 3. A noun has no verb group to go by, so it needs more support.
_LEAST_SCORE = 0.5
_LEAST_NOUN_SCORE = 1.5
_AHEAD_PROBABILITY = 0.8


def timed_effects(
    times: Mapping[Word, Time], date: str | None, grammar: Grammar
) -> dict[Word, tuple[Effect, str]]:
    """What its time does to a predicate: a set makes it a habit, and a date ahead a plan."""
    today = calendar.interval(date) if date else None
    effects: dict[Word, tuple[Effect, str]] = {}
    for word, time in times.items():
        span = calendar.interval(time.value)
        appointed = appointed_nouns(word, grammar)
        own = [word.head] if word.head and word.head not in times else []
        for predicate in own if appointed is None else appointed:
            if time.type == "SET" and word.relation != "amod":
                effects[predicate] = "habit", time.text
            elif today and span and span.start >= today.end:
                effects[predicate] = "schedule", time.text
    return effects


def settle_statuses(
    events: Sequence[tuple[Word, Event]], reading: Reading, stances: Stances
) -> None:
    """Set each event's status, factuality, sources and cues."""
    if not events:
        return
    scores = reading.score_words("modality", "uw", [word for word, _ in events])[:, 0].tolist()
    nouns = [word for word, event in events if event.tense == "NONE" and event.pos == "NOUN"]
    orders = reading.label_pairs("order", ["timeml"], [(word, word) for word in nouns])
    ahead = {
        word
        for word, ((label, chance),) in zip(nouns, orders, strict=True)
        if label == "AFTER" and chance >= _AHEAD_PROBABILITY
    }
    for (word, event), score in zip(events, scores, strict=True):
        stance = stances.of(word)
        if _is_general(word, event, reading):
            stance = stance._replace(generic=True)
        least = _LEAST_NOUN_SCORE if event.pos == "NOUN" else _LEAST_SCORE
        # The scores cannot tell "forgot that" from "forgot to", and the lexicon can.
        is_doubted = word in ahead or (
            score < least and not (stance.cues and event.tense == "PAST")
        )
        if stance.holds and not stance.generic and is_doubted:
            stance = Stance("U", sources=stance.sources, cues=stance.cues)
        stance.record(event)


def defer_to_annotations(document: Document) -> None:
    """Withdraw a fact that the file's own polarity, modality, tense or SLINKs do not assert."""
    events = {event.id: event for event in document.events}
    above = {
        link.target: link
        for link in document.links
        if link.kind == "SLINK" and link.relation in SLINK_EFFECTS and link.source in events
    }
    for event in document.events:
        if event.status not in ("happened", "reported"):
            continue
        stance = Stance(sources=tuple(event.sources[-1].chain[:-1]), cues=tuple(event.cues))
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
        if event.polarity == "NEG" and not event.cues:
            stance = stance.negated("polarity=NEG")
        if event.modality:
            stance = stance.at_most("PS", event.modality)
        (stance.ahead("tense=FUTURE") if event.tense == "FUTURE" else stance).record(event)


def _is_general(word: Word, event: Event, reading: Reading) -> bool:
    """A simple present of a bare plural, "Owls hunt at night", unless it is a headline."""
    if (event.tense, event.aspect, event.event_class) != ("PRESENT", "NONE", "OCCURRENCE"):
        return False
    subject = word.dependent("nsubj")
    sentence = reading.sentences[reading.sentence_of[word.index]]
    return (
        subject is not None
        and subject.tag == "NOUN"
        and subject.features.get("Number") == "Plur"
        and subject.dependent("det", "nummod", "nmod") is None
        and sentence[-1].form == "."
    )
