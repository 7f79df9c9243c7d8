import json
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stories import case, keep, story, told

import tempgraph
from tempgraph.errors import ContradictionError, InputError, NotFoundError
from tempgraph.publish.placement import date_label


@pytest.fixture
def kb(tmp_path):
    with tempgraph.connect(tmp_path / "tempgraph.db") as store:
        yield keep(store, case())


def dated(kb, lemma):
    return [date_label(event.when) for event in kb.events(lemma=lemma, status="all")]


@pytest.mark.parametrize(
    ("written", "label"),
    [
        ("2019", "2019"),
        (date(2018, 2, 3), "3 February 2018"),
        ("3 de fevereiro de 2018", "3 February 2018"),
        ("2018-02-03 14:30", "3 February 2018, 14:30"),
        ("2018-02 to 2018-05", "February to May 2018"),
        ("2018-02-03/2018-02-05", "3 to 5 February 2018"),
        ("2018-Q1", "between January and March 2018"),
    ],
)
def test_a_date_replaces_the_extracted_one(kb, written, label):
    kb.set_date("case#e2", written)
    assert dated(kb, "inspected") == [label]


def test_a_date_is_carried_through_links_and_undone(store_location):
    with tempgraph.connect(store_location) as kb:
        keep(kb, case())
        made = kb.set_date("case#e7", "2021-04-01")
        assert dated(kb, "found") == ["1 April 2021 or later"]
        assert [event.id for event in kb.events(within="2021-04")] == ["e7"]
        assert kb.undo() == made
        assert (kb.document("case"), kb.corrections()) == (case(), [])


def test_a_second_date_supersedes_the_first_until_it_is_undone(kb):
    kb.set_date("case#e9", "2019")
    kb.set_date("case#e9", "2020")
    assert [c.state for c in kb.corrections()] == ["superseded", "applied"]
    kb.undo(2)
    assert dated(kb, "apologised") == ["2019"]


def test_a_status_outranks_the_text_and_the_calendar(kb):
    keep(kb, story("plan", told("The hall {opens}", "2020", "possible"), date="2021-01-01"))
    kb.set_status("plan#e1", "Planned")
    kb.set_status("case#e4", "did-not-happen")
    assert (kb.event("plan#e1").status, kb.event("case#e4").status) == ("planned", "did_not_happen")


def test_a_link_outranks_an_extracted_one(kb):
    kb.add_link("case#e8", "before", "case#e7")
    (loser,) = kb.document("case").rejected_links
    assert (loser.relation, [step.rule for step in loser.refuted_by]) == ("AFTER", ["user"])
    assert [entry.ref for entry in kb.timeline().sequences[0]] == ["case#e8", "case#e7"]


def test_a_cause_can_be_added(kb):
    kb.add_link("case#e3", "causes", "case#e4")
    assert "“crossed” causes “collapsed”" in kb.timeline().html()


def test_a_rejected_link_takes_its_order_and_its_date_with_it(kb):
    kb.reject_link("case#e7", "case#e8")
    kb.reject_link("case#e1", "case#t1")
    assert (kb.timeline().sequences, dated(kb, "opened")) == ([], ["undated"])


def test_a_hidden_event_is_in_no_listing(kb):
    kb.hide("case#e8")
    assert dated(kb, "found") == []
    assert all(entry.ref != "case#e8" for entry in kb.timeline(status="all"))


def test_answers_and_sparql_follow_corrections(tmp_path):
    (tmp_path / "a.txt").write_text("The mayor resigned in 2019.", encoding="utf-8")
    with tempgraph.connect(tmp_path / "a.db") as kb:
        kb.ingest(tmp_path / "a.txt", language="en", jobs=1)

        def believed():
            return kb.ask("Did the mayor resign?").verdict, kb.sparql("ASK { ?e a tg:Fact }")

        (event,) = kb.events()
        kb.set_date(event, "2018-05")
        assert kb.ask("When did the mayor resign?").answers[0].value == "2018-05"
        assert believed() == ("yes", True)
        kb.set_status(event, "did_not_happen")
        assert believed() == ("no", False)
        kb.undo()
        kb.hide(event)
        assert believed() == ("unknown", False)


def test_a_date_outranks_the_other_mentions_of_its_event(kb):
    keep(kb, story("memo", *[told("Ana Reis {resigned}", "2021-03-10")] * 2))
    kb.set_date("memo#e2", "2021-03")
    (entry,) = kb.timeline(lemma="resigned")
    assert (entry.date, len(entry.mentions), entry.is_corrected) == ("March 2021", 2, True)


def test_a_contradiction_is_refused_with_its_chain_and_changes_nothing(kb):
    kb.set_date("case#e7", "2020")
    kb.add_link("case#e7", "BEFORE", "case#e9")
    before = kb.document("case")
    with pytest.raises(ContradictionError) as refusal:
        kb.set_date("case#e9", "2019")
    assert {"“searched” is before “apologised”", "“searched” is within 2020"} <= {
        step.text for step in refusal.value.chain
    }
    assert (kb.document("case"), len(kb.corrections())) == (before, 2)


def test_a_link_cannot_be_both_added_and_rejected(kb):
    kb.add_link("case#e7", "BEFORE", "case#e9")
    with pytest.raises(ContradictionError, match="link"):
        kb.reject_link("case#e9", "case#e7")


def test_several_events_are_corrected_all_or_none(kb):
    with pytest.raises(NotFoundError):
        kb.correct("hide", ["case#e1", "case#e99"])
    assert kb.corrections() == []


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("set_date", ("case#e1", "soon"), "not a date"),
        ("set_date", ("case#e1", "2021-02-30"), "not a date"),
        ("set_date", ("case#e1", "03/04/2021"), "day first or month first"),
        ("set_date", ("case#e1", "2021 to 2019"), "ends before it starts"),
        ("set_date", ("case#t1", "2021"), "is a time"),
        ("set_status", ("case#e1", "true"), "unknown status"),
        ("hide", ("e1",), "names no event"),
        ("hide", ("other#e1",), "no document"),
        ("add_link", ("case#e1", "near", "case#e2"), "unknown relation"),
        ("add_link", ("case#e1", "before", "case#e1"), "both ends"),
        ("add_link", ("case#e1", "before", "other#e1"), "one document"),
        ("reject_link", ("case#e1", "case#e2"), "no link"),
        ("undo", (), "no correction"),
        ("undo", (10**30,), "no correction"),
    ],
)
def test_a_bad_correction_says_why(kb, method, arguments, message):
    with pytest.raises((InputError, NotFoundError), match=message):
        getattr(kb, method)(*arguments)


def test_corrections_follow_their_text_when_ids_and_offsets_change(kb):
    kb.set_date("case#e9", "2022")
    kb.hide("case#e1")
    keep(
        kb,
        story(
            "case", told("Rain {fell}"), told("The\n owner {apologised}"), told("The mill {opened}")
        ),
    )
    assert (dated(kb, "apologised"), dated(kb, "opened"), dated(kb, "fell")) == (
        ["2022"],
        [],
        ["undated"],
    )


def test_of_two_like_sentences_only_one_is_corrected(kb):
    twins = [told("Rain {fell}"), told("He {left}"), told("Snow {came}"), told("He {left}")]
    keep(kb, story("twins", *twins)).hide("twins#e4")
    keep(kb, story("twins", told("Hail {struck} the town for hours on end"), *twins))
    assert [event.id for event in kb.events(lemma="left")] == ["e3"]


def test_an_event_that_a_new_model_misses_is_made_again(kb):
    kb.set_date("case#e9", "2022")
    poorer = case()
    del poorer.events[8]
    assert dated(keep(kb, poorer), "apologised") == ["2022"]
    kb.set_status(kb.events(lemma="apologised")[0], "denied")
    assert [event.status for event in kb.events(lemma="apologised")] == ["denied"]


def test_a_correction_whose_text_has_gone_is_kept_and_reported(tmp_path):
    file = tmp_path / "note.txt"

    def ingest(text):
        file.write_text(text, encoding="utf-8")
        return kb.ingest(file, language="en", jobs=1)

    with tempgraph.connect(tmp_path / "note.db") as kb:
        ingest("The mayor resigned in 2019.")
        kb.set_date(kb.events(lemma="resign")[0], "2018")
        report = ingest("The judge resigned in 2019.")
        assert any("correction 1" in warning for warning in report.warnings)
        assert (kb.corrections()[0].state, dated(kb, "resign")) == ("text_gone", ["2019"])
        kb.remove(kb.documents())
        assert kb.corrections()[0].quote == "The mayor resigned in 2019."
        ingest("It rained. The mayor resigned in 2019.")
        assert (kb.corrections()[0].state, dated(kb, "resign")) == ("applied", ["2018"])


REFS = st.sampled_from([f"case#e{n}" for n in (2, 4, 7, 8)])
CHANGES = st.one_of(
    st.tuples(st.just("set_date"), REFS, st.sampled_from(["2019", "2020-05", "2018 to 2022"])),
    st.tuples(st.just("set_status"), REFS, st.sampled_from(["happened", "denied"])),
    st.tuples(st.just("add_link"), REFS, st.sampled_from(["BEFORE", "INCLUDES"]), REFS),
    st.tuples(st.just("reject_link"), REFS, REFS),
    st.tuples(st.just("hide"), REFS),
)


@settings(max_examples=25)
@given(st.lists(CHANGES, max_size=6))
def test_any_corrections_survive_a_new_reading_and_undo_to_the_start(tmp_path_factory, changes):
    with tempgraph.connect(tmp_path_factory.mktemp("undo") / "a.db") as kb:
        keep(kb, case())
        for method, *arguments in changes:
            with suppress(InputError, NotFoundError):
                getattr(kb, method)(*arguments)
        corrected = kb.document("case")
        assert keep(kb, case()).document("case") == corrected
        for _ in kb.corrections():
            kb.undo()
        assert kb.document("case") == case()


def test_the_commands(kb, run):
    assert (
        run("correct", "date", "case#e7", "2020").stdout == "1: “searched” is dated 2020 (case)\n"
    )
    run("correct", "link", "case#e9", "before", "case#e7")
    refused = run("correct", "date", "case#e9", "2021")
    assert (refused.returncode, "“apologised” is before “searched”" in refused.stderr) == (1, True)
    for arguments in (
        ["status", "case#e1", "denied"],
        ["reject", "case#e7", "case#e8"],
        ["hide", "case#e2"],
        ["undo", "2"],
    ):
        assert run("correct", *arguments).returncode == 0
    listed = map(json.loads, run("correct", "list", "--json").stdout.splitlines())
    assert [each["kind"] for each in listed] == ["date", "status", "reject", "hide"]
