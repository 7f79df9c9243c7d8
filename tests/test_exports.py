"""Each export is opened with a program that people open such files with."""

# ruff: noqa: F811

import csv
import json
import shutil
import subprocess

import pytest
from browsing import CONSUMERS, browser, need, npm_file, page  # noqa: F401
from lxml import html
from markdown_it import MarkdownIt
from stories import HOSTILE, case, hostile, keep, story, told

import tempgraph
from tempgraph.errors import InputError
from tempgraph.publish.files import read_web_file
from tempgraph.query.wording import one_line

PLAIN = one_line(HOSTILE)
UNPLACED = "3 could not be placed"


@pytest.fixture(scope="module")
def kb(tmp_path_factory):
    with tempgraph.connect(tmp_path_factory.mktemp("exports") / "case.db") as store:
        yield keep(store, case(), hostile())


@pytest.fixture
def export(kb, tmp_path):
    def save(suffix):
        kb.timeline(title=HOSTILE).save(path := tmp_path / f"timeline.{suffix}")
        return path

    return save


def read_with_node(path):
    npm_file("ical.js")
    return json.loads(subprocess.check_output(["node", CONSUMERS / "read.mjs", path]))


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["event"]: row for row in csv.DictReader(file)}


def test_csv(export):
    rows = rows_of(export("csv"))
    facts = ("start", "end", "granularity", "status", "source")
    assert [rows["Engineers inspected the mill"][name] for name in facts] == [
        "2019-10-01", "2019-10-31", "month", "happened", "",
    ]  # fmt: skip
    assert [rows["A van crossed the yard"][name] for name in facts[2:]] == [
        "minute",
        "reported",
        "the police",
    ]
    assert rows["Divers found the key"]["order"] == "sequence 1, step 2"
    assert UNPLACED in next(iter(rows.values()))["note"]


def test_a_spreadsheet_runs_no_formula(tmp_path):
    need(shutil.which("ssconvert"), "needs Gnumeric's ssconvert on the PATH")
    sources = ["=6*7", "+6*7", "-6*7", "@SUM(6*7)", " =6*7"]
    events = [told(f"Crew {n} {{worked}}", None, "reported", s) for n, s in enumerate(sources)]
    with tempgraph.connect(tmp_path / "sums.db") as store:
        keep(store, story("=6*7", *events)).timeline().save(tmp_path / "in.csv")
    subprocess.run(["ssconvert", "in.csv", "out.csv"], cwd=tmp_path, check=True)
    rows = rows_of(tmp_path / "out.csv").values()
    assert [row["source"].lstrip("'") for row in rows] == [each.strip() for each in sources]
    assert {row["document"].lstrip("'") for row in rows} == {"=6*7"}


def test_icalendar(export):
    calendar = read_with_node(path := export("ics"))
    spans = {event["summary"]: (event["start"], event["end"]) for event in calendar["events"]}
    assert spans["[happened] Engineers inspected the mill (October 2019)"] == (
        "2019-10-01",
        "2019-11-01",
    )
    assert spans["[happened] The roof collapsed"] == ("2021-03-10", "2021-03-11")
    assert spans["[reported] A van crossed the yard"] == (
        "2021-03-10T18:40:00",
        "2021-03-10T18:41:00",
    )
    assert any(f"reported by {PLAIN}" in event["description"] for event in calendar["events"])
    assert len({event["uid"] for event in calendar["events"]}) == 8
    assert UNPLACED in calendar["description"]
    assert "1 more could not be placed" in calendar["description"]
    assert max(map(len, path.read_bytes().split(b"\r\n"))) <= 75


def test_graphml(export):
    graph = read_with_node(export("graphml"))
    nodes = {node["key"]: node["attributes"] for node in graph["nodes"]}
    (edge,) = graph["edges"]
    assert (nodes[edge["source"]]["label"], edge["attributes"]["relation"]) == (
        "Divers found the key",
        "AFTER",
    )
    (burning,) = (node for node in nodes.values() if node["date"] == "May 2020")
    assert (burning["status"], burning["granularity"], burning["source"]) == (
        "reported",
        "month",
        PLAIN,
    )
    assert UNPLACED in graph["attributes"]["note"]


def test_markdown(export):
    markup = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    shown = html.fromstring(markup.render(export("md").read_text(encoding="utf-8")))
    rows = [[cell.text_content() for cell in row] for row in shown.xpath("//tbody/tr")]
    assert shown.xpath("string(//h1)") == PLAIN
    assert ["October 2019", "Engineers inspected the mill", "happened"] in [r[:3] for r in rows]
    assert next(row[2] for row in rows if row[0] == "May 2020") == f"reported by {PLAIN}"
    assert shown.xpath("//ol/li/strong/text()") == [
        "Divers searched the pond",
        "Divers found the key",
    ]
    assert not shown.xpath("//img | //a | //script")
    assert UNPLACED in shown.text_content()


def test_svg(export, page):
    page.goto(export("svg").as_uri())
    texts = page.locator("text").all_text_contents()
    assert {"480 BC", "October 2019", "reported by the police · case"} <= set(texts)
    assert any(UNPLACED in text for text in texts)
    assert page.evaluate("document.title") == PLAIN
    assert page.locator("parsererror, img, script").count() == 0


def draw_mermaid(page, text):
    page.add_script_tag(path=npm_file("mermaid/dist/mermaid.min.js"))
    draw = "async (text) => { document.body.innerHTML = (await mermaid.render('m', text)).svg }"
    page.evaluate(draw, text)
    return ["".join(text.split()) for text in page.locator("svg text").all_text_contents()]


def test_mermaid(export, kb, page):
    drawn = draw_mermaid(page, export("mmd").read_text(encoding="utf-8"))
    for entry, _ in kb.timeline().placed:
        label = f"{entry.clause} ({entry.standing}, in {one_line(entry.documents[0])})"
        assert {"".join(text.split()) for text in (label, entry.date)} <= set(drawn)
    assert any(UNPLACED.replace(" ", "") in text for text in drawn)
    assert page.locator("img").count() == 0


def test_mermaid_is_cut_to_its_size_limit_and_says_so(tmp_path):
    events = [told(f"Crew {n} {{worked}} {'very ' * 25}hard", f"{1500 + n}") for n in range(400)]
    with tempgraph.connect(tmp_path / "long.db") as store:
        text = keep(store, story("long", *events)).timeline().render("mmd")
    assert len(text) < 50_000
    assert f"The last {400 - text.count('Crew')} dated did not fit" in text


def test_timelinejs(export, kb, page):
    content = json.loads(export("json").read_text(encoding="utf-8"))
    assert [slide["start_date"] for slide in content["events"][:3]] == [
        {"year": -480}, {"year": 1974}, {"year": 2019, "month": 10},
    ]  # fmt: skip
    page.set_content('<div id="t" style="height:700px"></div>')
    page.add_script_tag(path=npm_file("@knight-lab/timelinejs/dist/js/timeline.js"))
    page.evaluate(
        "(content) => { window.t = new TL.Timeline('t', content, {font: null}) }", content
    )
    page.locator(".tl-timemarker").first.wait_for(state="attached")
    assert page.evaluate("t.config.messages.errors") == []
    headlines = page.locator(".tl-slide .tl-headline").all_text_contents()
    assert headlines == [PLAIN, *(entry.clause for entry, _ in kb.timeline().placed)]
    slides = page.locator(".tl-storyslider").text_content()
    assert all(text in slides for text in (UNPLACED, "October 2019", f"reported by {PLAIN}"))
    assert page.locator(".tl-slide :is(img, a)").count() == 0


@pytest.mark.parametrize("suffix", ["html", "csv", "ics", "svg", "mmd", "md", "graphml"])
def test_an_empty_timeline_says_so(kb, suffix):
    assert "0 events" in kb.timeline(lemma="fly").render(suffix)


def test_timelinejs_cannot_be_empty(kb, tmp_path):
    with pytest.raises(InputError, match="needs a dated event"):
        kb.timeline(lemma="apologised").save(tmp_path / "empty.json")
    assert not (tmp_path / "empty.json").exists()


def test_the_bundled_library_is_the_published_one():
    published = npm_file("vis-timeline/standalone/umd/vis-timeline-graph2d.min.js")
    assert read_web_file(f"vendor/{published.name}") == published.read_text(encoding="utf-8")
