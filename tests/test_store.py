"""Each test runs on SQLite and on PostgreSQL."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from databases import contents, sql
from hypothesis import HealthCheck, given, settings
from msgspec.structs import replace
from samples import word
from sqlalchemy import make_url
from strategies import documents

import tempgraph
from tempgraph.store import database
from tempgraph.store.database import Provenance


@pytest.fixture
def kb(store_location):
    with tempgraph.connect(store_location) as opened:
        yield opened


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def texts(kb):
    return {Path(name).name: kb.document(name).text for name in kb.documents()}


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(documents())
def test_round_trip(kb, document):
    kb._store.write(document, Provenance("origin", repr(document)))
    assert kb.document(document.id) == document


def test_a_stored_document_equals_its_analysis(kb, examples):
    for path in sorted(examples.glob("*.txt")):
        kb.ingest(path)
        analysed = tempgraph.analyze(path.read_text(encoding="utf-8"), id=path.as_posix())
        assert kb.document(path.as_posix()) == analysed


def test_ingesting_again_skips_or_replaces(kb, tmp_path):
    path = write(tmp_path / "a.txt", "The mill closed.")
    assert (kb.ingest(path).added, kb.ingest(path).unchanged) == (1, 1)
    assert kb.ingest(path, date="2021-06-15").replaced == 1
    assert kb.ingest(write(path, "The mill burned.")).replaced == 1
    assert kb.frequencies() == {"burn": 1}


def test_two_files_with_one_name_are_both_kept(kb, tmp_path, monkeypatch):
    for folder, text in (("one", "The mill closed."), ("two", "The mill burned.")):
        monkeypatch.chdir(write(tmp_path / folder / "a.txt", text).parent)
        kb.ingest("a.txt")
    assert len(set(kb.documents())) == 2
    assert kb.frequencies() == {"burn": 1, "close": 1}


def test_records_with_one_id_or_none_are_all_kept(kb, tmp_path):
    records = [
        {"id": "x", "text": "It closed."},
        {"id": "x", "text": "It burned."},
        {"text": "It sank."},
    ]
    path = write(tmp_path / "a.jsonl", "\n".join(map(json.dumps, records)))
    assert kb.ingest(path).added == 3
    write(path, "\n".join(map(json.dumps, [{"text": "It fell."}, *records])))
    report = kb.ingest(path)
    assert (report.added, report.unchanged, len(kb.documents())) == (1, 3, 4)


def test_a_bad_file_raises_after_the_rest_are_stored(kb, tmp_path):
    write(tmp_path / "in" / "b.txt", "The mill closed.")
    (tmp_path / "in" / "a.bin").write_bytes(b"\x89PNG\x00")
    with pytest.raises(tempgraph.InputError, match=r"a\.bin: not UTF-8"):
        kb.ingest(tmp_path / "in")
    assert kb.frequencies() == {"close": 1}


def test_a_failed_write_leaves_the_old_document(kb, tmp_path, monkeypatch):
    path = write(tmp_path / "a.txt", "The mill closed.")
    kb.ingest(path)
    monkeypatch.setattr(database, "part_rows", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        kb.ingest(write(path, "The mill burned."))
    assert kb.document(path.as_posix()).text == "The mill closed."
    assert kb.frequencies() == {"close": 1}


def test_a_packed_file_is_skipped_or_replaced_too(kb, tmp_path):
    path = tmp_path / "a.docx"
    path.write_bytes(word("The mill closed."))
    assert (kb.ingest(path).added, kb.ingest(path).unchanged) == (1, 1)
    path.write_bytes(word("The mill burned."))
    assert (kb.ingest(path).replaced, texts(kb)) == (1, {"a.docx": "The mill burned."})


def test_an_edited_row_with_no_id_is_replaced_but_a_new_batch_is_added(kb, tmp_path):
    path = write(tmp_path / "a.csv", "text\nIt closed.\nIt sank.\nIt sank.")
    assert str(kb.ingest(path)).startswith("2 added, 0 replaced, 1 unchanged")
    assert kb.ingest(write(path, "text\nIt burned.\nIt sank.")).replaced == 1
    assert texts(kb) == {"a.csv:2": "It burned.", "a.csv:3": "It sank."}
    for batch in ("It fell.\nIt rose.", "It sank.\nIt opened."):
        assert kb.ingest(write(path, f"text\n{batch}")).replaced == 0
    assert len(texts(kb)) == 5


def test_naming_the_date_column_later_dates_the_stored_rows(kb, tmp_path):
    path = write(tmp_path / "a.csv", "text,day\nIt closed.,2021-06-15\nIt sank.,2021-06-16")
    kb.ingest(path)
    kb.ingest(path, date_column="day")
    assert [entry.date for entry in kb.catalogue()] == ["2021-06-15", "2021-06-16"]


def test_a_store_in_the_folder_is_not_an_input(tmp_path):
    write(tmp_path / "a.txt", "The mill closed.")
    with tempgraph.connect(tmp_path / "case.db") as kb:
        assert kb.ingest(tmp_path).added == 1


def test_listing_and_removing(kb, examples, store_location):
    empty = contents(store_location)
    kb.ingest(examples / "wire.jsonl")
    first, document = kb.catalogue()[0], kb.document("wire-0611")
    assert (first.id, first.date, first.model) == (document.id, "2021-06-11", document.model)
    assert (first.events, first.file) == (len(document.events), str(examples / "wire.jsonl"))
    with pytest.raises(tempgraph.NotFoundError, match="nowhere"):
        kb.remove(["wire-0611", "nowhere"])
    assert len(kb.documents()) == 3
    kb.remove(kb.documents())
    assert contents(store_location) | {"changes": []} == empty | {"changes": []}
    assert kb.ingest(examples / "wire.jsonl").added == 3


def test_a_removed_text_is_gone_from_the_file(tmp_path):
    with tempgraph.connect(tmp_path / "case.db") as kb:
        kb.ingest(write(tmp_path / "a.txt", "The informant Zebedee fled."))
        kb.remove(kb.documents())
    assert b"zebedee" not in (tmp_path / "case.db").read_bytes().lower()


def test_the_changes_since_a_mark(kb, tmp_path):
    store = kb._store
    paths = [write(tmp_path / f"{name}.txt", "The mill closed.") for name in "abc"]
    kb.ingest(paths)
    mark = store.mark()
    assert store.changes(mark) == (mark, [], [], False)
    kb.remove(str(paths[0]))
    kb.ingest([write(paths[1], "The mill burned."), paths[2]])
    assert store.changes(mark) == (store.mark(), [str(paths[1])], [str(paths[0])], False)
    from_elsewhere = mark._replace(stamp="another")
    assert store.changes(from_elsewhere) == (store.mark(), kb.documents(), [], True)


def test_a_restored_backup_starts_afresh(tmp_path):
    path, backup = tmp_path / "case.db", tmp_path / "backup.db"
    tempgraph.connect(backup).close()
    marks = [None]
    for name in "ab":
        with tempgraph.connect(shutil.copy(backup, path)) as kb:
            kb.ingest(write(tmp_path / f"{name}.txt", "The mill closed."))
            assert kb._store.changes(marks[-1]).is_fresh_start
            marks.append(kb._store.mark())


def test_a_reader_neither_waits_for_a_writer_nor_sees_its_work(kb, tmp_path):
    store, path = kb._store, write(tmp_path / "a.txt", "The mill closed.")
    kb.ingest(path)
    old = kb.document(str(path))
    with store.transaction() as reader:
        assert store.read(old.id, reader) == old
        with store.transaction(writes=True) as writer:
            store.rewrite(writer, replace(old, events=[], links=[]))
            assert kb.document(old.id) == old
        assert store.read(old.id, reader) == old
    assert kb.document(old.id).events == []


def test_writers_that_start_together_lose_nothing(store_location):
    document = tempgraph.analyze("The mill closed in 2019.")

    def fill(writer):
        with tempgraph.connect(store_location) as kb:
            # Every origin wants the same id, and half of them come to every writer.
            origins = [name for n in range(8) for name in (f"all {n}", f"{writer} {n}")]
            return [kb._store.write(replace(document), Provenance(o, "same")) for o in origins]

    with ThreadPoolExecutor(4) as pool:
        outcomes = [outcome for some in pool.map(fill, range(4)) for outcome in some]
    with tempgraph.connect(store_location) as kb:
        stored = [replace(kb.document(name), id=document.id) for name in kb.documents()]
    assert stored == [document] * 40
    assert outcomes.count("added") == 40


def test_a_very_long_word_is_stored(kb, tmp_path):
    name = "".join(chr(0x4E00 + number * 7919 % 20000) for number in range(3000))
    document = tempgraph.analyze("The mill closed.")
    document.events[0].participants[0].text = document.events[0].lemma = name
    kb._store.write(document, Provenance("origin", "fingerprint"))
    assert kb.document(document.id).events[0].participants[0].text == name


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("CREATE TABLE documents (x int)", "not a tempgraph store"),
        ("CREATE TABLE tempgraph_format AS SELECT 99 AS version", "newer"),
    ],
)
def test_another_database_is_refused_untouched(store_location, script, cause):
    def state():
        is_url = "://" in store_location
        return contents(store_location) if is_url else Path(store_location).read_bytes()

    with sql(store_location) as connection:
        connection.exec_driver_sql(script)
    before = state()
    with pytest.raises(tempgraph.StoreError, match=cause):
        tempgraph.connect(store_location)
    assert state() == before


def test_a_store_in_a_read_only_folder_is_read(tmp_path, monkeypatch):
    path, text = tmp_path / "case.db", write(tmp_path / "a.txt", "The mill closed.")
    with tempgraph.connect(path) as owner:
        owner.ingest(text)
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda *_: False)
        reader = tempgraph.connect(path)
    with reader._store.transaction() as connection:
        assert reader._store.ids(connection) == [str(text)]
        assert sorted(tmp_path.iterdir()) == [text, path]
    disturbed = pytest.raises(tempgraph.StoreError, match="ask again")
    with disturbed, reader._store.transaction(), tempgraph.connect(path) as owner:
        owner.remove(str(text))
    with tempgraph.connect(path) as owner:
        owner.ingest(write(text, "The mill burned."))
        assert texts(reader) == {"a.txt": "The mill burned."}


def test_reading_makes_no_store(store_location, tmp_path):
    with pytest.raises(tempgraph.StoreError, match=r"no store|not a tempgraph store"):
        tempgraph.connect(store_location, create=False)
    assert (list(tmp_path.iterdir()), contents(store_location)) == ([], {})


def test_an_error_does_not_show_the_password(tmp_path):
    url = f"postgresql+pg8000://ana:hunter2@/case?unix_sock={tmp_path}/none&password=hunter2"
    with pytest.raises(tempgraph.StoreError, match="ana") as raised:
        tempgraph.connect(url)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("store_location", ["postgresql"], indirect=True)
def test_a_url_may_be_written_as_for_psql(store_location):
    with sql(store_location) as connection:
        folder = connection.exec_driver_sql("SHOW unix_socket_directories").scalar().split(",")[0]
    url = make_url(store_location)
    by_socket = url._replace(host=None, port=None, query={"host": folder, "port": str(url.port)})
    for written in (by_socket, url.set(drivername="postgres", query={"sslmode": "disable"})):
        with tempgraph.connect(written.render_as_string(hide_password=False)) as kb:
            assert kb.documents() == []
