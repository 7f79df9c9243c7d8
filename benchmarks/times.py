"""Time expressions from raw text, scored as in TempEval-3."""

import json
from collections.abc import Iterator

import tempgraph
from benchmarks.scoring import Figures, accuracy, analysed, f1, news_corpora
from tempgraph.document import Document, Time
from training.corpora import Split, corpora_folder


def aligned(gold: Document, found: Document) -> Iterator[tuple[Time, Time | None]]:
    """Each gold time with the first one of ours, not yet used, that overlaps it."""
    unused = list(found.times)
    for time in gold.times:
        if time.text:
            ours = next((t for t in unused if t.start < time.end and time.start < t.end), None)
            if ours:
                unused.remove(ours)
            yield time, ours


def time_figures(split: Split) -> Figures:
    for corpus in (*news_corpora(split), "timebankpt", "wikiwars"):
        documents = analysed(corpus, split)
        pairs = [pair for gold, found in documents for pair in aligned(gold, found)]
        sizes = sum(len(found.times) for _, found in documents), len(pairs)
        same = [(gold, ours) for gold, ours in pairs if ours]
        strict = sum((g.start, g.end) == (o.start, o.end) for g, o in same)
        yield f"Time strict F1, {corpus}", f1(strict, *sizes)
        yield f"Time relaxed F1, {corpus}", f1(len(same), *sizes)
        yield f"Time value F1, {corpus}", f1(sum(g.value == o.value for g, o in same), *sizes)


def recognizer_cases(language: str) -> Iterator[tuple[str, str, Document]]:
    """Each phrase that Recognizers-Text expects, with the part of it that we find."""
    name = {"en": "English", "pt": "Portuguese"}[language]
    path = corpora_folder() / "recognizers-text" / name / "DateTimeModel.json"
    for case in json.loads(path.read_text(encoding="utf-8-sig")):
        date = case.get("Context", {}).get("ReferenceDateTime", "")[:10]
        found = tempgraph.analyze(case["Input"], date=date, language=language)
        for result in case["Results"]:
            start = case["Input"].lower().find(result["Text"].lower())
            end = start + len(result["Text"])
            ours = [time.text for time in found.times if time.start < end and start < time.end]
            yield result["Text"], " ".join(ours), found


def coverage_figures(split: Split) -> Figures:
    """These two sets were read to find missing forms, so they have no held-out part."""
    tweets = [pair for gold, found in analysed("tweets", "dev") for pair in aligned(gold, found)]
    yield "Times found, tweets", accuracy(ours is not None for _, ours in tweets)
    yield (
        "Times found with the gold value, tweets",
        accuracy(bool(o and o.value == g.value) for g, o in tweets),
    )
    for language in ("en", "pt"):
        cases = recognizer_cases(language)
        yield (
            f"Times found, Recognizers-Text {language}",
            accuracy(bool(ours) for _, ours, _ in cases),
        )
