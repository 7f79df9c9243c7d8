import json
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from lxml import html
from strategies import documents

import tempgraph
from tempgraph.store import database
from tempgraph.store.database import Provenance, Store


@pytest.fixture
def kb(tmp_path):
    with tempgraph.connect(tmp_path / "case.db") as opened:
        yield opened


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


@given(documents())
def test_round_trip(document):
    with closing(Store("sqlite://", create=True)) as store:
        store.write(document, Provenance("origin", "fingerprint"))
        assert store.read(document.id) == document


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


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("CREATE TABLE documents (x)", "not a tempgraph store"),
        ("CREATE TABLE tempgraph_format AS SELECT 99 AS version", "newer"),
    ],
)
def test_another_database_is_refused_untouched(tmp_path, script, cause):
    path = tmp_path / "other.db"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
    before = path.read_bytes()
    with pytest.raises(tempgraph.StoreError, match=cause):
        tempgraph.connect(path)
    assert path.read_bytes() == before


def test_a_timeline_is_in_order_and_needs_nothing_else(archive):
    with tempgraph.connect(archive) as kb:
        page = html.fromstring(kb.timeline().html())
    assert page.xpath("//h3/text()")[:2] == ["1974", "2008-09"]
    assert not page.xpath("//*[@src or @href] | //script")
    assert "left out" in page.xpath("string(//p[@class='note'])")


def test_text_stays_text_in_a_timeline(kb, tmp_path):
    attack = "<img src=x onerror=alert(1)> $title"
    record = {"id": attack, "text": f"The {attack} mill closed in 2019."}
    kb.ingest(write(tmp_path / "a.jsonl", json.dumps(record)), language="en")
    page = html.fromstring(kb.timeline(title=attack).html())
    assert not page.xpath("//img")
    assert page.xpath("string(//cite)") == page.xpath("string(//h1)") == attack
