"""Many clients query a real server while an ingest writes to its store. Any error is a failure."""

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import tempgraph
from benchmarks.archives import large_stores
from benchmarks.sparql import cookbook
from training.corpora.documents import timeml_documents

_COMMAND = (sys.executable, "-m", "tempgraph")
_LEMMAS = ("resign", "kill", "meet", "sign", "arrest", "win")
_DIRECT = build_opener(ProxyHandler({}))


@contextmanager
def running_server(database: str | Path, *options: str) -> Iterator[str]:
    """The URL of `tempgraph serve`, on a free port."""
    line = [*_COMMAND, "serve", "--db", str(database), "--port", "0", *options]
    with (
        subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as server,
        ThreadPoolExecutor(1) as relay,
    ):
        assert server.stderr
        try:
            said = server.stderr.readline()
            relay.submit(sys.stderr.writelines, server.stderr)
            if not said.startswith("serving at "):
                raise RuntimeError(f"the server did not start: {said}")
            yield said.split()[-1]
        finally:
            server.terminate()


def _requests(choose: random.Random, refs: list[str]) -> dict[str, dict[str, str]]:
    lemma = choose.choice(_LEMMAS)
    selective = [query for query in cookbook().values() if 'tg:lemma "' in query]
    return {
        "api/events": {"lemma": lemma},
        "api/frequencies": {"by": "year", "lemma": lemma},
        "api/relation": {"a": choose.choice(refs), "b": choose.choice(refs)},
        "api/ask": {"question": f"Did the minister {lemma}?"},
        "sparql": {"query": choose.choice(selective)},
    }


def _client(url: str, seed: int, refs: list[str], end: float) -> list[tuple[str, float, str]]:
    """Each request's path, its seconds, and its error if it had one."""
    choose, outcomes = random.Random(seed), []
    while time.monotonic() < end:
        path, parameters = choose.choice(list(_requests(choose, refs).items()))
        start, error = time.monotonic(), ""
        try:
            with _DIRECT.open(f"{url}{path}?{urlencode(parameters)}", timeout=120) as response:
                response.read()
        except OSError as failure:
            error = failure.read().decode() if isinstance(failure, HTTPError) else repr(failure)
            error = error or repr(failure)
        outcomes.append((path, time.monotonic() - start, error))
    return outcomes


def _measure(database: str, news: Path, clients: int, seconds: float) -> None:
    with tempgraph.connect(database, create=False) as kb, running_server(database) as url:
        kb.update_index()
        before, refs = len(kb.documents()), [event.ref for event in kb.events()[:200]]
        line = [*_COMMAND, "ingest", str(news), "--db", database, "--jobs", "1"]
        with subprocess.Popen(line, stderr=subprocess.DEVNULL) as ingest:
            end = time.monotonic() + seconds
            with ThreadPoolExecutor(clients) as pool:
                runs = list(pool.map(lambda n: _client(url, n, refs, end), range(clients)))
            was_running = ingest.poll() is None
            ingest.terminate()
        added = len(kb.documents()) - before
    times, errors = defaultdict(list), []
    for path, taken, error in (outcome for run in runs for outcome in run):
        times[path].append(taken)
        errors += [f"{path}: {error}"] * bool(error)
    total = sum(map(len, times.values()))
    print(f"{clients} clients, {seconds:g} s: {total:,} requests, {len(errors)} errors")
    print(f"  the ingest added {added:,} documents to {before:,}")
    for path, each in sorted(times.items()):
        print(f"  {path:16} {len(each):5,}  median {median(each):.2f} s, longest {max(each):.2f} s")
    if errors or not (added and was_running):
        raise SystemExit("\n".join(errors[:10]) or "the ingest did not run throughout")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.serving", description=__doc__)
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--size", type=int, default=1000, help="documents in the store at first")
    parser.add_argument("--stores", type=Path, help="a folder that keeps the stores between runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        store = large_stores(arguments.stores or folder, [arguments.size])[arguments.size]
        with open(folder / "news.jsonl", "w", encoding="utf-8") as news:
            for article in timeml_documents("silver", "train"):
                record = {"id": article.id, "text": article.text, "date": (article.date or "")[:10]}
                print(json.dumps(record), file=news)
        copy = str(shutil.copy(store, folder / "served.db"))
        _measure(copy, folder / "news.jsonl", arguments.clients, arguments.seconds)


if __name__ == "__main__":
    main()
