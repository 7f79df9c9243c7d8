import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, closing

import pytest

import tempgraph
from tempgraph import batch
from tempgraph.formats.inputs import Failure, Record
from tempgraph.workers import Processes, WorkerLost

TEXTS = [f"The mill closed in {year}. Police said it burned." for year in range(1900, 1960)]


@pytest.fixture
def wire(tmp_path):
    lines = (json.dumps({"id": str(n), "text": text}) for n, text in enumerate(TEXTS))
    (tmp_path / "wire.jsonl").write_text("\n".join(lines))
    return tmp_path / "wire.jsonl"


def assert_all_stored(path):
    with tempgraph.connect(path) as kb:
        stored = [kb.document(name) for name in kb.documents()]
    assert stored == [tempgraph.analyze(text, id=str(n)) for n, text in enumerate(TEXTS)]


def test_a_script_with_no_main_guard_runs_once_on_two_workers(wire, tmp_path):
    script = """if True:
        import multiprocessing, tempgraph.batch
        tempgraph.batch._WORTH_A_WORKER = 100
        print("started", flush=True)
        seen = set()
        with tempgraph.connect("a.db") as kb:
            note = lambda report: seen.update(multiprocessing.active_children())
            kb.ingest("wire.jsonl", jobs=2, progress=note)
        print(len(seen))
    """
    (tmp_path / "script.py").write_text(script)
    result = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True)
    assert (result.stdout, result.stderr) == (b"started\n2\n", b"")
    assert_all_stored(tmp_path / "a.db")


def test_a_small_input_starts_no_worker(examples, monkeypatch):
    monkeypatch.setattr(batch, "Processes", None)
    with tempgraph.connect("sqlite://") as kb:
        assert kb.ingest(examples, jobs=8).added > 1


def test_an_endless_input_is_read_only_as_it_is_needed(monkeypatch):
    taken = []

    def endless():
        while True:
            taken.append(Record(str(len(taken)), "It sank.", language="en"))
            yield taken[-1]

    monkeypatch.setattr(batch, "_WORTH_A_WORKER", 100)
    with closing(batch.read_all(batch.Job(), endless(), 2)) as outcomes:
        assert [next(outcomes)[1].document.id for _ in range(50)] == list(map(str, range(50)))
    assert len(taken) < 100


def test_a_task_that_kills_its_worker_fails_alone():
    with closing(Processes(2)) as workers:
        tasks = [workers.submit(*call) for call in ((time.sleep, 0.2), (os._exit, 1), (abs, -3))]
        assert workers.result(tasks[0]) is None
        with pytest.raises(WorkerLost):
            workers.result(tasks[1])
        assert workers.result(tasks[2]) == 3


def test_a_fault_in_one_document_is_reported_and_the_rest_go_on(monkeypatch):
    monkeypatch.setattr(batch, "unpack", lambda record, _: record.text[0] and record)
    records = [Record("a", ""), Record("b", "It sank.")]
    failure, (record, _) = batch.read_all(batch.Job(), records, 1)
    assert (type(failure), "IndexError" in failure.cause, record.id) == (Failure, True, "b")


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address and its two workers, each a process, all on loopback."""
    distributed = pytest.importorskip("distributed")
    file = tmp_path / "scheduler.json"
    with ExitStack() as running:

        def start(role, *options):
            line = [sys.executable, "-m", f"distributed.cli.dask_{role}", *options]
            line += ["--host", "127.0.0.1", "--scheduler-file", file]
            line += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            process = running.enter_context(subprocess.Popen(line, cwd=tmp_path))
            running.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with distributed.Client(scheduler_file=str(file), set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        yield address, scheduler, workers


def test_a_cluster_finishes_though_a_worker_is_killed(cluster, wire, tmp_path):
    address, scheduler, workers = cluster

    def killing(process):
        return lambda report: report.added + report.replaced == 10 and process.kill()

    with tempgraph.connect(tmp_path / "a.db") as kb:
        kb.ingest(wire, scheduler=address, progress=killing(workers[0]))
        assert workers[0].wait(10) == -signal.SIGKILL
        assert_all_stored(tmp_path / "a.db")
        with pytest.raises(tempgraph.TempgraphError, match="has gone; run again"):
            kb.ingest(wire, date="2021", scheduler=address, progress=killing(scheduler))


def test_a_cluster_that_loses_every_worker_stops_with_an_error(
    cluster, wire, tmp_path, monkeypatch
):
    address, _, workers = cluster
    monkeypatch.setattr("tempgraph.workers._WAIT_FOR_WORKERS_SECONDS", 1)

    def kill_all(_):
        for worker in workers:
            worker.kill()

    with (
        tempgraph.connect(tmp_path / "a.db") as kb,
        pytest.raises(tempgraph.TempgraphError, match="has no workers"),
    ):
        kb.ingest(wire, scheduler=address, progress=kill_all)
