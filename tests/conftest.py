import subprocess
import sys
from pathlib import Path

import pytest
from databases import store_location  # noqa: F401
from hypothesis import settings

import tempgraph

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parent.parent / "examples"


@pytest.fixture(scope="session")
def archive(examples, tmp_path_factory):
    """A store of the example archive, for tests that only read."""
    path = tmp_path_factory.mktemp("archive") / "archive.db"
    with tempgraph.connect(path) as kb:
        kb.ingest(examples)
    return path


@pytest.fixture
def run(tmp_path):
    def command(*arguments, stdin=None):
        line = [sys.executable, "-m", "tempgraph", *map(str, arguments)]
        return subprocess.run(
            line, cwd=tmp_path, input=stdin, capture_output=True, encoding="utf-8"
        )

    return command
