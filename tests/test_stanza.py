import json
import os
import subprocess
import sys
from importlib.util import find_spec

import msgspec
import pytest
import stanza_models
from stanza_models import TEXT

import tempgraph

needs_stanza = pytest.mark.skipif(
    not (find_spec("stanza") or os.environ.get("TEMPGRAPH_TEST_ALL")),
    reason="the stanza extra is not installed",
)


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stanza")
    subprocess.run([sys.executable, stanza_models.__file__], cwd=folder, check=True)
    return folder


def check(events, times):
    assert {(event["text"], event["status"]) for event in events} >= {
        ("tentou", "happened"),
        ("fechar", "possible"),
        ("ruiu", "happened"),
        ("fugiu", "reported"),
    }
    spans = [*events, *times, *(p for event in events for p in event["participants"])]
    assert [TEXT[span["start"] : span["end"]] for span in spans] == [s["text"] for s in spans]
    assert "A ponte do porto" in [span["text"] for span in spans]


@needs_stanza
def test_the_same_rules_run_on_stanzas_trees(models, run, monkeypatch):
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(models))
    document = json.loads(run("analyze", "-", "--parser", "stanza", stdin=TEXT).stdout)
    check(document["events"], document["times"])
    assert "rule:after" in [link["origin"] for link in document["links"]]
    missing = run("analyze", "-", "--parser", "stanza", stdin="The mill closed on Monday.")
    assert "stanza.download('en')" in missing.stderr


@needs_stanza
def test_a_stanza_document_is_read(models):
    import stanza

    def parse(processors):
        return stanza.Pipeline("pt", str(models), processors=processors, download_method=None)(TEXT)

    parsed = parse("tokenize,mwt,pos,lemma,depparse")
    assert [word.text for word in parsed.sentences[0].tokens[6].words] == ["em", "a"]
    document = msgspec.to_builtins(tempgraph.analyze(parsed))
    check(document["events"], document["times"])
    with pytest.raises(tempgraph.InputError, match="not parsed"):
        tempgraph.analyze(parse("tokenize"))


def test_stanza_is_not_imported_unasked():
    code = "import sys, tempgraph; tempgraph.analyze('It sank.'); print('stanza' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
