"""tests/stores holds a store of each format, beside its documents as that release gave them."""

import shutil
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest
import sqlalchemy
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from databases import contents, sql

import tempgraph
from tempgraph.store import database, schema
from tempgraph.store.views import create_views

STORES = Path(__file__).parent / "stores"


def copy_of(version, location):
    """Put the committed store at the location, whichever engine that is on."""
    committed = STORES / f"format-{version}.db"
    if "://" not in location:
        shutil.copy(committed, location)
        return
    tables = sqlalchemy.MetaData()
    with sql(f"sqlite:///file:{committed}?immutable=1&uri=true") as old, sql(location) as new:
        tables.reflect(old)
        tables.create_all(new)
        for table in tables.sorted_tables:
            if rows := old.execute(table.select()).mappings().all():
                new.execute(table.insert(), rows)
        if version == schema.FORMAT_VERSION:
            create_views(new)
        new.exec_driver_sql("SELECT setval('documents_key_seq', max(key)) FROM documents")


@pytest.mark.parametrize("version", range(1, schema.FORMAT_VERSION + 1))
def test_every_format_opens_whole(store_location, version, examples):
    copy_of(version, store_location)
    lines = (STORES / f"format-{version}.jsonl").read_bytes()
    expected = msgspec.json.Decoder(tempgraph.Document).decode_lines(lines)
    with tempgraph.connect(store_location, create=False) as kb:
        assert [kb.document(name) for name in kb.documents()] == expected
        assert [e.document for e in kb.events(lemma="resign", participant="minister")] == [
            "wire-0902"
        ]
        assert len(kb.corrections()) == (1 if version > 1 else 0)
        assert kb.ingest(examples / "2021-04-20-chair-resigns.txt").added == 1
    with sql(store_location) as connection:
        related = connection.exec_driver_sql("SELECT DISTINCT document FROM entailed_links")
        assert len(related.all()) == len(expected) + 1
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


def test_a_failed_upgrade_leaves_the_old_store(store_location, monkeypatch):
    copy_of(1, store_location)
    before = contents(store_location)
    monkeypatch.setattr(database, "part_rows", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        tempgraph.connect(store_location)
    assert contents(store_location) == before


def test_a_current_store_opens_without_alembic(tmp_path):
    script = "import sys, tempgraph; tempgraph.connect('a.db'); print('alembic' in sys.modules)"
    for _ in ("new", "existing"):
        assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path) == b"False\n"
