"""Time the cookbook's queries: beside rdflib's engine on the smallest store, alone on the rest."""

import argparse
import re
import shutil
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median
from typing import TYPE_CHECKING, Any

import tempgraph
from benchmarks.archives import large_stores
from tempgraph.store.rdf.vocabulary import PREFIXES

if TYPE_CHECKING:
    import rdflib

_REPEATS = 3
_SLOW_SECONDS = 5


def cookbook() -> dict[str, str]:
    """Each query of docs/cookbook.md under its heading."""
    page = (Path(__file__).parent.parent / "docs" / "cookbook.md").read_text(encoding="utf-8")
    return dict(re.findall(r"^## (.*?)\n.*?```sparql\n(.*?)```", page, re.DOTALL | re.MULTILINE))


def _best(query: Callable[[], Any]) -> tuple[float, int]:
    """The least CPU time of a few runs, and the number of rows."""
    times: list[float] = []
    while len(times) < _REPEATS and sum(times) < _SLOW_SECONDS:
        start = time.process_time()
        rows = len(query())
        times.append(time.process_time() - start)
    return min(times), rows


def _on_rdflib(dataset: "rdflib.Dataset", query: str) -> list[object]:
    return list(dataset.query(query, initNs=PREFIXES))


def _measure(path: Path, size: int, *, compare: bool) -> None:
    with tempgraph.connect(path, create=False) as kb:
        start, cpu = time.perf_counter(), time.process_time()
        kb.update_index()
        seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
        files = path.with_name(f"{path.name}-sparql").rglob("*")
        megabytes = sum(file.stat().st_size for file in files) / 1e6
        print(f"{size:,} documents: indexed in {seconds:.1f} s ({cpu:.1f} CPU), {megabytes:.0f} MB")
        dataset = kb.dataset() if compare else None
        times, ratios = [], []
        for name, query in cookbook().items():
            ours, rows = _best(partial(kb.sparql, query))
            times.append(ours)
            line = f"  {name:56} {rows:7,} rows {ours * 1000:8.1f} ms"
            if dataset is not None:
                theirs, their_rows = _best(partial(_on_rdflib, dataset, query))
                if their_rows != rows:
                    raise SystemExit(f"{name}: {rows} rows, but rdflib finds {their_rows}")
                ratios.append(theirs / ours)
                line += f"; rdflib {theirs * 1000:8.1f} ms; {ratios[-1]:5.1f}x"
            print(line, flush=True)
        print(f"  geometric mean {geometric_mean(times) * 1000:.1f} ms")
        if ratios:
            print(
                f"  {geometric_mean(ratios):.1f} times rdflib's speed; median {median(ratios):.1f}"
            )
        kb.remove(kb.documents()[0])
        start = time.perf_counter()
        kb.sparql("ASK {}")
        print(f"  first query after one document changed: {time.perf_counter() - start:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sparql", description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[500, 10_000])
    parser.add_argument("--stores", type=Path, help="a folder that keeps the stores between runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        stores = large_stores(arguments.stores or Path(name), arguments.sizes)
        for size, path in stores.items():
            copy = Path(shutil.copy(path, Path(name, f"copy-{size}.db")))
            _measure(copy, size, compare=size == min(stores))


if __name__ == "__main__":
    main()
