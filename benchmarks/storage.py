"""Print the rates of ingest, the time of a selective query and the bytes that a word takes."""

import argparse
import json
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median

import tempgraph
from benchmarks.archives import large_stores
from benchmarks.speed import Run, book, command
from tempgraph.document import Document
from tempgraph.query.events import Filters
from tempgraph.store.entailed import MAX_LISTED_INTERVALS
from training.corpora.documents import timeml_documents

_QUERIES = 50


def _write(path: Path, texts: list[tuple[str, str | None]]) -> Path:
    rows = ({"id": f"new-{n}", "text": text, "date": date} for n, (text, date) in enumerate(texts))
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def _ingest(path: Path, jobs: int, *, into: Path | None = None) -> Run:
    """Into a new store, or a copy of a full one."""
    store = path.with_suffix(".db")
    store.unlink(missing_ok=True)
    if into:
        shutil.copy(into, store)
        # Else the ingest would pay for writing the copy to disk.
        with store.open("rb") as copy:
            os.fsync(copy.fileno())
    return command("ingest", path, "--db", store, "--jobs", str(jobs))


def _medians(turns: list[list[Run]]) -> list[Run]:
    return [
        Run("", *(median(run[field] for run in runs) for field in (1, 2, 3)))
        for runs in zip(*turns, strict=True)
    ]


def _rates(news: Path, small: Path, large: Path, repeats: int) -> Iterator[str]:
    # They take turns, so that a busy machine slows all alike.
    turns = [
        [
            command("analyze", news, "--jobs", "1"),
            _ingest(news, 2),
            _ingest(news, 1, into=small),
            _ingest(news, 1, into=large),
            _ingest(news, 1),
        ]
        for _ in range(repeats)
    ]
    analyze, two, early, late, one = _medians(turns)

    def rate(run: Run, other: Run) -> str:
        by_cpu = other.cpu_seconds / run.cpu_seconds
        return f"{other.seconds / run.seconds:.2f} times the rate ({by_cpu:.2f} by CPU time)"

    yield f"ingest against analyze, one core: {rate(one, analyze)}"
    yield f"ingest on two cores against one: {rate(two, one)}"
    yield (
        f"ingest at {int(large.stem):,} documents against {int(small.stem):,}: "
        f"{rate(late, early)}; {late.megabytes:.0f} MB against {early.megabytes:.0f} MB"
    )


def _stream(folder: Path, size: int) -> Iterator[str]:
    """One run over many one-sentence documents, where any cost that grows would show most."""
    for count in (1000, size):
        texts = [(f"Mill {n} closed in {1900 + n % 120}.", None) for n in range(count)]
        run = _ingest(_write(folder / "stream.jsonl", list(texts)), 1)
        rate = count / run.cpu_seconds
        yield f"one ingest of {count:,} sentences: {rate:.0f} a CPU second, {run.megabytes:.0f} MB"


def _selective_filters(store: Path) -> list[Filters]:
    """A lemma, a participant, a year and a status, taken from events all over the store."""
    found: list[Filters] = []
    with tempgraph.connect(store, create=False) as kb:
        names = kb.documents()
        for name in names[:: len(names) // 400 + 1]:
            for event in kb.document(name).events:
                year, last = (event.when.earliest or "")[:4], (event.when.latest or "")[:4]
                people = [p.text for p in event.participants if p.text.istitle() and p.text[4:]]
                if people and year.isdigit() and year == last:
                    wanted = Filters(lemma=event.lemma, participant=people[0], during=year)
                    found.append(wanted | Filters(status=event.status))
    return found[:: len(found) // _QUERIES + 1]


def _queries(medium: Path, large: Path) -> Iterator[str]:
    filters, seconds = _selective_filters(medium), []
    for store in (medium, large):
        with tempgraph.connect(store, create=False) as kb:
            rounds = []
            for _ in range(5):
                start = time.process_time()
                rows = [len(list(kb.events(**wanted))) for wanted in filters]
                rounds.append((time.process_time() - start) / len(filters))
        if not all(rows):
            raise SystemExit(f"a query found nothing in {store}")
        seconds.append(min(rounds))
        yield (
            f"{len(filters)} selective queries on {int(store.stem):,} documents: "
            f"{seconds[-1] * 1000:.1f} ms and {sum(rows) / len(rows):.1f} events each"
        )
    yield f"  {seconds[1] / seconds[0]:.2f} times the time"


def _bytes_per_word(path: Path) -> tuple[float, list[Document]]:
    empty = path.with_name("empty.db")
    tempgraph.connect(empty).close()
    with closing(tempgraph.connect(path, create=False)) as kb:
        documents = [kb.document(name) for name in kb.documents()]
    words = sum(len(document.text.split()) for document in documents)
    return (path.stat().st_size - empty.stat().st_size) / words, documents


def _sizes(news: Path, prose: str) -> Iterator[str]:
    if not news.with_suffix(".db").exists():
        _ingest(news, 1)
    usual, _ = _bytes_per_word(news.with_suffix(".db"))
    yield f"news items: {usual:.0f} bytes a word"
    words, text = prose.split(" "), news.with_name("book.jsonl")
    count = len(words)
    for _ in ("a book", "the longest part whose pairs are all listed"):
        _ingest(_write(text, [(" ".join(words[:count]), None)]), 1)
        size, (read,) = _bytes_per_word(text.with_suffix(".db"))
        starts = sorted(item.start for item in (*read.events, *read.times))
        yield (
            f"one text of {len(read.text.split()):,} words and {len(starts):,} events and times: "
            f"{size:.0f} bytes a word, {size / usual:.2f} times as many"
        )
        count = read.text[: starts[min(MAX_LISTED_INTERVALS - 20, len(starts) - 1)]].count(" ")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.storage", description=__doc__)
    parser.add_argument("stores", type=Path, help="where the large stores are, or are to be built")
    parser.add_argument("--sizes", type=int, nargs=3, default=[1000, 10_000, 100_000])
    parser.add_argument("--articles", type=int, default=400, help="how many each ingest reads")
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--stream", type=int, default=10_000, help="documents in the long ingest")
    parser.add_argument("--only", choices=["rates", "stream", "queries", "sizes"])
    options = parser.parse_args()
    small, medium, large = large_stores(options.stores, options.sizes).values()
    silver = timeml_documents("silver", "train")
    articles = silver[:: len(silver) // options.articles][: options.articles]
    with tempfile.TemporaryDirectory() as name:
        news = _write(Path(name, "news.jsonl"), [(d.text, (d.date or "")[:10]) for d in articles])
        parts = {
            "rates": _rates(news, small, large, options.repeats),
            "stream": _stream(Path(name), options.stream),
            "queries": _queries(medium, large),
            "sizes": _sizes(news, book().text),
        }
        for part in [options.only] if options.only else parts:
            for line in parts[part]:
                print(line, flush=True)


if __name__ == "__main__":
    main()
