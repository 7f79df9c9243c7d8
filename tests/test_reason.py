from datetime import date, timedelta
from itertools import combinations

import pytest
from graphs import NAMES, always, document, link, merged, worlds_of
from hypothesis import given
from hypothesis import strategies as st
from msgspec import json
from test_algebra import LINKS

import tempgraph
from tempgraph import InputError, Reasoner, When
from tempgraph.reason.conflicts import conflicts
from tempgraph.reason.entailed import MAX_CLOSURE_INTERVALS, entailed_links
from tempgraph.reason.merge import reconcile


def said(steps):
    return [(step.source, step.relation, step.target) for step in steps]


@given(LINKS)
def test_a_link_is_rejected_exactly_when_it_contradicts(links):
    kept = []
    for candidate in links:
        kept += [candidate] if worlds_of([*kept, candidate]) else []
    made = merged(links)
    assert (made.links, len(made.rejected_links)) == (kept, len(links) - len(kept))
    assert not any(worlds_of([loser, *loser.refuted_by]) for loser in made.rejected_links)
    before = json.encode(made)
    reconcile(made)
    assert json.encode(made) == before


@given(LINKS)
def test_closure_names_the_strongest_relation_that_holds_in_every_world(links):
    made = merged(links)
    worlds = worlds_of(made.links)
    named = {(k.source, k.target): k.relation for k in (*made.links, *entailed_links(made))}
    for pair in combinations(NAMES, 2):
        first, second = pair[::-1] if pair[::-1] in named else pair
        assert named.get((first, second), "unknown") == always(worlds, first, second)


@given(LINKS)
def test_a_conflicting_set_is_minimal(links):
    found = list(conflicts(document(links)))
    assert bool(found) != bool(worlds_of(links))
    for steps in found:
        assert worlds_of(steps) == []
        assert all(worlds_of(rest) for rest in combinations(steps, len(steps) - 1))


def test_the_weaker_link_loses_and_keeps_its_refutation():
    links = [link("c", "BEFORE", "a", 0.5), link("a", "BEFORE", "b"), link("b", "BEFORE", "c", 0.9)]
    (loser,) = merged(links).rejected_links
    assert said([loser, *loser.refuted_by]) == said(links)


def test_the_calendar_outranks_links():
    links = [
        link("a", "IS_INCLUDED", "t1"),
        link("b", "IS_INCLUDED", "t2"),
        link("b", "BEFORE", "a"),
    ]
    (loser,) = merged(links, t1="2019", t2="2020-03").rejected_links
    assert [step.rule for step in loser.refuted_by] == ["test", "calendar", "calendar", "test"]


def test_a_guess_never_outranks_a_sure_rule_and_gives_no_limit():
    guess = link("a", "AFTER", "t1", 0.99, "model")
    assert merged([guess, link("a", "IS_INCLUDED", "t1", 0.9)], t1="2019").links[0].origin == "test"
    assert merged([guess], t1="2019").events[0].when == When()


@pytest.mark.parametrize("status", ["possible", "did_not_happen", "denied", "generic"])
def test_a_non_fact_carries_no_order(status):
    links = [link("a", "BEFORE", "b"), link("b", "BEFORE", "c"), link("a", "IS_INCLUDED", "t1")]
    made = merged(links, statuses={"b": status}, t1="2019")
    assert Reasoner(made).relation("a", "c").relation == "unknown"
    assert Reasoner(made).relation("t1", "b").relation == "STARTS_BEFORE"
    assert {(k.source, k.target) for k in entailed_links(made)} == {("b", "t1")}
    assert [event.when.earliest for event in made.events] == ["2019-01-01", "2019-01-01", None]


def test_a_non_fact_never_refutes_a_link_between_facts():
    links = [link("a", "BEFORE", "b"), link("b", "BEFORE", "c"), link("c", "BEFORE", "a", 0.6)]
    assert links[2] in merged(links, statuses={"b": "possible"}).links


def test_bounds_travel_along_sure_links_only():
    links = [link("a", "IS_INCLUDED", "t1"), link("b", "AFTER", "a"), link("c", "AFTER", "a", 0.7)]
    made = merged([*links, link("b", "BEFORE", "t0")], date="2021-06-15", t1="2020-03")
    a, b, c = (event.when for event in made.events)
    assert (a.earliest, a.latest) == ("2020-03-01", "2020-03-31")
    assert (b.earliest, b.latest) == ("2020-03-01", "2021-06-15")
    assert c == When()
    assert said(Reasoner(made).why_when("b"))[:2] == said(links[1::-1])


def test_begun_by_a_year_is_begun_at_some_time_in_it():
    when = merged([link("a", "BEGUN_BY", "t1")], t1="2015").events[0].when
    assert (when.earliest, when.latest_start, when.latest) == ("2015-01-01", "2015-12-31", None)


def test_before_a_season_is_not_before_its_year():
    assert merged([link("a", "BEFORE", "t1")], t1="2015-SU").events[0].when.latest == "2015-12-31"


@pytest.mark.parametrize(
    ("length", "ends"),
    [
        ("P3D", ("2021-03-05", "2021-03-06")),
        ("P2M", ("2021-05-01", "2021-05-31")),
        ("P2Y", ("2023-01-01", "2023-12-31")),
        ({"value": "P3W", "mod": "MORE_THAN"}, ("2021-03-23", None)),
        ({"value": "P3W", "mod": "APPROX"}, ("2021-03-03", None)),
        ("PXD", ("2021-03-03", None)),
    ],
)
def test_a_duration_gives_the_end_at_its_own_grain(length, ends):
    links = [link("a", "BEGUN_BY", "t1"), link("a", "SIMULTANEOUS", "t2")]
    when = merged(links, t1="2021-03-03", t2=length).events[0].when
    assert (when.earliest_end, when.latest) == ends


@given(st.dates(date(1800, 1, 1), date(2200, 1, 1)), st.integers(-900, 900), st.booleans())
def test_an_offset_dates_either_event_from_the_other(day, days, is_forward):
    other = day + timedelta(days)
    offset = {"value": "XXXX-XX-XX", "anchor": "a", "offset": f"{'-' * (days < 0)}P{abs(days)}D"}
    known = link("a" if is_forward else "b", "IS_INCLUDED", "t1")
    made = merged(
        [known, link("b", "IS_INCLUDED", "t2")], t1=str(day if is_forward else other), t2=offset
    )
    a, b, _ = (event.when for event in made.events)
    if is_forward:
        assert (b.earliest, b.latest) == (str(other), str(other))
    else:
        assert (a.latest_start or str(day)) >= str(day) >= (a.earliest or str(day))


def test_a_measured_date_refutes_a_weaker_link():
    links = [
        link("a", "IS_INCLUDED", "t1"),
        link("b", "IS_INCLUDED", "t2"),
        link("c", "IS_INCLUDED", "t3"),
    ]
    offset = {"value": "XXXX-XX-XX", "anchor": "a", "offset": "P9D"}
    made = merged(
        [*links, link("b", "BEFORE", "c", 0.8)], t1="2021-03-03", t2=offset, t3="2021-03-05"
    )
    assert "offset" in [step.rule for step in made.rejected_links[0].refuted_by]


def test_an_entailed_link_is_as_sure_as_its_weakest_step():
    (entailed,) = entailed_links(
        document([link("a", "BEFORE", "b"), link("b", "BEFORE", "c", 0.75)])
    )
    assert (entailed.source, entailed.target, entailed.confidence) == ("a", "c", 0.7)


def test_closure_refuses_a_document_past_its_limit():
    with pytest.raises(InputError, match="2,000"):
        entailed_links(document([], [f"e{n}" for n in range(MAX_CLOSURE_INTERVALS + 1)]))


@pytest.mark.parametrize(
    ("text", "lemma", "bounds"),
    [
        (
            "The union voted on 3 March 2021. The plant closed nine days after the vote.",
            "close",
            ("2021-03-12", "2021-03-12"),
        ),
        (
            "The strike began on 3 March 2021 and lasted two months.",
            "strike",
            ("2021-03-03", "2021-05-31"),
        ),
        (
            "Four people died when the ferry sank on 8 May 2019.",
            "die",
            ("2019-05-08", "2019-05-08"),
        ),
        (
            "A greve começou a 3 de março de 2021 e durou dois meses.",
            "greve",
            ("2021-03-03", "2021-05-31"),
        ),
        (
            "The board met on 6 February 2020 and postponed the repairs.",
            "postpone",
            ("2020-02-06", "2020-02-06"),
        ),
        ("She was born on 6 May 1950 and won a scholarship.", "win", (None, None)),
        (
            "Two days after the board met on 3 March 2021, he resigned.",
            "resign",
            ("2021-03-05", "2021-03-05"),
        ),
        (
            "It sank three hours after it hit the reef on 4 May 2021.",
            "sink",
            ("2021-05-04T03:00", "2021-05-05T02:59"),
        ),
        ("In 2020 the town flooded after the dam burst.", "burst", (None, "2020-12-31")),
        (
            "The strike began on 3 May 1952. It lasted nine days.",
            "strike",
            ("1952-05-03", "1952-05-12"),
        ),
        (
            "A greve começou em 3 de maio de 1953. Durou nove dias.",
            "greve",
            ("1953-05-03", "1953-05-12"),
        ),
        ("He joined the strike, which began on 3 May 1952.", "strike", ("1952-05-03", None)),
        (
            "The minutes of the meeting held on 11 May 2020 were approved.",
            "meeting",
            ("2020-05-11", "2020-05-11"),
        ),
        ("The minutes of the meeting held on 11 May 2020 were approved.", "approve", (None, None)),
        (
            "The firm did not notify its insurer until May 2020.",
            "notify",
            ("2020-05-01", "2020-05-31"),
        ),
        (
            "She came in on 10 May 2020. She had vomited the day before. The next day she left.",
            "leave",
            ("2020-05-11", "2020-05-11"),
        ),
        (
            "They recalled the merger that took place in 1988.",
            "merger",
            ("1988-01-01", "1988-12-31"),
        ),
        (
            "LISBON, 4 May 2020 -- The talks failed, the envoy said here Sunday.",
            "say",
            ("2020-05-03", "2020-05-03"),
        ),
        ("The pump failed. Nine days later the cellar flooded.", "flood", (None, None)),
    ],
)
def test_bounds_from_text(text, lemma, bounds):
    (when,) = (e.when for e in tempgraph.analyze(text).events if e.lemma == lemma)
    assert (when.earliest, when.latest) == bounds


def test_a_proof_has_rules_and_quotes():
    made = tempgraph.analyze(
        "The mill closed in 2019. The town flooded after the dam burst in 2020."
    )
    ids = {event.lemma: event.id for event in made.events}
    verdict = Reasoner(made).relation(ids["close"], ids["flood"])
    assert verdict.relation == "BEFORE"
    assert (verdict.explanation[0].text, verdict.explanation[0].quote) == (
        "“closed” is within “2019”",
        "The mill closed in 2019.",
    )


def test_check_names_the_links_that_conflict(run, tmp_path):
    events = "".join(
        f'<EVENT eid="e{n}">{word}</EVENT> '
        for n, word in enumerate(["ran", "fell", "rose", "left"])
    )
    tags = [
        f'<TLINK eventID="e{a}" relatedToEvent="e{b}" relType="BEFORE"/>'
        for a, b in ("01", "13", "12", "20")
    ]
    (tmp_path / "bad.tml").write_text(f"<TimeML>{events}{''.join(tags)}</TimeML>")
    (tmp_path / "good.tml").write_text(f"<TimeML>{events}{''.join(tags[:3])}</TimeML>")
    result = run("check", "bad.tml")
    assert (result.returncode, result.stdout.count("is before"), "left" in result.stdout) == (
        1,
        3,
        False,
    )
    result = run("check", "good.tml")
    assert (result.returncode, result.stdout) == (0, "good.tml: consistent\n")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("The firm did not pay until October.", "2022-10"),
        ("She worked there until October.", "2022-10"),
        ("They postponed the vote until October.", "2023-10"),
        ("The board has decided to admit Poland in September.", "2023-09"),
        ("We shipped the samples on the 2nd and they arrived.", "2023-06-02"),
    ],
)
def test_what_is_over_lies_in_the_past(text, value):
    assert [time.value for time in tempgraph.analyze(text, date="2023-06-15").times] == [value]


def test_a_delay_stays_in_its_clause():
    text = "The firm did not notify its insurer until 3 May 2020."
    (event,) = tempgraph.analyze(text).events
    assert [text[start:end] for start, end in event.clause] == [text[:-1]]


def test_a_clause_after_a_day_is_not_dated_by_it(examples):
    text = (examples / "2021-04-20-chair-resigns.txt").read_text(encoding="utf-8")
    (when,) = (event.when for event in tempgraph.analyze(text).events if event.lemma == "publish")
    assert (when.earliest, when.latest) == (None, "2021-04-19")


def test_hours_are_not_counted_from_the_start_of_a_whole_day():
    text = "The ferry sank on 27 February 2020. The radar had failed an hour earlier."
    (when,) = (event.when for event in tempgraph.analyze(text).events if event.lemma == "fail")
    assert (when.earliest, when.latest) == (None, None)
