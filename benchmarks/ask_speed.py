"""Time warm `ask` on large stores, beside the analysis of one 500-word article."""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean, median

import tempgraph
from benchmarks.archives import large_stores
from tempgraph.knowledge_base import KnowledgeBase
from tempgraph.query.wording import clause
from training.corpora.documents import timeml_documents

_GENERAL = [
    "Did the police arrest the suspect?", "Who said that the economy grew?",
    "What happened in March 1998?", "How many times did the president visit the city?",
    "Did the talks end before the attack?", "Quem comprou a empresa?",
]  # fmt: skip
_ARTICLE_WORDS = 500


def questions(kb: KnowledgeBase, count: int) -> list[str]:
    """Questions on the first documents, which every size of store holds, and some on none."""
    events = kb.events(
        document=[f"item-{n}" for n in range(count)], language="en", status="happened"
    )
    told = {e.document: e for e in events if e.participant("agent") and e.participant("patient")}
    asked = list(_GENERAL)
    for number, e in enumerate(told.values()):
        deed = f"did {e.participant('agent')} {e.lemma} {e.participant('patient')}"
        forms = [deed, f"When {deed}", f"Why {deed}", f"What happened after {clause(e)}"]
        asked.append(forms[number % len(forms)] + "?")
    return asked


def _seconds(work: Callable[[], object], rounds: int) -> float:
    work()
    times = []
    for _ in range(rounds):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return median(times)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.ask_speed", description=__doc__)
    parser.add_argument("folder", type=Path, help="where the stores are, or are to be built")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--documents", type=int, default=40, help="how many to ask about")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    long = (d.text.split(" ") for d in timeml_documents("aquaint", "dev"))
    article = " ".join(
        next(words for words in long if len(words) > _ARTICLE_WORDS)[:_ARTICLE_WORDS]
    )
    reading = _seconds(lambda: tempgraph.analyze(article, date="2000-01-01"), options.rounds)
    print(f"analysing {_ARTICLE_WORDS} words: {1000 * reading:.0f} ms of CPU")
    asked: list[str] = []
    for size, path in large_stores(options.folder, options.sizes).items():
        with tempgraph.connect(path, create=False) as kb:
            asked = asked or questions(kb, options.documents)
            times = [1000 * _seconds(partial(kb.ask, each), options.rounds) for each in asked]
        print(
            f"ask on {size} documents, {len(asked)} questions: mean {mean(times):.1f} ms, "
            f"median {median(times):.1f}, slowest {max(times):.1f}: "
            f"{asked[times.index(max(times))]}"
        )


if __name__ == "__main__":
    main()
