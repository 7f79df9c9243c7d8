"""Time expressions in context, through the shipped model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tempgraph
from tempgraph.extract.times.chart import load_time_grammar
from tempgraph.languages import LANGUAGES

TODAY = "2021-06-15"  # A Tuesday.


def values(text, date=TODAY, **options):
    return [time.value for time in tempgraph.analyze(text, date=date, **options).times]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The jury returned on Friday.", "2021-06-11"),
        ("The jury will return on Friday.", "2021-06-18"),
        ("The shop closed in November.", "2020-11"),
        ("The shop will close in March.", "2022-03"),
        ("The court ordered the firm to pay by 30 June.", "2021-06-30"),
        ("The fair ran from 28 December to 3 January 2019.", "2018-12-28 2019-01-03"),
        ("The fair ran from 3 to 19 May 2016.", "2016-05-03 2016-05-19"),
        ("They met on March 5-9, 1918.", "1918-03-05 1918-03-09"),
        ("The battle lasted 14 August-24 August 1914.", "1914-08-14 1914-08-24"),
        ("He taught there in 1957-58.", "1957 1958"),
        ("The wall was built between 130 and 122 BC.", "BC0130 BC0122"),
        (
            "On 3 May 2016 the ward was shut from 10 p.m. to 2 a.m.",
            "2016-05-03 2016-05-03T22:00 2016-05-04T02:00",
        ),
        ("She sailed on 28 February 1904. Two days later the mast broke.", "1904-02-28 1904-03-01"),
        ("She left in October 1904. In January she wrote home.", "1904-10 1905-01"),
        ("He enlisted in October 1914 and fell the following spring.", "1914-10 1915-SP"),
        ("Acme, founded in 1998, cut jobs in March.", "1998 2021-03"),
        ("The vote took place on 5 May. A week before the vote, he quit.", "2021-05-05 2021-04-28"),
        ("The shop was robbed on Good Friday 2019.", "2019-04-19"),
        ("They married on Christmas Day 1776.", "1776-12-25"),
        ("In March 12 people died.", "2021-03"),
        ("error 2020-03-03T10:00:05Z disk full", "2020-03-03T10:00:05Z"),
        ("The proxy logged [10/Oct/2000:13:55:36 -0700] for it.", "2000-10-10T13:55:36-07:00"),
        ("He paid on 25/03/2020 and again on 04/05/2020.", "2020-03-25 2020-05-04"),
        ("He paid on 03/25/2020 and again on 04/05/2020.", "2020-03-25 2020-04-05"),
        ("Ele pagou em 04/05/2020.", "2020-05-04"),
        ("O júri voltou na sexta-feira.", "2021-06-11"),
        ("O júri vai voltar no domingo.", "2021-06-20"),
        ("A feira decorreu de 3 a 19 de maio de 2016.", "2016-05-03 2016-05-19"),
        (
            "O navio partiu a 28 de fevereiro de 1904. Dois dias depois, afundou.",
            "1904-02-28 1904-03-01",
        ),
        ("O alarme tocou às 7h15 da noite de ontem.", "2021-06-14T19:15"),
        ("A obra durou 17 horas.", "PT17H"),
        ("Ele toma o remédio desde o Natal.", "2020-12-25"),
        ("A sessão vai decorrer nos dias 3 e 4 de julho.", "2021-07-03 2021-07-04"),
        ("She was admitted at 0630 hours on 3 February.", "2021-02-03T06:30"),
        ("The Act of 1998 was repealed on 31 December.", "2020-12-31"),
        ("The harvest failed that year.", "XXXX"),
        ("The governor signed the bill Monday.", "2021-06-14"),
        ("He was freed one year after he was jailed.", "P1Y"),
        ("O corte aconteceu um dia depois de um anúncio.", "P1D"),
        ("The board has set 10 July as the deadline.", "2021-07-10"),
        ("It expects to report a loss for the first quarter.", "2021-Q1"),
        ("Uma instituição de 136 anos de idade fechou ontem.", "2021-06-14"),
        ("The shop will open in three days.", "2021-06-18"),
        ("A loja vai abrir dentro de três dias.", "2021-06-18"),
        ("They built the shop in three days.", "P3D"),
        ("She is to step down in December.", "2021-12"),
        ("The tenant pays rent monthly.", "P1M"),
        (
            "Born in 1871, she went to Cork, where she lived until 1895. Two years later she left.",
            "1871 1895 1897",
        ),
        ("The river started to rise at midnight.", "2021-06-14T24:00"),
        ("The union said its members would strike on Monday.", "2021-06-21"),
        ("Rui Lopes, de 22 anos, foi detido ontem.", "2021-06-14"),
    ],
)
def test_value(text, expected):
    assert values(text) == expected.split()


@pytest.mark.parametrize(
    ("language", "text"),
    [
        (language, text)
        for language in LANGUAGES
        for text in load_time_grammar(language).table.not_times
    ],
)
def test_not_a_time(language, text):
    assert values(text, language=language) == []


@pytest.mark.parametrize(
    ("text", "extent"),
    [
        ("The two-week strike is over.", "two-week"),
        ("He was seen in the weeks before she died.", "the weeks"),
        ("Eles esperaram pelo menos 30 dias.", "pelo menos 30 dias"),
    ],
)
def test_extent(text, extent):
    assert [time.text for time in tempgraph.analyze(text).times] == [extent]


def test_a_time_that_no_rule_reads_has_an_unknown_value():
    (time,) = tempgraph.analyze("He scored ten goals last season.").times
    assert (time.type, time.value) == ("DATE", "XXXX-XX-XX")


def test_attributes():
    text = (
        "For more than two weeks, from 3 May to 20 May, she swam twice a day. It ended in late May."
    )
    length, first, last, habit, late = tempgraph.analyze(text, date=TODAY).times
    assert (length.mod, length.begin_point, length.end_point) == ("MORE_THAN", first.id, last.id)
    assert (habit.type, habit.value, habit.freq) == ("SET", "P1D", "2X")
    assert (late.value, late.mod, late.anchor) == ("2021-05", "END", "t0")


@pytest.mark.parametrize(
    ("text", "anchor", "offset"),
    [
        ("The mill closed on 3 May. Nine days later it burned.", "t1", "P9D"),
        ("The mill closed in 1950. Two decades earlier it had burned.", "t1", "-P20Y"),
        ("The mill closed on 3 May. The next day it burned.", "t1", "P1D"),
        ("The mill closed on 3 May. A few days later it burned.", "t1", "PXD"),
        ("The mill closed. Nine days later it burned.", "e1", "P9D"),
        ("The vote took place on 5 May. A week before the vote, he quit.", "t1", "-P1W"),
        ("A fábrica fechou a 3 de maio. Duas horas e meia antes, ardeu.", "t1", "-PT2H30M"),
        ("He quit a week before the vote.", "e2", "-P1W"),
        ("He was ill for two days after the vote.", None, None),
        ("The mill closed yesterday.", "t0", "-P1D"),
        ("The mill closed last Friday.", "t0", None),
    ],
)
def test_offset_from_the_anchor(text, anchor, offset):
    time = tempgraph.analyze(text, date=TODAY).times[-1]
    assert (time.anchor, time.offset) == (anchor, offset)


def test_an_open_order_stays_open_until_a_locale_settles_it():
    document = tempgraph.analyze("He paid on 04/03/2022.")
    assert document.times[0].value == "2022-XX-XX"
    assert "--locale" in document.warnings[0]
    assert values("He paid on 04/03/2022.", locale="en-GB") == ["2022-03-04"]
    assert values("He paid on 04/03/2022.", locale="en_US") == ["2022-04-03"]


@pytest.mark.parametrize("written", ["30 February 2021", "2021-02-29", "31/02/2021"])
def test_an_impossible_date_is_flagged(written):
    document = tempgraph.analyze(f"He paid on {written}.")
    assert document.times[0].value == "2021-02-XX"
    assert "does not exist" in document.warnings[0]


def test_without_a_date_relative_times_keep_their_order():
    document = tempgraph.analyze(
        "She will fly tomorrow. She packed yesterday. She booked last year."
    )
    assert document.date is None
    assert [time.value for time in document.times] == ["XXXX-XX-XX", "XXXX-XX-XX", "XXXX"]
    assert ("t2", "BEFORE", "t1") in {(k.source, k.relation, k.target) for k in document.links}
    assert ["--date" in warning for warning in document.warnings] == [True]


@pytest.mark.parametrize(
    ("head", "date"),
    [
        ("LEEDS, March 3, 2021 (Wire) - ", "2021-03-03"),
        ("Mill closes\n\n3 March 2021\n\n", "2021-03-03"),
        ("From: Ana\nDate: Wed, 3 Mar 2021 10:00:00 +0000\n\n", "2021-03-03T10:00:00+00:00"),
        ("By Ana Reis | March 3, 2021\n", "2021-03-03"),
        ("Minutes of the Parish Council meeting of 3 March 2021\n\n", "2021-03-03"),
        ("On 3 March 2021 the owner left. ", None),
        ("The owner left on\n3 March 2021.\n", None),
        ("3 March 2021\nThe owner left.\n4 March 2021\n", None),
        ("Date of birth: 3 March 1950\n", None),
    ],
)
def test_dateline(head, date):
    assert tempgraph.analyze(head + "The mill closed yesterday.").date == date


@pytest.mark.parametrize(
    "written", ["20210615", "15 June 2021", "June 15, 2021", "15/06/2021", "15 de junho de 2021"]
)
def test_spellings_of_the_document_date(written):
    assert tempgraph.analyze("It rained.", date=written).date == TODAY


@pytest.mark.parametrize(
    ("written", "cause"),
    [("04/03/2022", "day first"), ("2021-02-30", "not a date"), ("today", "not a date")],
)
def test_a_bad_document_date(written, cause):
    with pytest.raises(tempgraph.InputError, match=cause):
        tempgraph.analyze("It rained.", date=written)


@pytest.mark.parametrize(
    ("text", "lemma", "bounds"),
    [
        ("He worked at the mill from 1998 to 2004.", "work", ("1998-01-01", "2004-12-31")),
        ("She has lived in Porto since 2015.", "live", ("2015-01-01", None)),
        ("Mallory tried to climb the ridge in 1924.", "try", ("1924-01-01", "1924-12-31")),
        ("He stopped smoking in 2010.", "stop", ("2010-01-01", "2010-12-31")),
        ("The van vanished between 3 May and 5 May.", "vanish", ("2021-05-03", "2021-05-05")),
        ("He resigned after the mill closed in 2019.", "resign", ("2019-01-01", TODAY)),
        ("The mill closed.", "close", (None, TODAY)),
        ("He has refused food since Thursday.", "refuse", ("2021-06-10", None)),
        ("The hearing was postponed until 3 July.", "hearing", ("2021-07-03", "2021-07-03")),
        ("The hearing was postponed until 3 July.", "postpone", (None, TODAY)),
        ("It crashed around 7 p.m. on Monday.", "crash", ("2021-06-14T18:00", "2021-06-14T20:00")),
        ("It crashed at about 7:10 p.m. today.", "crash", (f"{TODAY}T18:55", f"{TODAY}T19:25")),
        ("The ship ran aground on 27 February.", "run", ("2021-02-27", "2021-02-27")),
        ("The crew was able to mend the pump by Saturday.", "mend", (None, "2021-06-12")),
        ("He was convicted of the June 20, 2005 attempted murder.", "convict", (None, TODAY)),
        ("She was charged over the 3 May 2019 armed raid.", "charge", (None, TODAY)),
        ("She was charged over the 3 May 2019 armed raid.", "raid", ("2019-05-03", "2019-05-03")),
        ("The trial, which lasted four days before it was halted, failed.", "last", (None, TODAY)),
        (
            "The dam \x1b[31mburst\x1b[0m on Monday.\x1b[0m \x1b[1mRescuers arrived.",
            "arrive",
            (None, TODAY),
        ),
        (
            "It sold a mill in 2017. It bought a farm on 4 March 2021. Lee resigned on 2 June.",
            "resign",
            ("2021-06-02", "2021-06-02"),
        ),
        ("She served in 2010; in 2015 she retired.", "retire", ("2015-01-01", "2015-12-31")),
        ("A fábrica fechou antes de 2019.", "fechar", (None, "2018-12-31")),
    ],
)
def test_bounds(text, lemma, bounds):
    (event,) = (e for e in tempgraph.analyze(text, date=TODAY).events if e.lemma == lemma)
    assert (event.when.earliest, event.when.latest) == bounds


@given(st.sampled_from(LANGUAGES), st.data())
def test_any_run_of_time_words_is_read(language, data):
    figures = [
        "0",
        "7",
        "31",
        "99",
        "2020",
        "9999",
        "2.5",
        "14:30",
        "25:99",
        "3/4",
        "1/2/2003",
        "999999999",
    ]
    words = st.sampled_from(sorted(load_time_grammar(language).known)) | st.sampled_from(figures)
    text = " ".join(data.draw(st.lists(words, max_size=12)))
    document = tempgraph.analyze(
        text, date=data.draw(st.sampled_from([None, TODAY])), language=language
    )
    assert all(time.text == text[time.start : time.end] and time.value for time in document.times)
