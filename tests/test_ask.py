import json

import pytest
from archives import filled, told

import tempgraph
from benchmarks.asking import FOLDER, archive, read_cases
from tempgraph.query import snapshot

CASE = told(
    "case",
    "2021-06-20",
    "Acme|buy|Beta Mills|on=2021-03-08",
    "the board|close|the north mill|on=2021-04",
    "the board|visit|the yard|on=2020-01-05",
    "the board|visit|the yard|on=2020-02-05",
    "divers|recover|the van|status=possible",
    "the ministry|pay|the grant|status=did_not_happen",
    "the driver|ignore|the limit|status=denied|by=the driver",
    "a van|cross|the bridge|status=reported|by=Police",
    "the council|open|an inquiry|status=planned|on=2021-07",
    "Acme|send|the money|also=from Rome to Oslo",
    "|sink|the Ariadne|on=2021-05-01",
    "Lee|appear||also=before the court",
    "a storm|kill|two sailors",
    "a quake|strike|Telos island|on=2021-05-10",
    "a flood|hit|the town of Arden in Norvia's north|on=2021-05-20",
    "the Brandt government|repeal|the tax",
    "Edith Marlowe|plant|a flag|tense=PAST",
    "|die|Edith Marlowe",
    "the Alpine Society|honour|Edith Marlowe|tense=PAST",
)
RIVAL = told("rival", "2021-06-20", "|sink|the Ariadne|on=2021-05-03")
CASO = told("caso", "2021-06-20", "A polícia|prender|Rui Melo|on=2021-02-03", language="pt")


@pytest.fixture(scope="module")
def kb(tmp_path_factory):
    with filled(tmp_path_factory.mktemp("ask") / "a.db", CASE, RIVAL, CASO) as opened:
        yield opened


@pytest.mark.parametrize(
    ("question", "verdict", "value"),
    [
        ("Was Beta Mills acquired by Acme?", "yes", "Acme buy Beta Mills"),
        ("When was the purchase of Beta Mills?", "yes", "2021-03-08"),
        ("who bought Beta Mills", "yes", "Acme"),
        ("What did the board close?", "yes", "the north mill"),
        ("How many times did the board visit the yard?", "yes", "2"),
        ("When did the board last visit the yard?", "yes", "2020-02-05"),
        ("Did two sailors die?", "yes", "A storm kill two sailors"),
        ("Who says that a van crossed the bridge?", "reported", "Police"),
        ("Did Acme buy Beta Mills before the board closed the mill?", "yes", "Acme buy Beta Mills"),
        ("Did Acme buy Beta Mills after the board closed the mill?", "no", "Acme buy Beta Mills"),
        ("What happened in April 2021?", "yes", "The board close the north mill"),
        ("When did the Ariadne sink?", "disputed", "2021-05-01"),
        ("Did Acme buy Beta Mills in 2019?", "no", None),
        ("When did divers recover the van?", "unknown", None),
        ("When did the council open an inquiry?", "unknown", None),
        ("Did the ministry pay the grant?", "no", None),
        ("Did the driver ignore the limit?", "denied", None),
        ("Quando foi a detenção de Rui Melo?", "yes", "2021-02-03"),
        ("Did the board visit the yard twice?", "yes", "The board visit the yard"),
        ("Did Acme buy Beta Mills twice?", "unknown", None),
        ("Acme bought Beta Mills, didn't it?", "yes", "Acme buy Beta Mills"),
        ("Did Lee appear before the court?", "yes", "Lee appear"),
        (
            "Did a quake strike Telos before a flood hit Arden?",
            "yes",
            "A quake strike Telos island",
        ),
        ("Did Brandt repeal the tax?", "yes", "The Brandt government repeal the tax"),
        ("Did Marlowe plant a flag before she died?", "yes", "Edith Marlowe plant a flag"),
        ("Did Marlowe plant a flag after she died?", "no", "Edith Marlowe plant a flag"),
        ("Did the Alpine Society honour Marlowe before Marlowe died?", "unknown", None),
        ("Was a visit made to the yard?", "yes", "The board visit the yard"),
        ("Quem a polícia prendeu?", "yes", "Rui Melo"),
    ],
)
def test_answers(kb, question, verdict, value):
    answer = kb.ask(question)
    assert (answer.verdict, answer.answers[0].value) == (verdict, value)
    assert answer.answers[0].quote in kb.document(answer.answers[0].document).text


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("Did Beta Mills buy Acme?", "other way round"),
        ("Rui Melo prendeu a polícia?", "other way round"),
        ("Did the board close the south mill?", "no event fits"),
        ("Did Acme send the money to Rome?", "no event fits"),
        ("Did a storm kill three sailors?", "no event fits"),
        ("Did Acme secretly buy Beta Mills?", "no event fits"),
        ("Did Lee appear after the court?", "no event fits"),
        ("Did the storm die?", "no event fits"),
        ("Did a flood hit Norvia?", "no event fits"),
        ("When?", "names no event"),
        ("Wann starb der König von Bayern und warum?", "German"),
    ],
)
def test_what_is_not_there_is_unknown_with_the_reason(kb, question, reason):
    answer = kb.ask(question)
    assert (answer.verdict, answer.answers) == ("unknown", [])
    assert reason in " ".join(answer.explanation)


@pytest.mark.parametrize("question", [" ? ", "Did it rain " * 100])
def test_an_empty_or_endless_question_is_refused(kb, question):
    with pytest.raises(tempgraph.InputError, match="the question"):
        kb.ask(question)


def test_what_goes_on_around_an_event_is_not_denied_to_precede_it(tmp_path):
    document = told("life", None, "Lee|run|the farm", "a storm|wreck|the barn")
    document.links.append(
        tempgraph.Link(kind="TLINK", source="e1", relation="INCLUDES", target="e2", origin="timeml")
    )
    with filled(tmp_path / "a.db", document) as kb:
        assert kb.ask("Did Lee run the farm before a storm wrecked the barn?").verdict == "unknown"
        assert kb.ask("Did Lee run the farm when a storm wrecked the barn?").verdict == "yes"


def test_the_query_lists_the_evidence(kb):
    answer = kb.ask("Did Acme purchase Beta Mills?")
    assert [e.ref for e in kb.events(**answer.query["events"][0]["filters"])] == ["case#e1"]


def test_filters_limit_the_evidence(kb):
    assert kb.ask("When did the Ariadne sink?", document="rival").answers[0].value == "2021-05-03"
    assert kb.ask("Did the Ariadne sink?", as_of="2021-06-19").verdict == "unknown"


def test_a_name_finds_its_event_among_many(tmp_path):
    crowd = (f"Firm{n}|buy|a yard" for n in range(snapshot.MOST_MENTIONS + 20))
    with filled(tmp_path / "a.db", told("crowd", None, *crowd), CASE) as kb:
        assert kb.ask("What did Acme buy?").answers[0].value == "Beta Mills"
        assert "at least" in kb.ask("How many times was a yard bought?").text.lower()


def test_context_is_ordered_marked_cited_and_short(kb):
    lines = kb.context("Did the board visit the yard before Acme bought Beta Mills?").splitlines()
    assert [line.split()[1] for line in lines[:3]] == ["2020-01-05", "2020-02-05", "2021-03-08"]
    short = kb.context("Did divers recover the van?", max_words=20)
    assert len(short.split()) <= 20
    assert '"divers recover…"' in kb.context("Did divers recover the van?", max_words=13)
    assert short.startswith('[1] no date | "divers recover the van." | recover: possible | case#e5')


def test_the_command_prints_the_documented_keys(run, kb):
    answer = json.loads(
        run("ask", "Who bought Beta Mills?", "--db", kb._store.name, "--json").stdout
    )
    assert answer.keys() >= {"verdict", "text", "answers", "confidence", "explanation"}
    assert answer["answers"][0].keys() >= {"value", "event", "status", "when", "quote", "document"}


def test_whole_texts_and_their_questions():
    texts, cases = read_cases(FOLDER / "dev3.txt")
    with archive(texts) as kb:
        answers = [(case, kb.ask(case.question)) for case in cases]
    assert sum(case.is_met(answer) for case, answer in answers) > 0.85 * len(cases)
    assert [case.question for case, a in answers if case.trap and a.verdict == "yes"] == []
