"""What pronouns, short names and descriptions such as "the company" stand for."""

from collections.abc import Container, Mapping, Sequence

from tempgraph.document import Event, Participant
from tempgraph.extract.referents.entities import (
    Entity,
)
from tempgraph.extract.referents.tracking import Tracker
from tempgraph.tree import Sentence, Word


def resolve_referents(
    text: str,
    sentences: Sequence[Sentence],
    events: Mapping[Word, Event],
    language: str,
    time_words: Container[Word],
) -> None:
    """Fill in each participant's `referent` and `description`, and restore dropped subjects."""
    tracker = Tracker(language, time_words)
    for sentence in sentences:
        tracker.read(sentence)
    by_start = {word.start: entity for word, entity in tracker.entities.items()}
    pronouns = {word.start for word in tracker.entities if word.tag in ("PRON", "DET")}
    labels: dict[Entity, tuple[str, str]] = {}
    for word, event in events.items():
        if dropped := tracker.dropped_subject(word, text):
            event.participants.insert(0, dropped)
        for participant in event.participants:
            if entity := by_start.get(participant.head_start):
                if entity not in labels:
                    labels[entity] = entity.full_name(text), entity.description(text)
                is_later = entity.head.start < participant.start
                is_fuller = bool(entity.name or (entity.modifiers and is_later))
                is_fuller |= participant.head_start in pronouns
                _label(participant, *labels[entity], is_fuller)


def _label(participant: Participant, name: str, description: str, is_fuller: bool) -> None:
    own = " ".join(participant.text.lower().split())
    if is_fuller and name.lower() not in own:
        participant.referent = name
    said = f"{own} {participant.referent or ''}".lower()
    participant.description = (
        "; ".join(part for part in description.split("; ") if part.lower() not in said) or None
    )
