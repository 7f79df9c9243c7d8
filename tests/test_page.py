"""The timeline page in Chromium, as a file and as served."""

# ruff: noqa: F811

import pytest
from browsing import browser, page  # noqa: F401
from fastapi.testclient import TestClient
from playwright.sync_api import expect
from stories import HOSTILE, case, hostile, keep, story, told

import tempgraph
from benchmarks.serving import running_server
from tempgraph.publish import live
from tempgraph.servers.app import create_app
from tempgraph.servers.service import Service

expect.set_options(timeout=30_000)


@pytest.fixture
def kb(tmp_path):
    with tempgraph.connect(tmp_path / "case.db") as store:
        yield keep(store, case())


@pytest.fixture
def show(page, tmp_path):
    def open_offline(timeline):
        timeline.save(tmp_path / "timeline.html")
        page.context.set_offline(True)
        page.goto((tmp_path / "timeline.html").as_uri())
        expect(page.locator("#chart .entry button").first).to_be_visible()

    return open_offline


def rows(page, section="chronology"):
    return page.locator(f"#{section} button.open")


def drawn(page, text):
    return page.locator("#chart .vis-item", has_text=text)


def test_filter_search_and_open(kb, show, page):
    show(kb.timeline())
    expect(page.locator("#summary")).to_contain_text("3 could not be placed. 1 left out by status")
    expect(rows(page, "ordered")).to_have_text(["Divers searched the pond", "Divers found the key"])
    page.get_by_label("planned").check()
    page.get_by_role("checkbox", name="happened").uncheck()
    expect(rows(page)).to_have_count(3)
    expect(drawn(page, "roof")).to_have_count(0)
    page.get_by_label("Search").fill("POLÍCE")
    expect(rows(page)).to_have_text(["A van crossed the yard"])
    drawn(page, "van").locator("button").click()
    panel = page.locator("#details")
    expect(panel.locator("mark")).to_have_text("crossed")
    for text in ("Engineers inspected the mill.", "the police: asserts it", "is 2021-03-10T18:40"):
        expect(panel).to_contain_text(text)


def test_a_month_is_drawn_as_a_month_and_each_status_has_a_shape(kb, show, page):
    show(kb.timeline(after="2000", status="all"))
    month, year = (drawn(page, text).bounding_box()["width"] for text in ("inspected", "hall"))
    assert month / year == pytest.approx(31 / 365, rel=0.1)
    expect(page.locator("#chart .between")).to_contain_text("The panel heard witnesses")
    shapes = page.locator("#statuses path").evaluate_all(
        "(all) => all.map((p) => p.getAttribute('d'))"
    )
    assert len(set(shapes)) == len(shapes) == 4


def test_a_dispute_shows_both_quotes(kb, show, page):
    claim = told("Ana Reis {resigned}", "2021-03-10", "reported", "the mayor")
    denial = told("Ana Reis {resigned}", "2021-03-10", "denied", "her lawyer")
    show(keep(kb, story("memo", claim, denial)).timeline())
    rows(page).filter(has_text="resigned").click()
    expect(page.locator("#details .warning")).to_contain_text("whether it took place")
    expect(page.locator("#chronology")).to_contain_text("reported by the mayor / denied by her")
    expect(page.locator("#details blockquote")).to_have_count(2)
    expect(page.locator("#details")).to_contain_text("her lawyer: denies it")


def test_lanes(kb, show, page):
    show(keep(kb, story("memo", told("Engineers {left}", "2020"))).timeline())
    lanes = page.locator("#chart .vis-label:visible")
    page.get_by_label("Lanes").select_option("By document")
    expect(lanes).to_have_text(["case", "memo"])
    page.get_by_label("Lanes").select_option("By participant")
    expect(lanes.first).to_have_text("Engineers")


def test_the_keyboard_moves_the_chart_and_opens_an_entry(kb, show, page):
    show(kb.timeline(after="2000"))
    page.locator("#chart").focus()
    page.keyboard.press("Tab")
    label = page.evaluate("document.activeElement.querySelector('span').textContent")
    page.keyboard.press("Enter")
    expect(page.locator("#details h2")).to_have_text(label)
    page.keyboard.press("Escape")
    expect(drawn(page, label).locator("button")).to_be_focused()
    page.keyboard.press("ArrowRight")
    expect(page.locator("#earlier")).to_have_text("← 1 earlier")
    page.keyboard.press("-")
    expect(page.locator("#earlier")).to_be_hidden()


def test_hostile_text_stays_text_at_phone_width(kb, show, page):
    page.set_viewport_size({"width": 360, "height": 700})
    timeline = keep(kb, hostile()).timeline(title=HOSTILE)
    show(timeline)
    page.get_by_label("Lanes").select_option("By document")
    expect(rows(page)).to_have_text([entry.clause for entry, _ in timeline.placed])
    rows(page).filter(has_text="clerk").click()
    expect(page.locator("#details mark")).to_have_text("wrote")
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_crowd_is_clustered_but_printed_whole(kb, show, page):
    for year in range(2000, 2006):
        crowd = (
            told(f"Crew {year}x{n} {{worked}} 😀 {n}", f"{year}-{n % 12 + 1:02}")
            for n in range(100)
        )
        keep(kb, story(str(year), *crowd))
    show(kb.timeline(lemma="worked"))
    counts = map(int, page.locator("#chart .cluster").all_text_contents())
    singles = page.locator("#chart .entry").count()
    assert (singles < 100, singles + sum(counts)) == (True, 600)
    page.locator("#chart .cluster button").nth(1).click()
    page.locator("#details button.open").first.click()
    expect(page.locator("#details mark")).to_have_text("worked")
    expect(rows(page)).to_have_count(100)
    page.evaluate(
        "void (onbeforeprint = () => (printed = document.querySelector('tbody').rows.length))"
    )
    page.pdf()
    assert page.evaluate("printed") == 600


@pytest.fixture
def served(kb, page, tmp_path):
    with running_server(tmp_path / "case.db") as url:
        page.goto(url)
        yield page


def test_the_question_and_sparql_boxes(page, archive):
    with running_server(archive) as url:
        page.goto(url)
        page.get_by_label("Question").fill("Did a van cross the bridge?")
        page.keyboard.press("Enter")
        expect(page.locator("#answer strong")).to_have_text("reported")
        page.locator("#answer button.open").first.click()
        expect(page.locator("#details mark")).to_have_text("crossed")
        page.get_by_text("SPARQL", exact=True).click()
        page.get_by_role("button", name="Run").click()
        expect(page.locator("#solutions tbody tr").first).to_contain_text("opened in 1974")
        page.get_by_label("SPARQL query").fill("SELECT nothing")
        page.get_by_role("button", name="Run").click()
        expect(page.locator("#solutions .warning")).to_be_visible()
        page.get_by_text("Choose events").click()
        page.get_by_label("During").fill("1974")
        page.get_by_role("button", name="Show", exact=True).click()
        expect(rows(page)).to_have_text(["The bridge opened"])


def test_corrections_from_the_page(kb, served):
    panel = served.locator("#details")

    def set_date(text, value):
        served.locator("main button.open", has_text=text).first.click()
        panel.get_by_label("Date").fill(value)
        panel.get_by_role("button", name="Set date").click()

    set_date("apologised", "June 2021")
    expect(panel.locator(".facts")).to_contain_text("June 2021")
    expect(rows(served).last).to_have_text("The owner apologised")
    panel.get_by_label("Other event").select_option("Divers searched the pond")
    panel.get_by_role("button", name="Add link").click()
    expect(served.locator("#corrections summary")).to_have_text("2 corrections")
    set_date("searched", "2020")
    expect(panel.get_by_role("alert")).to_contain_text("“apologised” is before “searched”")
    panel.locator("summary").click()
    panel.get_by_role("button", name="Reject").click()
    expect(served.locator("#corrections summary")).to_have_text("3 corrections")
    panel.get_by_label("Status").select_option("denied")
    panel.get_by_role("button", name="Set status").click()
    expect(panel.locator(".facts")).to_contain_text("denied (corrected)")
    panel.get_by_role("button", name="Hide").click()
    expect(served.locator("main button.open", has_text="searched")).to_have_count(0)
    served.locator("#notice").get_by_role("button", name="Undo").click()
    expect(served.locator("#corrections summary")).to_have_text("4 corrections")
    assert [each.kind for each in kb.corrections()] == ["date", "link", "reject", "status"]


@pytest.fixture
def client(kb, tmp_path):
    return TestClient(create_app(Service(str(tmp_path / "case.db"))), base_url="http://localhost")


@pytest.mark.parametrize("origin", ["http://evil.example", "http://localhost:9", "null"])
def test_another_origin_cannot_write(kb, client, origin):
    kb.hide("case#e2")
    hide = {"kind": "hide", "events": ["case#e1"]}
    assert client.post("/api/corrections", json=hide, headers={"Origin": origin}).status_code == 403
    assert client.delete("/api/corrections/1", headers={"Origin": origin}).status_code == 403
    assert [each["events"] for each in client.get("/api/corrections").json()] == [["case#e2"]]


def test_the_served_page_takes_filters_and_explains_bad_ones(client):
    assert "1 event: 1 dated" in client.get("/?participant=engineers&min_confidence=0.5").text
    assert "is not a date" in client.get("/?during=soon").text
    assert "tg-event" in client.get("/view?document=case").text


def test_a_store_too_large_for_one_page_asks_for_a_choice(kb, monkeypatch):
    monkeypatch.setattr(live, "MOST_EVENTS", 5)
    assert "10 events match" in live.live_page(kb, {})
    assert "events match" not in live.live_page(kb, {"participant": "divers"})
