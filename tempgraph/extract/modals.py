"""Modal verbs and their sense in context."""

from collections.abc import Mapping

from tempgraph.document import Event, Modal
from tempgraph.extract.complements import Lexicon
from tempgraph.extract.grammar import Grammar, verb_group
from tempgraph.extract.reading import Reading
from tempgraph.tree import Word


def find_modals(
    text: str, events: Mapping[Word, Event], reading: Reading, grammar: Grammar, lexicon: Lexicon
) -> list[Modal]:
    senses = lexicon.table.modals
    triggers = {
        word: target
        for word in reading.words
        if word.lemma in senses
        and (target := word.head if word.relation == "aux" else word.dependent("xcomp"))
    }
    if not triggers:
        return []
    readings = reading.model.labels["sense"]
    scores = reading.score_words("modality", "sense", list(triggers)).tolist()
    modals = []
    for number, ((word, target), row) in enumerate(zip(triggers.items(), scores, strict=True), 1):
        chosen = max(senses[word.lemma], key=dict(zip(readings, row, strict=True)).__getitem__)
        event = events.get(target)
        modals.append(
            Modal(
                id=f"m{number}",
                start=word.start,
                end=word.end,
                text=text[word.start : word.end],
                sense=senses[word.lemma][chosen],
                target=event.id if event else None,
                source=event.sources[-1].chain[0] if event else None,
                polarity="NEG"
                if verb_group(target if target is word.head else word, grammar).negator
                else "POS",
            )
        )
    return modals
