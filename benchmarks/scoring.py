"""What the scorers share."""

from collections.abc import Iterable, Iterator
from functools import cache

import tempgraph
from tempgraph.document import Document
from training.corpora import Split
from training.corpora.documents import timeml_documents, wikiwars_documents

Figures = Iterator[tuple[str, float]]
"""Named scores out of 100."""


def f1(correct: int, predicted: int, gold: int) -> float:
    return 200 * correct / max(predicted + gold, 1)


def harmonic(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall or 1)


def accuracy(outcomes: Iterable[bool]) -> float:
    results = list(outcomes)
    return 100 * sum(results) / max(len(results), 1)


def news_corpora(split: Split) -> tuple[str, ...]:
    """Platinum is test only, so TimeBank and AQUAINT stand in for it on the other splits."""
    return ("platinum",) if split == "test" else ("timebank", "aquaint")


@cache
def analysed(corpus: str, split: Split) -> list[tuple[Document, Document]]:
    """Each gold document beside what tempgraph makes of its raw text and date."""
    golds = wikiwars_documents(split) if corpus == "wikiwars" else timeml_documents(corpus, split)
    return [
        (gold, tempgraph.analyze(gold.text, date=(gold.date or "")[:10], language=gold.language))
        for gold in golds
    ]
