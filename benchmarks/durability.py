"""Kill an ingest at random moments, fill its disk, and compare with an undisturbed store."""

import argparse
import json
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from sqlalchemy import select

import tempgraph
from tempgraph.entailment import entail
from tempgraph.store import schema
from tempgraph.store.database import Store
from tempgraph.store.engine import fetch

Snapshot = dict[str, list[str]]
"""Every row of every table, by the document that it belongs to."""

_ROOM_BYTES = 400_000
_LARGEST_SMALL_DISK = 200_000_000
_START_SECONDS = 1.5


class Damage(Exception):
    """The store is not as it should be."""


def snapshot(location: str | Path) -> Snapshot:
    rows: Snapshot = defaultdict(list)
    with closing(Store(location, create=False, entail=entail)) as store, store.transaction() as sql:
        if store.is_sqlite and sql.exec_driver_sql("PRAGMA integrity_check").scalar() != "ok":
            raise Damage("SQLite finds the file corrupt")
        names = {}
        for row in fetch(sql, select(schema.documents)):
            names[row.pop("key")] = row["id"]
            rows[row["id"]].append(repr(row | {"revision": None}))
        for table in schema.document_parts():
            for row in fetch(sql, select(table)):
                rows[names.get(row.pop("document"), "no document")].append(f"{table.name} {row}")
    return {name: sorted(lines) for name, lines in rows.items()}


class Trial:
    """An archive of short texts. A store starts with an older version of every other one."""

    def __init__(self, folder: Path, size: int, jobs: int) -> None:
        self._path, self._size, self._jobs = folder / "wire.jsonl", size, jobs
        reference = folder / "undisturbed.db"
        self.begin(reference)
        self._old = snapshot(reference)
        self._finish(reference)
        self._new = snapshot(reference)

    def _write(self, numbers: range, verb: str) -> None:
        text = "Police said that mill {} {} in 2019, after the owner left."
        rows = (json.dumps({"id": str(n), "text": text.format(n, verb)}) for n in numbers)
        self._path.write_text("\n".join(rows), encoding="utf-8")

    def begin(self, location: str | Path) -> None:
        self._write(range(0, self._size, 2), "closed")
        self._finish(location)
        self._write(range(self._size), "flooded and burned")

    def _finish(self, location: str | Path) -> None:
        with tempgraph.connect(location) as kb:
            kb.ingest(self._path, jobs=self._jobs)

    def _start(
        self, location: str | Path, limit: Callable[[], None] | None = None
    ) -> subprocess.Popen[str]:
        line = [sys.executable, "-m", "tempgraph", "ingest", str(self._path), "--db", str(location)]
        line += ["--jobs", str(self._jobs)]
        return subprocess.Popen(line, stderr=subprocess.PIPE, text=True, preexec_fn=limit)

    def _check(self, location: str | Path, done: set[str]) -> set[str]:
        """The documents now in their new version, which must include those that were."""
        now = snapshot(location)
        new = {name for name, rows in now.items() if rows == self._new.get(name)}
        if partial := [name for name in now.keys() - new if now[name] != self._old.get(name)]:
            raise Damage(f"partial documents: {partial}")
        if lost := (done - new) | (self._old.keys() - now.keys()):
            raise Damage(f"lost documents: {lost}")
        return new

    def _resume(self, location: str | Path) -> None:
        self._finish(location)
        if snapshot(location) != self._new:
            raise Damage("the resumed store differs from the undisturbed one")

    def kill(self, location: str | Path, times: int) -> int:
        """How many documents the killed runs stored. Each fifth is killed while it starts."""
        self.begin(location)
        moments, done = random.Random(0), set[str]()
        for number in range(1, times + 1):
            with closing(Store(location, create=False, entail=entail)) as store:
                mark, process = store.mark(), self._start(location)
                while number % 5 and store.mark() == mark and process.poll() is None:
                    time.sleep(0.01)
            time.sleep(moments.uniform(0, 0.05 if number % 5 else _START_SECONDS))
            process.kill()
            # The pipe closes only when the workers have gone too.
            process.communicate(timeout=30)
            if process.returncode != -9:
                raise Damage("the ingest ended before it was killed; use more documents")
            done = self._check(location, done)
        self._resume(location)
        return len(done)

    def fill(self, path: Path, *, is_small_disk: bool = False) -> tuple[int, str]:
        """How many documents were stored before there was no room, and what the user was told."""
        self.begin(path)
        ballast, most = path.with_name("ballast"), path.stat().st_size + _ROOM_BYTES
        if is_small_disk:
            free = shutil.disk_usage(path.parent).free
            if free > _LARGEST_SMALL_DISK:
                raise SystemExit(f"{path.parent} has {free:,} bytes free; give a smaller disk")
            ballast.write_bytes(os.urandom(free - _ROOM_BYTES))
            process = self._start(path)
        else:
            process = self._start(
                path, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))
            )
        message = process.communicate()[1]
        if process.returncode != 1 or not message.startswith("error: "):
            raise Damage(f"the ingest did not stop with a plain error: {message}")
        ballast.unlink(missing_ok=True)
        done = self._check(path, set())
        self._resume(path)
        return len(done), message.strip()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.durability", description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--documents", type=int, default=1500)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--db", help="an empty database for the kills, such as one on PostgreSQL")
    parser.add_argument(
        "--small-disk", type=Path, help="a 150 MB file system to fill; else file size is capped"
    )
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        tempfile.TemporaryDirectory(dir=options.small_disk) as disk,
    ):
        trial = Trial(Path(folder), options.documents, options.jobs)
        done = trial.kill(options.db or Path(folder, "killed.db"), options.kills)
        print(f"{options.kills} kills over {done:,} documents: none partial or lost; resumed equal")
        done, message = trial.fill(Path(disk, "full.db"), is_small_disk=bool(options.small_disk))
        print(f"no room after {done:,} documents: none partial or lost; resumed equal\n  {message}")


if __name__ == "__main__":
    main()
