import json

import pytest
from archives import filled, told
from databases import store_location  # noqa: F401
from lxml import html

import tempgraph
from tempgraph import Modal, When
from tempgraph.query.dates import describe

MARCH = told(
    "march",
    "2021-03-20",
    "Acme|buy|Beta Mills|on=2021-03-08",
    "Acme|close|the mill",
    "the union|call|a strike",
    "Polícia|seize|the files|status=reported|by=the mayor|on=2021",
    "Acme|sell|the yard|status=possible",
    order=[(1, 2), (2, 3)],
)
MARCH.modals = [Modal(id="m1", start=0, end=4, text="Acme", sense="volition", target="e5")]
MARCH.events[2].confidence = 0.5
JUNE = told(
    "june",
    "2021-06-20",
    "the court|fine|Acme|on=2021-06-10",
    "Beta Mills|hire|a lawyer",
    "Acme|buy|Beta Mills|on=2021-03",
    order=[(2, 3)],
)


@pytest.fixture(scope="module")
def kb(tmp_path_factory):
    with filled(tmp_path_factory.mktemp("queries") / "a.db", MARCH, JUNE) as opened:
        yield opened


CASES = [
    ({"lemma": "Buy", "participant": "mills beta", "during": "2021-03"}, "buy buy"),
    ({"lemma": ["fine", "hire"]}, "fine hire"),
    ({"participant": "acme", "role": "patient"}, "fine"),
    ({"participant": "policia"}, "seize"),
    ({"participant": "x' OR '1'='1"}, ""),
    ({"words": "close mill"}, "close"),
    ({"source": "Mayor"}, "seize"),
    ({"sense": "volition"}, "sell"),
    ({"lemma": "sell"}, ""),
    ({"status": "possible,reported"}, "seize sell"),
    ({"document": "march", "min_confidence": 0.9, "event_class": "occurrence"}, "buy close seize"),
    ({"language": "pt"}, ""),
    ({"as_of": "2021-05", "lemma": ["buy", "fine"]}, "buy"),
    ({"as_of": "2021-03-19"}, ""),
    ({"after": "2021-04"}, "fine"),
    ({"before": "2021-04"}, "buy buy hire"),
    ({"within": "2021-03-08"}, "buy"),
    ({"overlapping": "2021-06"}, "fine"),
    ({"during": "2021-06", "possibly": True}, "call close fine seize"),
    ({"after": "march#e1"}, "call close fine"),
    ({"before": "march#e1"}, "hire"),
    ({"before": "march#e3", "document": "march"}, "buy close"),
    ({"before": "march#e2", "document": "march", "possibly": True}, "buy seize"),
]


def lemmas(events):
    return " ".join(sorted(event.lemma for event in events))


@pytest.mark.parametrize(("filters", "expected"), CASES)
def test_filters(kb, filters, expected):
    assert lemmas(kb.events(**filters)) == expected


def test_queries_run_on_each_database(store_location):  # noqa: F811
    with filled(store_location, MARCH, JUNE) as kb:
        assert [lemmas(kb.events(**filters)) for filters, _ in CASES] == [e for _, e in CASES]
        assert kb.frequencies("month", lemma=["buy", "seize"]) == {"2021-03": 2, "undated": 1}
        assert len(kb.events().grouped()) == 6
        assert kb.ask("What happened after Acme bought Beta Mills?").verdict == "yes"
        assert kb.ask("What happened in June 2021?").answers[0].event == "june#e1"


def test_events_are_a_lazy_sequence(kb):
    events = kb.events()
    listed = list(events)
    assert (len(events), events[1:3], events[-1], events[::-1]) == (
        7, listed[1:3], listed[-1], listed[::-1]
    )  # fmt: skip
    assert [event.lemma for event in listed[:4]] == ["seize", "buy", "buy", "fine"]
    assert lemmas(events.filter(participant="acme").filter(after="2021-04")) == "fine"
    assert events.omission() == "1 left out by status (1 possible)"
    assert kb.event(listed[0].ref) == listed[0]
    with pytest.raises(IndexError):
        events[7]


def test_a_query_sees_what_is_stored_after_it_was_made(tmp_path):
    with filled(tmp_path / "a.db", MARCH) as kb:
        purchases = kb.events(lemma="buy")
        assert len(purchases) == 1
        filled(tmp_path / "a.db", JUNE).close()
        assert len(purchases) == 2


def test_events_convert_and_print(kb):
    events = kb.events(lemma="seize")
    assert events.to_dicts()[0]["told_by"] == ["the mayor"]
    assert events.to_pandas().loc[0, ["when", "source"]].tolist() == ["2021", "the mayor"]
    assert "march#e4" in repr(events)


def test_text_stays_text_in_a_notebook(tmp_path):
    with filled(tmp_path / "a.db", told("a", None, "<img src=x>|sink|")) as kb:
        table = html.fromstring(kb.events()._repr_html_())
    assert not table.xpath("//img")
    assert "<img src=x>" in table.text_content()


@pytest.mark.parametrize(
    "filters",
    [{"status": "true"}, {"during": "last week"}, {"role": "boss"}, {"min_confidence": 7}],
)
def test_a_bad_filter(kb, filters):
    with pytest.raises(tempgraph.InputError, match=str(next(iter(filters.values())))):
        kb.events(**filters)


@pytest.mark.parametrize(
    ("first", "second", "relation", "rule"),
    [
        ("march#e1", "march#e3", "BEFORE", "timeml"),
        ("june#e1", "march#e1", "AFTER", "dates"),
        ("march#e1", "june#e3", "SIMULTANEOUS", "same-event"),
        ("june#e2", "march#e3", "BEFORE", "same-event"),
        ("march#e3", "june#e1", "unknown", None),
    ],
)
def test_relations(kb, first, second, relation, rule):
    found = kb.relation(first, second)
    assert found.relation == relation
    assert rule in {step.rule for step in found.explanation} or not found.explanation
    assert (found.confidence > 0) == bool(rule)


def test_an_unknown_reference(kb):
    with pytest.raises(tempgraph.NotFoundError, match="march#e9"):
        kb.relation("march#e1", "march#e9")


def test_the_commands(run, kb):
    def printed(*arguments):
        return run(*arguments, "--db", kb._store.name).stdout

    listing = printed("events", "--after", "march#e1", "--limit", "1", "--json")
    assert json.loads(listing)["ref"] == "june#e1"
    assert printed("relation", "june#e1", "march#e1").startswith("june#e1 AFTER march#e1")
    assert printed("events", "--grouped", "--lemma", "buy").splitlines()[1].endswith(" 2")


@pytest.mark.parametrize(
    ("when", "words"),
    [
        (When(earliest="2019-01-01", latest="2019-12-31"), "2019"),
        (When(earliest="2019-02-01", latest="2019-03-31"), "2019-02 to 2019-03"),
        (When(earliest="2019-02-03T14:30", latest="2019-02-03T14:30"), "2019-02-03 14:30"),
        (When(earliest="-0309-01-01", latest="-0309-12-31"), "310 BC"),
        (When(earliest="2015-01-01", latest_start="2015-12-31"), "began 2015"),
        (When(earliest_end="2015-01-01", latest_start="2015-12-31"), "ongoing 2015"),
        (When(latest="2021-06-15"), "by 2021-06-15"),
        (When(), "undated"),
    ],
)
def test_dates_in_words(when, words):
    assert describe(when) == words
