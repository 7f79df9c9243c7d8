import subprocess
import sys

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import documents

import tempgraph
from tempgraph.formats.records import MAX_CHARACTERS


def summary(document):
    events = [(e.lemma, e.status, e.when) for e in document.events]
    return events, [time.value for time in document.times]


def test_one_sentence():
    text = "Police arrested him in Leeds on Monday."
    document = tempgraph.analyze(text, date="2021-06-15")
    ((event,), (time,), (signal,)) = document.events, document.times, document.signals
    assert (event.lemma, event.event_class, event.tense) == ("arrest", "OCCURRENCE", "PAST")
    assert [(p.role, p.text) for p in event.participants] == [
        ("agent", "Police"),
        ("patient", "him"),
        ("place", "Leeds"),
    ]
    assert (event.when.earliest, event.when.latest, time.value) == ("2021-06-14",) * 3
    assert (signal.text, document.links[0].signal) == ("on", signal.id)


@pytest.mark.parametrize(
    ("text", "word", "pos"),
    [
        ("The explosion destroyed two houses.", "explosion", "NOUN"),
        ("She was ill on Monday.", "ill", "ADJECTIVE"),
        ("All nine people on board died.", "board", "PREPOSITION"),
        ("A explosão destruiu duas casas.", "explosão", "NOUN"),
    ],
)
def test_events_that_are_not_verbs(text, word, pos):
    assert (word, pos) in [(event.text, event.pos) for event in tempgraph.analyze(text).events]


def test_frequencies():
    counts = tempgraph.analyze("Prices rose in May, fell in June and rose in July.").frequencies()
    assert counts == {"rise": 2, "fall": 1}


@pytest.mark.parametrize("text", ["", " \n\t", "\ufeff", "😀🎉", "..."])
def test_text_with_nothing_in_it(text):
    document = tempgraph.analyze(text)
    assert (document.text, document.events, document.times) == (text, [], [])


def test_offsets_count_code_points():
    text = "\ufeff😀 The cafe\u0301 closed 🎉\r\nin 2019."
    document = tempgraph.analyze(text)
    assert [text[x.start : x.end] for x in (*document.events, *document.times)] == [
        "closed",
        "2019",
    ]


def test_nothing_is_cut_from_a_very_long_sentence():
    text = "The guard opened the gate, " * 1000 + "and the prisoner escaped in 1931."
    document = tempgraph.analyze(text)
    assert document.frequencies()["open"] > 950
    assert (document.events[-1].lemma, document.times[-1].value) == ("escape", "1931")


@pytest.mark.parametrize("change", [str.upper, str.lower])
def test_letter_case_changes_nothing(change):
    text = "The police arrested the owner on Monday, but he did not confess."
    clean = summary(tempgraph.analyze(text, date="2021-06-15"))
    assert summary(tempgraph.analyze(change(text), date="2021-06-15")) == clean


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("It rained.", "en"),
        ("Choveu ontem.", "pt"),
        ("O réu fugiu.", "pt"),
        ("A obra durou 17 horas.", "pt"),
        ("Obama resigned.", "en"),
    ],
)
def test_language_of_a_few_words(text, language):
    assert tempgraph.analyze(text).language == language


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Der Minister ist am Montag nach langem Streit zurückgetreten.", "German"),
        ("El ministro dimitió el lunes después de una larga disputa con su partido.", "Spanish"),
        ("Le ministre a démissionné lundi après une longue dispute.", "French"),
        ("大臣は月曜日に辞任しました。", "Japanese"),
    ],
)
def test_another_language_is_refused(text, name):
    with pytest.raises(tempgraph.LanguageError, match=name):
        tempgraph.analyze(text)


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"text": "a\x00b"}, tempgraph.InputError, "not text"),
        ({"text": b"bytes"}, tempgraph.InputError, "must be a string"),
        ({"text": "a" * (MAX_CHARACTERS + 1)}, tempgraph.InputError, "limit"),
        ({"text": "a", "language": "de"}, tempgraph.LanguageError, "en or pt"),
        ({"text": "a", "locale": "british"}, tempgraph.InputError, "en-GB"),
        ({"text": "a", "model": "nowhere"}, tempgraph.ModelError, r"model\.json"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_arguments(arguments, error, cause):
    with pytest.raises(error, match=cause):
        tempgraph.analyze(**arguments)


def test_closure_orders_events_through_their_dates():
    text = "The mill opened in 1901. Many owners came. The mill burned in 1950."
    document = tempgraph.analyze(text, closure=True)
    ids = {event.lemma: event.id for event in document.events}
    links = {(k.source, k.relation, k.target) for k in document.links if k.origin == "closure"}
    assert (ids["open"], "BEFORE", ids["burn"]) in links


@given(st.text(st.characters(exclude_categories=("Cs", "Cc"), include_characters="\n\t")))
def test_any_text_is_read(text):
    document = tempgraph.analyze(text, language="en")
    assert all(event.text == text[event.start : event.end] for event in document.events)


@given(documents())
def test_json_round_trip(document):
    assert msgspec.json.decode(msgspec.json.encode(document), type=tempgraph.Document) == document


def test_reading_loads_no_training_or_database_library():
    code = "import sys, tempgraph; tempgraph.analyze('It rained.'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"onnxruntime", "torch", "sqlalchemy"} & set(loaded) == {"onnxruntime"}


def test_an_emoji_is_no_event():
    assert tempgraph.analyze("Some 👩‍🔬 ✅", language="en").events == []
