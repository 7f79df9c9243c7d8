"""A corpus document's labelled pairs, as the pair scorer sees them given the gold mentions."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from tempgraph.document import DOCUMENT_DATE, Document
from tempgraph.extract.events import build_event
from tempgraph.extract.model import Model, Scores
from tempgraph.extract.ordering import Pair, Pairs
from tempgraph.extract.reading import Reading
from tempgraph.extract.sentences import split_sentences
from tempgraph.pipeline import Stages
from tempgraph.reason.verdicts import verdicts
from training.corpora import orderings
from training.passages import NOTHING


class GoldPairs:
    """Only the spans, classes and time values are the corpus's; the rest is read from the text."""

    def __init__(self, gold: Document, model: Model) -> None:
        self.gold, text = gold, gold.text
        document = replace(gold, links=[], signals=[], times=[replace(t) for t in gold.times])
        sentences = [tokens for tokens in split_sentences(text, gold.language) if tokens]
        self.stages = stages = Stages(document, Reading(model, sentences, gold.language))
        placed = stages.place_annotations()
        for word, event in stages.events.items():
            read = build_event(0, word, event.event_class, 1.0, text, stages.grammar)
            stages.events[word] = replace(read, id=event.id, tag_id=event.tag_id)
        document.events = list(stages.events.values())
        stages.read_modality()
        _, self.ruled = stages.decorate()
        self.pairs = Pairs(stages.reading, stages.events, stages.times, stages.time_words)
        self._words = {node.id: word for word, node in self.pairs.nodes.items()}
        self._words |= {event.id: word for word, event in placed}

    def place(self, labelled: Iterable[orderings.Pair]) -> list[tuple[Pair | None, str]]:
        """The pairs by word, with their labels turned to match. None is one that has no words."""
        placed: list[tuple[Pair | None, str]] = []
        for source, target, label in labelled:
            first, second = self._words.get(source), self._words.get(target)
            if first and target == DOCUMENT_DATE:
                placed.append(((first, first), label))
            elif second and source == DOCUMENT_DATE:
                placed.append(((second, second), orderings.turned(label)))
            elif first is None or second is None or first is second:
                placed.append((None, label))
            elif first.index < second.index:
                placed.append(((first, second), label))
            else:
                placed.append(((second, first), orderings.turned(label)))
        return placed

    def labelled(self, task: str) -> list[tuple[Pair | None, str]]:
        if task == "linked":
            linked = {pair for pair, _ in self.labelled("timeml")}
            return [(pair, "LINKED" if pair in linked else NOTHING) for pair in self.pairs.near()]
        return self.place(orderings.READERS[task](self.gold))

    def verdicts(self, pairs: Sequence[Pair]) -> list[int]:
        return verdicts(self.stages.document, self.ruled, self.pairs.ids(pairs))

    def features(self, pairs: Sequence[Pair]) -> Scores:
        return self.pairs.features(pairs, self.verdicts(pairs))
