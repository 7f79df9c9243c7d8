import json
import re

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


def test_a_result_depends_on_neither_its_company_nor_the_jobs(run, examples):
    together = objects(run("analyze", examples, "--jobs", "2"))
    assert together == objects(run("analyze", examples, "--jobs", "1"))
    assert objects(run("analyze", examples / "wire.jsonl")) == together[3:]


def test_bad_inputs_are_named_and_the_rest_go_on(run, tmp_path):
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n\x00")
    (tmp_path / "b.html").write_text("<p>The mill closed.</p>")
    lines = [
        '\ufeff{"Text": "It closed.", "ID": 7}',
        "",
        "{oops",
        '{"text": "It sank.", "date": "soon"}',
    ]
    (tmp_path / "c.jsonl").write_bytes("\r".join(lines).encode())
    result = run("analyze", "a.png", "b.html", "c.jsonl", "missing.txt")
    assert ([document["id"] for document in objects(result)], result.returncode) == (["7"], 1)
    causes = [
        "a.png: not UTF-8",
        "b.html: .html",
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
    "arguments", [["events"], ["timeline", "-o", "a.html"], ["ingest", "nowhere"]]
)
def test_a_mistake_makes_no_store(run, tmp_path, arguments):
    result = run(*arguments)
    assert (result.returncode, result.stderr[:7], list(tmp_path.iterdir())) == (1, "error: ", [])
