"""The order of given pairs of gold mentions: by the rules alone, the order head alone, and both."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from benchmarks.awareness import awareness
from benchmarks.scoring import Figures, accuracy, f1, news_corpora
from tempgraph.extract.model import load_model
from tempgraph.extract.ordering import Pair
from tempgraph.formats.timeml_in import read_timeml
from tempgraph.reason.closure import NAMES
from tempgraph.reason.relations import MEANINGS, RELATIONS, allowed, constraints
from training.corpora import Split, corpora_folder, orderings
from training.corpora.documents import timeml_documents
from training.gold_pairs import GoldPairs

_SYSTEMS = ("both", "model alone", "rules alone")
# What each task's labels allow, and its answer when the rules have none.
_READINGS = {
    "start": ({"BEFORE": "a1<b1", "AFTER": "b1<a1", "EQUAL": "a1=b1"}, "VAGUE"),
    "dense": ({"BEFORE": "a2<=b1", "AFTER": "b2<=a1", "SIMULTANEOUS": "a1=b1 a2=b2",
               "INCLUDES": "a1<=b1 b2<=a2", "IS_INCLUDED": "b1<=a1 a2<=b2"}, "VAGUE"),
    "tempeval": ({"BEFORE": "a2<=b1", "AFTER": "b2<=a1", "OVERLAP": "a1<b2 b1<a2"}, "OVERLAP"),
}  # fmt: skip
# Nine of the test documents are TimeBank-Dense's own, on which published figures are measured.
_DENSE_TEST = """APW19980227.0489 APW19980227.0494 APW19980308.0201 APW19980418.0210
CNN19980126.1600.1104 CNN19980213.2130.0155 NYT19980402.0453 PRI19980115.2000.0186
PRI19980306.2000.1675""".split()
_BINS = np.array([0.5, 0.6, 0.7, 0.8, 0.9])


@cache
def gold_pairs(corpus: str, split: Split) -> list[GoldPairs]:
    return [GoldPairs(document, load_model()) for document in timeml_documents(corpus, split)]


def _ruled(verdict: str, task: str) -> str:
    if task == "timeml":
        return (
            verdict.removeprefix("STARTS_")
            if verdict in list(RELATIONS)[:11] or "STARTS" in verdict
            else "BEFORE"
        )
    readings, fallback = _READINGS[task]
    fitting = (
        label
        for label, rules in readings.items()
        if verdict in MEANINGS and MEANINGS[verdict] <= allowed(constraints(rules))
    )
    return next(fitting, verdict.removeprefix("STARTS_") if "STARTS" in verdict else fallback)


def answers(
    gold: GoldPairs, task: str, pairs: Sequence[Pair], system: str
) -> list[tuple[str, float]]:
    """Each pair's label, with its probability."""
    if system == "rules alone":
        return [(_ruled(NAMES[verdict], task), 1.0) for verdict in gold.verdicts(pairs)]
    if system == "model alone":
        return list(gold.stages.reading.label_pairs("order", task, pairs))
    (chances,) = gold.pairs.chances(gold.features(pairs), task)
    return [(gold.pairs.labels[task][row.argmax()], float(row.max())) for row in chances]


def _outcomes(
    documents: Sequence[GoldPairs], task: str, system: str, part: str | None = None
) -> Iterator[tuple[str, str, float]]:
    """The gold label, ours and its probability. A pair that has no words gets no answer."""
    for gold in documents:
        labelled = (
            gold.place(orderings.tempeval_pairs(gold.gold, part)) if part else gold.labelled(task)
        )
        found = iter(answers(gold, task, [pair for pair, _ in labelled if pair], system))
        for pair, label in labelled:
            yield label, *(next(found) if pair else ("VAGUE", 0.0))


def _relabelled(gold: GoldPairs, system: str) -> list[orderings.Pair]:
    links = orderings.timeml_pairs(gold.gold)
    placed = gold.place((source, target, "BEFORE") for source, target, _ in links)
    found = iter(answers(gold, "timeml", [pair for pair, _ in placed if pair], system))
    ours = []
    for (source, target, _), (pair, way) in zip(links, placed, strict=True):
        label, chance = next(found) if pair else ("SIMULTANEOUS", 0)
        ours.append(
            (-chance, source, target, label if way == "BEFORE" else orderings.turned(label))
        )
    return [(source, target, label) for _, source, target, label in sorted(ours)]


def _calibration_error(outcomes: Sequence[tuple[str, str, float]]) -> float:
    """The mean gap between confidence and accuracy, over bins of a tenth."""
    right, chances = np.array([(gold == ours, chance) for gold, ours, chance in outcomes]).T
    return float(
        100 * np.abs(np.bincount(np.digitize(chances, _BINS), right - chances)).sum() / len(right)
    )


def pair_figures(split: Split) -> Figures:
    news = [gold for corpus in news_corpora(split) for gold in gold_pairs(corpus, split)]
    dense = [
        g for g in gold_pairs("timebank", split) if split != "test" or g.gold.id in _DENSE_TEST
    ]
    for system in _SYSTEMS:
        starts = list(_outcomes(news, "start", system))
        counts = (
            sum(gold == ours != "VAGUE" for gold, ours, _ in starts),
            sum(ours != "VAGUE" for _, ours, _ in starts),
            sum(gold != "VAGUE" for gold, _, _ in starts),
        )
        yield f"Start order F1, MATRES, {system}", f1(*counts)
        if system != "rules alone":
            yield f"Calibration error, MATRES, {system}", _calibration_error(starts)
        agreed = (gold == ours for gold, ours, _ in _outcomes(dense, "dense", system))
        yield f"Micro F1, TimeBank-Dense, {system}", accuracy(agreed)
        sides = (
            (orderings.timeml_pairs(gold.gold, raw=True), _relabelled(gold, system))
            for gold in news
        )
        yield f"Awareness, relation only, {system}", awareness(sides)[0]
        for part in "ABC":
            outcomes = _outcomes(gold_pairs("timebankpt", split), "tempeval", system, part)
            yield (
                f"Task {part} accuracy, timebankpt, {system}",
                accuracy(g == o for g, o, _ in outcomes),
            )
    if split == "test":
        folder = corpora_folder() / "en/platinum-ning2017-output"
        theirs = (read_timeml((folder / f"{g.gold.id}.tml").read_bytes(), "") for g in news)
        published = (
            (orderings.timeml_pairs(gold.gold, raw=True), orderings.timeml_pairs(other, raw=True))
            for gold, other in zip(news, theirs, strict=True)
        )
        yield "Awareness of Ning, Feng and Roth's output (67.2 officially)", awareness(published)[0]
