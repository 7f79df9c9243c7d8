import json
import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest


def objects(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_from_folder_to_timeline(run, examples, tmp_path):
    assert "6 added" in run("ingest", examples).stderr
    listing = run("events", "--lemma", "collapse", "--during", "2021-03")
    assert re.search(r"^2021-03-10 +happened +collapsed ", listing.stdout, re.MULTILINE)
    assert "left out" in run("timeline", "-o", "out.html").stderr
    assert "footbridge" in (tmp_path / "out.html").read_text(encoding="utf-8")


def test_json_has_the_documented_keys(run):
    (document,) = objects(
        run("analyze", "-", "--date", "2021-06-15", stdin="He might leave today.")
    )
    assert document.keys() >= {
        "id",
        "language",
        "date",
        "text",
        "events",
        "times",
        "modals",
        "links",
    }
    keys = "id start end text lemma class tense aspect polarity modality status factuality sources"
    assert document["events"][0].keys() >= {*keys.split(), "participants", "when", "confidence"}
    assert list(document["events"][0]["when"]) == [
        "earliest",
        "latest",
        "latest_start",
        "earliest_end",
    ]
    assert document["links"][0].keys() >= {
        "kind",
        "source",
        "target",
        "relation",
        "confidence",
        "origin",
    }


def test_listing_and_removing(run, examples):
    run("ingest", examples / "wire.jsonl")
    assert run("remove", "wire-0611", "nowhere").returncode == 1
    assert run("remove", "wire-0902").stderr == "1 removed\n"
    assert [entry["id"] for entry in objects(run("documents", "--json"))] == [
        "wire-0611",
        "wire-1015",
    ]
    assert re.match(r"2021-06-11 +en +\d+  wire-0611", run("documents").stdout)


def test_piped_rows_with_named_columns(run):
    rows = "Written;Body\n2021-06-15;The mill closed yesterday.\n"
    options = ["--input-format", "csv", "--text-column", "body", "--date-column", "written"]
    (document,) = objects(run("analyze", "-", *options, stdin=rows))
    assert document["times"][0]["value"] == "2021-06-14"
    assert "1 added" in run("ingest", "-", *options, stdin=rows).stderr


def test_a_conllu_files_own_trees_are_used(run):
    words = [("Ana", "Ana", "PROPN", 2, "obj"), ("sank", "scuttle", "VERB", 0, "root")]
    rows = [
        f"{number}\t{form}\t{lemma}\t{tag}\t_\t_\t{head}\t{label}\t_\t_"
        for number, (form, lemma, tag, head, label) in enumerate(words, 1)
    ]
    (document,) = objects(run("analyze", "-", "--input-format", "conllu", stdin="\n".join(rows)))
    assert [event["lemma"] for event in document["events"]] == ["scuttle"]


def test_a_terminal_shows_a_bar_and_then_the_summary(examples, tmp_path):
    ours, theirs = os.openpty()
    line = [sys.executable, "-m", "tempgraph", "ingest", examples / "wire.jsonl"]
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "120"}
    with subprocess.Popen(line, cwd=tmp_path, stderr=theirs, env=environment):
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while more := os.read(ours, 4096):
                shown += more
    os.close(ours)
    assert re.search(rb"100%.*3 added, 0 replaced, 0 unchanged, 0 failed; ", shown, re.DOTALL)


def test_bad_inputs_are_named_and_the_rest_go_on(run, tmp_path):
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n\x00")
    (tmp_path / "b.xlsx").write_text("The mill closed.")
    lines = [
        '\ufeff{"Text": "It closed.", "ID": 7}',
        "",
        "{oops",
        '{"text": "It sank.", "date": "soon"}',
    ]
    (tmp_path / "c.jsonl").write_bytes("\r".join(lines).encode())
    result = run("analyze", "a.png", "b.xlsx", "c.jsonl", "missing.txt")
    assert ([document["id"] for document in objects(result)], result.returncode) == (["7"], 1)
    causes = [
        "a.png: not UTF-8",
        "b.xlsx: .xlsx files are not read; save it as .csv",
        "c.jsonl:3: not one JSON",
        "c.jsonl:4: its date",
        "missing.txt: No such",
    ]
    for line, cause in zip(result.stderr.splitlines(), causes, strict=True):
        assert line.startswith(f"error: {cause}")


def test_the_user_is_told_once_how_to_give_a_date(run, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text("The mill closed yesterday.")
    assert run("analyze", "a.txt", "b.txt").stderr.count("--date") == 1


def test_timeml_out_and_in(run, tmp_path):
    written = run("analyze", "-", "--format", "timeml", stdin="The mill closed in 2019.")
    assert "cannot hold" in written.stderr
    (tmp_path / "a.tml").write_text(written.stdout, encoding="utf-8")
    (document,) = objects(run("analyze", "a.tml"))
    assert (document["date"], document["text"]) == (None, "The mill closed in 2019.")
    assert document["events"][0]["when"]["earliest"] == "2019-01-01"


def test_events_as_json_and_as_counts(run, archive):
    (event,) = objects(
        run("events", "--db", archive, "--lemma", "recover", "--status", "all", "--json")
    )
    assert (event["status"], event["document"].endswith("collapse.txt")) == ("possible", True)
    counts = objects(run("events", "--db", archive, "--frequency", "--json", "--lemma", "resign"))
    assert counts == [{"lemma": "resign", "count": 3}]


@pytest.mark.parametrize(
    "arguments",
    [
        ["events"],
        ["timeline", "-o", "a.html"],
        ["ingest", "nowhere"],
        ["documents"],
        ["remove", "a"],
    ],
)
def test_a_mistake_makes_no_store(run, tmp_path, arguments):
    result = run(*arguments)
    assert (result.returncode, result.stderr[:7], list(tmp_path.iterdir())) == (1, "error: ", [])
