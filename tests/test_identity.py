import pytest
from archives import filled, told

import tempgraph
from tempgraph.query.lexicon import load_synonyms


def grouped(*documents, **filters):
    with filled("sqlite://", *documents) as kb:
        return kb.events(**filters).grouped()


@pytest.mark.parametrize(
    ("first", "second", "statuses"),
    [
        ("Acme|buy|Beta|on=2021-03", "Acme Corp|acquire|Beta|on=2021-03-08", "happened"),
        ("Acme|buy|Beta", "Beta|buy|Acme", "happened happened"),
        ("Police|arrest|Ann Lee", "Police|arrest|Tom Lee", "happened happened"),
        ("Lee|visit|Rome|on=2021-03-01", "Lee|visit|Rome|on=2021-03-04", "happened happened"),
        ("Lee|visit|Rome", "Lee|visit|Rome|also=again", "happened happened"),
        ("|sink|the Ariadne|on=2021-03-01", "|sink|the Ariadne|on=2021-03-04", "disputed"),
        (
            "|die|a young marine|on=2021-03-01",
            "|die|a second young marine|on=2021-03-02",
            "happened happened",
        ),
        ("Lee|burn|the files", "Lee|burn|the files|status=denied|by=Lee", "disputed"),
        ("Lee|burn|the files", "Lee|burn|the files|status=did_not_happen", "disputed"),
    ],
)
def test_two_documents(first, second, statuses):
    groups = grouped(told("a", "2021-03-20", first), told("b", "2021-03-20", second))
    assert " ".join(group.status for group in groups) == statuses
    assert sorted(e.ref for group in groups for e in group.mentions) == ["a#e1", "b#e1"]


def test_a_group_has_the_tightest_date():
    lines = "Acme|buy|Beta|on=2021", "Acme|buy|Beta|on=2021-03-08"
    (group,) = grouped(*(told(line, "2022-01-01", line) for line in lines))
    assert (group.when.earliest, group.when.latest) == ("2021-03-08", "2021-03-08")


def test_not_yet_is_no_dispute():
    early = told("a", "2021-03-01", "Lee|resign||status=did_not_happen")
    (group,) = grouped(early, told("b", "2021-09-02", "Lee|resign||on=2021-09-01"))
    assert (group.status, len(group.mentions)) == ("happened", 1)


def test_a_date_filter_does_not_hide_a_rival_date():
    days = "2021-03-01", "2021-03-04"
    documents = (told(day, "2021-03-20", f"|sink|the Ariadne|on={day}") for day in days)
    (group,) = grouped(*documents, during=days[0])
    ((about, quotes),) = [(d.about, d.first.quote + d.second.quote) for d in group.disputes]
    assert about == "when"
    assert all(day in quotes for day in days)


@pytest.mark.parametrize(
    ("language", "word", "same", "other"),
    [
        ("en", "acquisition", "buy", "sell"),
        ("en", "depart", "departure", "department"),
        ("en", "call off", "cancellation", "call"),
        ("pt", "invasão", "invadir", "evadir"),
        ("pt", "casar", "casamento", "casa"),
    ],
)
def test_synonyms(language, word, same, other):
    assert load_synonyms(language).synonyms(word) & {same, other} == {same}


@pytest.mark.parametrize(
    ("text", "lemma", "referent"),
    [
        ("Helen Okafor met Paul Devane. She resigned.", "resign", "Helen Okafor"),
        ("Helen Okafor met Paul Devane. He resigned.", "resign", "Paul Devane"),
        ("Paul Devane spoke on Monday. Devane resigned.", "resign", "Paul Devane"),
        ("Paul Devane met Mary Devane. Devane resigned.", "resign", None),
        ("The court fined Norvik Foods. The company appealed.", "appeal", "Norvik Foods"),
        ("Ann Lee and Tom Ward met. They resigned.", "resign", "Ann Lee and Tom Ward"),
        (
            "Tom Hale Named as New Coach\n\nThe club hired Tom Hale. Hale spoke.",
            "speak",
            "Tom Hale",
        ),
        ("Police held Leeds defensive tackle Tom Hale. Hale resigned.", "resign", "Tom Hale"),
        ("Jean Larson, 48, an accountant, was hurt. Larson resigned.", "resign", "Jean Larson"),
        ("Norvik said it closed a mill. Norvik paid a fine. He resigned.", "resign", None),
        ("Norvik sells mill\n\nNorvik Inc. sold a mill. Norvik appealed.", "appeal", "Norvik Inc."),
        ("The mill closed. She resigned.", "resign", None),
        ("A ministra Helena Varela falou ontem. Ela renunciou.", "renunciar", "Helena Varela"),
    ],
)
def test_referents(text, lemma, referent):
    (event,) = (event for event in tempgraph.analyze(text).events if event.lemma == lemma)
    assert event.participants[0].referent == referent


def test_the_one_accused_is_the_doer():
    *_, deed = tempgraph.analyze("O dono acusou um ex-sócio de ter ateado o fogo.").events
    assert deed.participants[0].text == "um ex-sócio"


def test_a_dropped_subject_is_restored():
    document = tempgraph.analyze("Rui Meireles nasceu em 1950. Comprou a fábrica em 1980.")
    assert [(p.role, p.text) for p in document.events[-1].participants] == [
        ("agent", "Rui Meireles"),
        ("patient", "a fábrica"),
    ]


def test_participant_search_follows_names_and_titles(archive):
    with tempgraph.connect(archive) as kb:
        assert "lead" in kb.frequencies(participant="Helen Okafor")
        assert "admit" in kb.frequencies(participant="transport minister")
