"""Subordination links, statuses and modal senses, as the product gives them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from statistics import mean

import tempgraph
from benchmarks.heads import with_gold_events
from benchmarks.scoring import Figures, accuracy, f1
from tempgraph.document import Document, Event, Link
from tempgraph.extract.grammar import load_grammar
from tempgraph.extract.modality.complements import load_lexicon
from tempgraph.extract.modality.factuality import Stances
from tempgraph.extract.modality.subordination import subordination_links
from tempgraph.tree import Word
from training.corpora import Split
from training.corpora.factuality import factuality
from training.corpora.portuguese_modals import modal_uses
from training.corpora.sentences import modal_senses

_CERTAIN = 2.5
_COARSE_SENSES = {
    "possibility": "epistemic", "obligation": "deontic", "permission": "deontic",
    "capacity": "dynamic", "necessity": "dynamic",
}  # fmt: skip

_Key = tuple[str, str, Word, Word]


def gold_and_found_links(splits: Iterable[Split]) -> tuple[set[_Key], set[_Key]]:
    """TimeBank's SLINKs and ALINKs, and ours between the same events."""
    gold: set[_Key] = set()
    found: set[_Key] = set()

    def keys(links: list[Link], words: dict[str, Word]) -> set[_Key]:
        return {
            (k.kind, k.relation, words[k.source], words[k.target])
            for k in links
            if k.kind != "TLINK"
        }

    for split in splits:
        for document, reading, words in with_gold_events("timebank", split):
            events = {words[event.id]: event for event in document.events}
            stances = Stances(
                document.text, reading.sentences, load_grammar("en"), load_lexicon("en"), {}
            )
            gold |= keys(document.links, words)
            found |= keys(subordination_links(events, reading, stances), words)
    return gold, found


def subordination_figures(split: Split) -> Figures:
    gold, found = gold_and_found_links([split])
    right, ours, theirs = (
        Counter(relation for kind, relation, *_ in links if kind == "SLINK")
        for links in (gold & found, found, gold)
    )
    yield "SLINK F1, timebank", f1(right.total(), ours.total(), theirs.total())
    yield "SLINK precision, timebank", 100 * right.total() / ours.total()
    for relation, count in theirs.most_common():
        yield f"SLINK F1, {relation} ({count} links)", f1(right[relation], ours[relation], count)
    if split == "test":
        gold, found = gold_and_found_links(["dev", "test"])
    sizes = (sum(key[0] == "ALINK" for key in links) for links in (gold & found, found, gold))
    yield f"ALINK F1, timebank{' dev and test' if split == 'test' else ''}", f1(*sizes)


def _analysed(forms: list[str]) -> tuple[Document, list[int]]:
    """A tokenised sentence read as text, with the offset of each of its tokens."""
    text, starts = "", []
    for form in forms:
        text += " " if text and form != "n't" else ""
        starts.append(len(text))
        text += form
    return tempgraph.analyze(text, language="en"), starts


def scored_events(corpus: str, split: Split) -> Iterator[tuple[float, Event | None, str]]:
    """Each target's gold score, our event at its word if there is one, and the text."""
    for example in factuality(corpus, split):
        document, starts = _analysed(example.forms)
        events = {event.start: event for event in reversed(document.events)}
        for position, score in example.scores.items():
            yield score, events.get(starts[position]), document.text


def status_figures(split: Split) -> Figures:
    for corpus in ("uw", "commitmentbank", "ross_pavlick"):
        targets = list(scored_events(corpus, split))
        doubted = [event for score, event, _ in targets if score <= 0]
        yield (
            f"Non-facts found as events, {corpus}",
            accuracy(event is not None for event in doubted),
        )
        withheld = (event.status != "happened" for event in doubted if event)
        yield f"Non-facts not called happened, {corpus}", accuracy(withheld)
        if corpus == "uw":
            facts = (event for score, event, _ in targets if event and score >= _CERTAIN)
            asserted = (event.status in ("happened", "reported", "planned") for event in facts)
            yield "Facts called happened, reported or planned, uw", accuracy(asserted)


def _sense_at(document: Document, start: int) -> str:
    return next((modal.sense for modal in document.modals if modal.start == start), "none")


def sense_figures(split: Split) -> Figures:
    outcomes = []
    for forms, labels in modal_senses(split):
        document, starts = _analysed(forms)
        outcomes += [
            _COARSE_SENSES.get(_sense_at(document, starts[i])) == gold for i, gold in labels.items()
        ]
    yield f"Modal sense accuracy, {'MASC' if split == 'test' else 'MPQA'}", accuracy(outcomes)

    uses = [
        (use.lemma, use.sense, _sense_at(tempgraph.analyze(use.text, language="pt"), use.start))
        for use in modal_uses(split)
    ]
    for lemma in ("dever", "poder", "conseguir"):
        pairs = [(gold, ours) for verb, gold, ours in uses if verb == lemma]
        senses = {gold for gold, _ in pairs} - {"none"}
        yield f"Sense macro F, {lemma}, model-labelled", mean(_f1_of(pairs, {s}) for s in senses)
        if lemma != "conseguir":
            yield f"Modal against non-modal F, {lemma}, model-labelled", _f1_of(pairs, senses)


def _f1_of(pairs: list[tuple[str, str]], senses: set[str]) -> float:
    hits = [(gold in senses, ours in senses) for gold, ours in pairs]
    return f1(sum(map(all, hits)), sum(ours for _, ours in hits), sum(gold for gold, _ in hits))
