import contextlib
import os
import shutil
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from linked import put, story

import tempgraph
from tempgraph.query.sparql.running import run
from tempgraph.store.rdf import disk_index, index
from tempgraph.store.rdf.snapshots import private_folder

LEMMAS = "SELECT ?lemma { ?e tg:lemma ?lemma } ORDER BY ?lemma"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "tempgraph"


@pytest.fixture
def kb(tmp_path):
    with tempgraph.connect(tmp_path / "case.db") as kb:
        put(kb, story("one", ["sail"]))
        yield kb


def lemmas(kb):
    return [row["lemma"] for row in kb.sparql(LEMMAS)]


def snapshots(kb):
    return [path for path in disk_index.index_folder(kb._store).iterdir() if path.is_dir()]


def test_it_follows_the_store_and_reads_only_what_changed(store_location):
    with tempgraph.connect(store_location) as kb, tempgraph.connect(store_location) as other:
        assert lemmas(kb) == []
        put(other, story("one", ["sail"]), story("two", ["sink"]), story("three", ["swim"]))
        assert lemmas(kb) == ["sail", "sink", "swim"]
        put(other, story("two", ["float"]))
        other.remove("three")
        told = []
        kb.update_index(lambda *progress: told.append(progress))
        assert told == [(0, 1)]
        assert lemmas(kb) == lemmas(other) == ["float", "sail"]
        assert len(kb.sparql("SELECT ?g { GRAPH ?g {} }")) == 2
        other.set_status("one#sail", "denied")
        assert not kb.sparql("ASK { ?e a sem:Event ; tg:lemma 'sail' }")
        [snapshot] = snapshots(kb)
        assert stat.S_IMODE(snapshot.parent.stat().st_mode) == 0o700


def test_many_documents_are_loaded_in_bulk(kb, monkeypatch):
    monkeypatch.setattr(index, "_FEW_QUADS", 10)
    monkeypatch.setattr(index, "_DOCUMENTS_AT_ONCE", 2)
    assert lemmas(kb) == ["sail"]
    put(kb, story("one", ["a"]), story("two", ["b"]), story("three", ["c"]))
    assert lemmas(kb) == ["a", "b", "c"]


def test_it_is_safe_to_delete_or_damage(kb, tmp_path):
    assert lemmas(kb) == ["sail"]
    shutil.rmtree(tmp_path / "case.db-sparql")
    assert lemmas(kb) == ["sail"]
    for damage in (os.remove, lambda path: path.write_text("x")):
        damage(max(snapshots(kb)[0].glob("*.sst")))
        with tempgraph.connect(tmp_path / "case.db") as other:
            assert lemmas(other) == ["sail"]


def test_another_store_at_the_same_path_is_not_mistaken(tmp_path):
    for words in (["sail", "sink"], ["swim"], ["a", "b", "c"]):
        with tempgraph.connect(tmp_path / "case.db") as kb:
            put(kb, *(story(word, [word]) for word in words))
            assert lemmas(kb) == words
        (tmp_path / "case.db").unlink()


def test_a_query_under_way_neither_blocks_an_update_nor_sees_it(kb, tmp_path):
    with run(kb._index, LEMMAS) as unread, tempgraph.connect(tmp_path / "case.db") as other:
        put(other, story("one", ["sink"]))
        assert lemmas(other) == ["sink"]
        assert len(snapshots(kb)) == 2
        assert [row["lemma"].value for row in unread] == ["sail"]
    put(kb, story("one", ["swim"]))
    assert lemmas(kb) == ["swim"]
    assert len(snapshots(kb)) == 1


def test_a_killed_update_leaves_nothing_behind(kb, tmp_path):
    assert lemmas(kb) == ["sail"]
    put(kb, story("one", ["sink"]))
    code = (
        "import os, tempgraph\n"
        "tempgraph.connect('case.db').update_index(lambda *_: os.kill(os.getpid(), 9))"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == -signal.SIGKILL
    assert len(snapshots(kb)) == 2
    assert lemmas(kb) == ["sink"]
    assert len(snapshots(kb)) == 1


WRITE_AND_READ = """
import sys, tempgraph
from linked import put, story
location, name = sys.argv[1:]
with tempgraph.connect(location) as kb:
    for number in range(4):
        put(kb, story(f"{name}{number}", [name, "other"]))
        found = [row["l"] for row in kb.sparql("SELECT ?l { ?e tg:lemma ?l }")]
        assert found.count(name) == number + 1 and found.count("other") * 2 == len(found), found
"""


def test_processes_and_threads_write_and_query_at_once(store_location):
    with tempgraph.connect(store_location) as kb:
        line = [sys.executable, "-c", WRITE_AND_READ, store_location]
        environment = os.environ | {"PYTHONPATH": os.path.dirname(__file__)}
        processes = [subprocess.Popen([*line, name], env=environment) for name in "ab"]

        def watch(process):
            counts = []
            while not counts or process.returncode is None:
                counts.append(len(lemmas(kb)))
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(0.05)
            return counts == sorted(counts) and process.returncode == 0

        with ThreadPoolExecutor() as pool:
            assert all(pool.map(watch, processes))
        assert len(lemmas(kb)) == 16


@pytest.mark.parametrize("obstacle", ["file", "link", "open folder"])
def test_an_unfit_place_beside_the_store_is_passed_over(tmp_path, cache, obstacle):
    folder, elsewhere = tmp_path / "store", tmp_path / "elsewhere"
    folder.mkdir()
    elsewhere.mkdir()
    {
        "file": (folder / "case.db-sparql").touch,
        "link": lambda: (folder / "case.db-sparql").symlink_to(elsewhere),
        "open folder": lambda: folder.chmod(0o777),
    }[obstacle]()
    with tempgraph.connect(folder / "case.db") as kb:
        put(kb, story("one", ["sail"]))
        assert lemmas(kb) == ["sail"]
    assert len(list(cache.glob("*/snapshot-*"))) == 1
    assert list(elsewhere.iterdir()) == list(folder.glob("*/snapshot-*")) == []


def test_a_folder_is_made_private_and_another_users_is_not_used(tmp_path, monkeypatch):
    (tmp_path / "copied").mkdir(mode=0o755)
    assert stat.S_IMODE(private_folder([tmp_path / "copied"]).stat().st_mode) == 0o700
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    assert private_folder([tmp_path / "copied"]) is None


def test_with_no_private_place_it_is_kept_in_memory(kb, tmp_path, monkeypatch):
    monkeypatch.setattr(disk_index, "private_folder", lambda _: None)
    assert lemmas(kb) == ["sail"]
    put(kb, story("one", ["sink"]))
    assert lemmas(kb) == ["sink"]
    assert not (tmp_path / "case.db-sparql").exists()
