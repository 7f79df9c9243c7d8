import os
from pathlib import Path

import pytest
from hypothesis import given
from lxml import etree
from strategies import documents

import tempgraph
from tempgraph.formats.timeml_in import read_timeml

TEMPEVAL = """<?xml version="1.0"?>
<TimeML><DOCID>x</DOCID>
<DCT><TIMEX3 tid="t7" type="DATE" value="2021-06-15"
functionInDocument="CREATION_TIME">today</TIMEX3></DCT>
<TITLE>A voyage</TITLE>
<TEXT>The crew <EVENT eid="e1" class="I_STATE">hoped</EVENT> to
<EVENT eid="e2" class="OCCURRENCE">sail</EVENT> <SIGNAL sid="s1">on</SIGNAL>
<TIMEX3 tid="t0" type="DATE" value="2021-06-14" anchorTimeID="t7">Monday</TIMEX3>.</TEXT>
<MAKEINSTANCE eiid="ei1" eventID="e1" tense="PAST" aspect="NONE" polarity="POS" pos="VERB"/>
<MAKEINSTANCE eiid="ei2" eventID="e2" tense="INFINITIVE" aspect="NONE" polarity="POS" pos="VERB"/>
<MAKEINSTANCE eiid="ei3" eventID="e2" tense="NONE" aspect="NONE" polarity="NEG" pos="VERB"/>
<TLINK lid="l1" eventInstanceID="ei2" relatedToTime="t0" relType="DURING" signalID="s1"/>
<TLINK lid="l2" eventInstanceID="ei1" relatedToTime="t7" relType="BEFORE"/>
<TLINK lid="l3" eventInstanceID="ei9" relatedToTime="t7" relType="BEFORE"/>
<SLINK lid="l4" eventInstanceID="ei1" subordinatedEventInstance="ei2" relType="MODAL"/>
</TimeML>"""

PORTUGUESE = """<TempEval>
<TIMEX3 tid="t9" type="DATE" value="2021-06-15" functionInDocument="CREATION_TIME">15/06</TIMEX3>
<s>A empresa já tinha <EVENT eid="e1" class="OCCURRENCE" stem="fechar" aspect="NONE" tense="MPIC"
polarity="POS" pos="VERB">fechado</EVENT> a fábrica de cortiça.</s>
<TLINK lid="l1" relType="BEFORE" eventID="e1" relatedToTime="t9" task="B"/>
<TLINK lid="l2" relType="VAGUE" eventID="e1" relatedToTime="t9" task="B"/>
</TempEval>"""

HARD = (
    "The wall was built in 310 BC and stood for two centuries. In fiscal 2019 the trust said it "
    "would meet at 4 p.m. EDT, 15 times a year. Staff <never> agreed & left\x0c after the vote."
)


@given(documents())
def test_round_trip(document):
    again = read_timeml(tempgraph.to_timeml(document), document.id)
    again.language = document.language
    assert again == document


def test_a_tempeval_file_keeps_its_annotations():
    document = tempgraph.from_timeml(TEMPEVAL)
    assert (document.date, document.title, document.language) == ("2021-06-15", "A voyage", "en")
    assert [(e.id, e.lemma, e.polarity) for e in document.events] == [
        ("ei1", "hope", "POS"),
        ("ei2", "sail", "POS"),
        ("ei3", "sail", "NEG"),
    ]
    hoped, sail, _ = document.events
    assert (hoped.status, sail.status) == ("happened", "possible")
    assert (hoped.when.latest, sail.when.earliest) == ("2021-06-15", "2021-06-14")
    assert (document.times[0].anchor, len(document.links)) == ("t0", 3)
    assert document.warnings == ["left out 1 link(s) that point at no event or time"]


def test_a_timebankpt_file():
    document = tempgraph.from_timeml(PORTUGUESE)
    (event,) = document.events
    assert (document.language, event.tense, event.aspect) == ("pt", "PAST", "PERFECTIVE")
    assert [(k.source, k.relation, k.target) for k in document.links] == [("e1", "BEFORE", "t0")]
    assert "VAGUE" in document.warnings[0]


def test_an_annotation_outranks_the_parser_on_what_is_not_a_fact():
    negated = PORTUGUESE.replace('polarity="POS"', 'polarity="NEG"')
    assert tempgraph.from_timeml(negated).events[0].status == "did_not_happen"


@pytest.mark.parametrize(
    ("before", "verb", "status"),
    [
        ("Police said the driver hardly", "stopped", "denied"),
        ("Police said the driver never", "stopped", "denied"),
        ("She knew that the driver hardly", "stopped", "did_not_happen"),
        ("The driver almost did not", "stop", "happened"),
    ],
)
def test_an_annotated_negation_counts_once_under_any_cue(before, verb, status):
    event = f'<EVENT eid="e1" class="OCCURRENCE" polarity="NEG" tense="PAST">{verb}</EVENT>'
    document = tempgraph.from_timeml(f"<TimeML>{before} {event} at the gate.</TimeML>")
    assert document.events[0].status == status


def test_the_output_says_what_it_could_not_hold():
    xml = tempgraph.to_timeml(tempgraph.analyze(HARD, date="2021-06-15"))
    (comment,) = etree.fromstring(xml.encode()).xpath("/comment()")
    for loss in ("status", "2 time value(s)", "1 time zone(s)", "1 freq", "1 control character"):
        assert loss in comment.text
    assert 'value="P200Y"' in xml


@pytest.mark.skipif(
    "TEMPGRAPH_CORPORA" not in os.environ, reason="the schema comes with the corpora"
)
def test_the_output_is_valid(examples):
    schema = etree.XMLSchema(
        file=str(Path(os.environ["TEMPGRAPH_CORPORA"], "specs/TimeML_1.2.1.xsd"))
    )
    texts = [HARD, "", *(path.read_text(encoding="utf-8") for path in examples.glob("*.txt"))]
    found = [tempgraph.analyze(text, closure=True) for text in texts]
    for document in (*found, *map(tempgraph.from_timeml, (TEMPEVAL, PORTUGUESE))):
        schema.assertValid(etree.fromstring(tempgraph.to_timeml(document).encode()))


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        ("<TimeML><TEXT>open", "well-formed"),
        ("<html>text</html>", "not <TimeML>"),
        ('<TimeML><TIMEX3 tid="t1" type="DATE">then</TIMEX3></TimeML>', "value"),
        ('<TimeML><EVENT eid="e1">a</EVENT> <EVENT eid="e1">b</EVENT></TimeML>', "twice"),
    ],
)
def test_a_bad_file(xml, cause):
    with pytest.raises(tempgraph.InputError, match=cause):
        tempgraph.from_timeml(xml)


def test_entities_are_not_resolved(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("secret")
    xml = f'<!DOCTYPE TimeML [<!ENTITY x SYSTEM "{secret.as_uri()}">]><TimeML>&x;</TimeML>'
    with pytest.raises(tempgraph.InputError, match="entity"):
        tempgraph.from_timeml(xml)
