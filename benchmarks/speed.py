"""Print every timing, each beside spaCy's small English model in the same run."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

from tempgraph.document import Document
from training.corpora.documents import timeml_documents, wikiwars_documents

_ARTICLES = 200
_REPEATS = 5
_SPACY_LOAD = "import spacy; nlp = spacy.load('en_core_web_sm', exclude=['ner'])"
_LOOP = """
import json, sys, time
records = [json.loads(line) for line in open(sys.argv[1], encoding="utf-8")]
read(records[0])
start = time.process_time()
for record in records:
    read(record)
print(time.process_time() - start)
"""
_SPACY = _SPACY_LOAD + "\ndef read(record): nlp(record['text'])" + _LOOP
_OURS = "import tempgraph\ndef read(r): tempgraph.analyze(r['text'], date=r['date'])" + _LOOP
# The same loop with a stopwatch round the stages that have a budget of their own.
_SHARES = (
    """
import time, tempgraph
from tempgraph import pipeline
from tempgraph.extract.times import anchoring, timex
spent = dict.fromkeys(["times", "reasoning"], 0.0)
def watch(stage, owner, name):
    inner = getattr(owner, name)
    def timed(*arguments):
        start = time.process_time()
        result = inner(*arguments)
        spent[stage] += time.process_time() - start
        return result
    setattr(owner, name, timed)
watch("times", pipeline, "find_phrases")
watch("times", anchoring.Resolver, "resolve")
watch("times", timex, "build_times")
watch("reasoning", pipeline, "reconcile")
"""
    + _OURS
    + "print(*spent.values())"
)


class Run(NamedTuple):
    output: str
    seconds: float
    cpu_seconds: float
    megabytes: float


def run(*command: str | Path) -> Run:
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise SystemExit(f"failed: {' '.join(map(str, command))[:200]}")
        output.seek(0)
        head = output.read(1000).decode(errors="replace")
    return Run(head, seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def command(*arguments: str | Path) -> Run:
    return run(sys.executable, "-m", "tempgraph", *arguments)


def _write(path: Path, documents: list[Document]) -> tuple[Path, int]:
    records = [{"id": d.id, "text": d.text, "date": (d.date or "")[:10]} for d in documents]
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path, sum(len(document.text.split()) for document in documents)


def _reading(folder: Path, spacy: str, news: Path, words: int) -> Iterator[str]:
    # The two take turns, so that a busy machine slows both alike.
    turns = [
        (run(sys.executable, "-c", _OURS, news), run(spacy, "-c", _SPACY, news)) for _ in range(3)
    ]
    ours, theirs = (words / median(float(turn[side].output) for turn in turns) for side in (0, 1))
    yield f"analyze(), words per CPU second: {ours:,.0f}; spaCy {theirs:,.0f}; {ours / theirs:.2f}x"
    total, times, reasoning = map(float, run(sys.executable, "-c", _SHARES, news).output.split())
    yield f"share of that in times: {times / total:.1%}; in reasoning: {reasoning / total:.1%}"
    portuguese, size = _write(folder / "pt.jsonl", timeml_documents("timebankpt", "train"))
    seconds = float(run(sys.executable, "-c", _OURS, portuguese).output)
    yield f"analyze(), Portuguese words per CPU second: {size / seconds:,.0f}"

    one, two = (command("analyze", news, "--jobs", jobs) for jobs in "12")
    rate = words / one.cpu_seconds
    yield f"analyze --jobs 1: {rate:,.0f} words per CPU second, {one.megabytes:.0f} MB"
    yield f"analyze --jobs 2: {one.seconds / two.seconds:.2f} times as fast, {two.megabytes:.0f} MB"
    articles = [
        *wikiwars_documents("train"),
        *wikiwars_documents("dev"),
        *wikiwars_documents("test"),
    ]
    book = Document(
        id="book", language="en", text="\n\n".join(article.text for article in articles)
    )
    path, size = _write(folder / "book.jsonl", [book])
    long = command("analyze", path, "--jobs", "1")
    cost = long.cpu_seconds / size / (one.cpu_seconds / words)
    yield f"one text of {size:,} words: {cost:.2f} times the cost per word, {long.megabytes:.0f} MB"


def _starting(folder: Path, spacy: str) -> Iterator[str]:
    sentences = {
        "English": "Police said the mill closed on Monday.",
        "Portuguese": "A polícia disse que a fábrica fechou ontem.",
    }
    for language, sentence in sentences.items():
        path = folder / "sentence.txt"
        path.write_text(sentence, encoding="utf-8")
        turns = [(command("analyze", path), run(spacy, "-c", _SPACY_LOAD)) for _ in range(_REPEATS)]
        ours, theirs = (median(turn[side].seconds for turn in turns) for side in (0, 1))
        ratio = ours / theirs
        yield f"first {language} result: {ours:.2f} s; spaCy loads in {theirs:.2f} s; {ratio:.2f}x"


def _storing(folder: Path, documents: list[Document]) -> Iterator[str]:
    path, words = _write(folder / "store.jsonl", documents)
    store = ("--db", folder / f"{len(documents)}.db")
    ingest = command("ingest", path, "--language", "en", *store)
    yield f"{len(documents):,} articles in a store"
    yield f"  ingest: {words / ingest.seconds:,.0f} words a second, {ingest.megabytes:.0f} MB"
    queries = {
        "events --lemma --participant": (
            "events",
            "--lemma",
            "resign",
            "--participant",
            "minister",
        ),
        "events": ("events",),
        "timeline": ("timeline", "-o", str(folder / "timeline.html")),
    }
    for name, arguments in queries.items():
        yield f"  {name}: {median(command(*arguments, *store).seconds for _ in range(3)):.2f} s"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--spacy", default=sys.executable, help="a Python that has en_core_web_sm")
    spacy = parser.parse_args().spacy
    silver = timeml_documents("silver", "train")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        news, words = _write(folder / "news.jsonl", silver[:: len(silver) // _ARTICLES][:_ARTICLES])
        for lines in (
            _reading(folder, spacy, news, words),
            _starting(folder, spacy),
            _storing(folder, silver[:_ARTICLES]),
            _storing(folder, silver[: 10 * _ARTICLES]),
        ):
            for line in lines:
                print(line, flush=True)


if __name__ == "__main__":
    main()
