import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from stories import HOSTILE, case, hostile, keep, story, told

import tempgraph
from tempgraph import calendar
from tempgraph.document import When
from tempgraph.publish.document_view import view_fragment
from tempgraph.publish.placement import date_label, place
from tempgraph.query.stored import StoredEvent
from tempgraph.query.wording import clause


@pytest.fixture
def kb(tmp_path):
    with tempgraph.connect(tmp_path / "case.db") as store:
        yield store


@pytest.fixture
def lines(kb, tmp_path):
    def read(text, **filters):
        (tmp_path / "a.txt").write_text(text, encoding="utf-8")
        kb.ingest(tmp_path / "a.txt", date="2021-06-15", jobs=1)
        return sorted((entry.clause, entry.standing) for entry in kb.timeline(**filters))

    return read


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("The board met on Monday and postponed the repairs.", "met", "The board met"),
        (
            "The board met and postponed the repairs.",
            "postponed",
            "The board postponed the repairs",
        ),
        ("In 2019, the mill, which was old, did not open.", "open", "The mill did not open"),
        ("The men were seized and taken away.", "taken", "The men were taken away"),
        ("Divers tried to recover the van.", "recover", "Divers … to recover the van"),
        ("Police found the man who stole the van.", "stole", "The man stole the van"),
        ("A polícia fechou ontem a fábrica.", "fechou", "A polícia fechou a fábrica"),
    ],
)
def test_a_clause_has_who_did_what_and_no_date(text, word, expected):
    document = tempgraph.analyze(text, language="pt" if "ontem" in text else "en")
    event = next(event for event in document.events if event.text == word)
    assert clause(StoredEvent.of(event, document)) == expected


def test_an_event_stored_without_a_clause_is_told_by_its_participants():
    document = case()
    document.events[1].clause = []
    assert clause(StoredEvent.of(document.events[1], document)) == "Engineers inspected"


def test_a_saying_is_the_source_of_what_was_said(lines):
    text = "Police said that a van crossed the bridge."
    assert lines(text) == [("A van crossed the bridge", "reported by Police")]
    assert lines(text, lemma="say") == [(text[:-1], "happened")]


def test_a_dated_saying_stays_when_what_was_said_is_left_out(lines):
    text = "On 3 May 2021 the mayor said that she might resign."
    assert [standing for _, standing in lines(text)] == ["happened"]


def test_a_negated_clause_is_not_denied_again(lines):
    (entry,) = lines("The minister said that the office never received the money.")
    assert entry == ("The office never received the money", "denial by the minister")


def test_one_entry_tells_a_chain_of_verbs(lines):
    assert lines("The workers managed to open the gate.") == [
        ("The workers managed to open the gate", "happened")
    ]


def test_hiding_an_event_does_not_bring_out_the_saying(kb, lines):
    lines("Police said that a van crossed the bridge.")
    kb.hide(kb.events(lemma="cross")[0])
    assert list(kb.timeline(status="all")) == []


def test_placed_then_ordered_then_loose(kb):
    timeline = keep(kb, case()).timeline()
    assert [(entry.date, entry.granularity) for entry, _ in timeline.placed] == [
        ("1974", "year"),
        ("October 2019", "month"),
        ("9 March 2021", "day"),
        ("10 March 2021", "day"),
        ("10 March 2021, 18:40", "minute"),
        ("between 15 March and 28 May 2021", "range of days"),
    ]
    assert [[entry.ref for entry in each] for each in timeline.sequences] == [
        ["case#e7", "case#e8"]
    ]
    assert [entry.ref for entry in timeline.loose] == ["case#e9"]
    assert timeline.summary() == (
        "9 events: 6 dated, 3 could not be placed. 1 left out by status (1 planned)."
    )


def test_a_list_claims_only_the_order_that_is_known(kb):
    events = [told(f"Crew {n} {{worked}}", "2020" if n == 1 else None) for n in range(1, 6)]
    links = [("e3", "AFTER", "e1"), ("e3", "STARTS_BEFORE", "e2"), ("e3", "BEFORE", "e4")]
    timeline = keep(kb, story("s", *events, links=links)).timeline()
    assert [[e.ref for e in each] for each in timeline.sequences] == [["s#e1", "s#e3", "s#e2"]]
    assert [entry.ref for entry in timeline] == ["s#e1", "s#e3", "s#e2", "s#e4", "s#e5"]


def test_the_page_holds_no_status_that_was_ruled_out(kb):
    keep(kb, case())
    assert "The council builds a hall" in kb.timeline().html()
    assert "inspected the mill" not in kb.timeline(status="planned").html()


@pytest.mark.parametrize(
    ("bounds", "label"),
    [
        (("2021-03-08", "2021-03-10", "2021-03-10", "2021-03-08"), "between 8 and 10 March 2021"),
        (("2021-03-08", "2021-05-31", "2021-03-08", "2021-05-01"), "8 March to 31 May 2021"),
        (("2001-01-01", "2005-05-15", "2005-05-15", "2001-01-01"), "between 2001 and 15 May 2005"),
        (("2021-03-08T18:40", "2021-03-09", "2021-03-09", "2021-03-08T18:40"),
         "between 8 March 2021, 18:40 and 9 March 2021"),
        (("1864-01-01", "2009-12-19", "1864-12-31", "1865-04-09"),
         "between 1864 and 19 December 2009"),
        (("2016-01-01", None, "2016-12-31", "2016-01-01"), "began 2016"),
        ((None, "2016-02-29", "2016-02-29", "2016-02-01"), "ended February 2016"),
        ((None, None, "1939-12-31", "1940-01-01"), "ongoing 1939 to 1940"),
        ((None, None, "2019-12-31", "2019-01-01"), "ongoing 2019"),
        (("-0479-01-01", "-0479-12-31", "-0479-12-31", "-0479-01-01"), "480 BC"),
        ((None, "2021-06-15", "2021-06-15", None), "by 15 June 2021"),
        (("2021-06-15", None, None, "2021-06-15"), "15 June 2021 or later"),
        ((None, None, None, None), "undated"),
    ],
)  # fmt: skip
def test_dates_in_words(bounds, label):
    assert date_label(When(**dict(zip(When.__struct_fields__, bounds, strict=True)))) == label


@given(st.datetimes(), st.sampled_from([(4, "year"), (7, "month"), (10, "day"), (16, "minute")]))
def test_a_value_is_placed_at_its_own_grain(moment, cut):
    span = calendar.interval(moment.isoformat()[: cut[0]])
    first, last = calendar.lower_bound(span.start), calendar.upper_bound(span.end)
    found = place(When(earliest=first, latest=last, latest_start=last, earliest_end=first))
    assert found == (span.start, span.end, "in", cut[1])


def test_the_document_view_marks_the_text_and_draws_its_links():
    text = "Police said that the van might cross the bridge on 3 May 2021."
    view = html.fromstring(view_fragment(tempgraph.analyze(text)))
    assert view.xpath("string(//div[@class='tg-text'])") == text
    marked = {
        kind: view.xpath(f"//div/span[@class='tg-{kind}']/text()")
        for kind in ("event", "time", "cue")
    }
    assert (marked["event"], marked["time"]) == (["said", "cross"], ["3 May 2021"])
    assert "might" in marked["cue"]
    assert {"evidential", "is included"} <= set(
        view.xpath("//span[contains(@class, 'tg-link')]/i/text()")
    )


def test_the_document_view_keeps_text_as_text_and_wraps_it():
    document = hostile()
    view = html.fromstring(view_fragment(document))
    shown = "".join(line.text_content() for line in view.xpath("//div[@class='tg-text']"))
    assert "".join(shown.split()) == "".join(document.text.replace("\x01", "").split())
    assert not view.xpath("//img | //script")
    assert view.xpath("string(//strong)").startswith(HOSTILE[:40])
    assert "more characters are not shown" in view_fragment(document, limit=10)


def test_commands_write_files_and_name_what_they_cannot(run, tmp_path):
    with tempgraph.connect(tmp_path / "tempgraph.db") as kb:
        keep(kb, case())
    assert "3 could not be placed" in run("timeline", "-o", "out.CSV").stderr
    assert "inspected" in (tmp_path / "out.CSV").read_text(encoding="utf-8")
    refused = run("timeline", "-o", "csv")
    assert (refused.returncode, ".graphml" in refused.stderr) == (1, True)
    run("view", "case", "-o", "case.html")
    assert "tg-event" in (tmp_path / "case.html").read_text(encoding="utf-8")
