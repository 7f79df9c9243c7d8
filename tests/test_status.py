"""Status from raw text, through the shipped model."""

import re
from pathlib import Path

import pytest
from cases import cases

import tempgraph

CASES = Path(__file__).with_name("status_cases.txt").read_text(encoding="utf-8")
NON_FACTS = Path(__file__).with_name("non_facts.txt").read_text(encoding="utf-8")


def statuses(marked):
    document = tempgraph.analyze(re.sub(r"[][]", "", marked), date="2021-06-15")
    return [e.status for e in document.events if e.start == marked.index("[")]


@pytest.mark.parametrize("case", cases(CASES))
def test_status(case):
    status, marked = case.split(None, 1)
    assert statuses(marked) == [status]


@pytest.mark.parametrize("marked", cases(NON_FACTS))
def test_what_the_author_does_not_assert_is_found_and_is_no_fact(marked):
    (status,) = statuses(marked)
    assert status != "happened"


def test_a_report_has_a_value_for_each_source():
    _, fled = tempgraph.analyze("Police said the driver fled.").events
    assert [(source.chain, source.factuality) for source in fled.sources] == [
        (["AUTHOR"], "Uu"),
        (["Police", "AUTHOR"], "CT+"),
    ]
    assert (fled.factuality, fled.cues) == ("Uu", ["said"])


def test_an_elided_verb_is_a_second_instance():
    _, hope, attempt = tempgraph.analyze("The crew hoped to sail on Tuesday, but couldn't.").events
    assert (hope.start, hope.tag_id) == (attempt.start, attempt.tag_id)
    assert (hope.status, attempt.status) == ("possible", "did_not_happen")
    assert (attempt.polarity, attempt.modality) == ("NEG", "could")


def views(text, word):
    (event,) = (event for event in tempgraph.analyze(text).events if event.text == word)
    return {"_".join(source.chain): source.factuality for source in event.sources}


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("Ana knows that the ship sank.", "sank", {"AUTHOR": "CT+", "Ana_AUTHOR": "CT+"}),
        ("Ana does not know that the ship sank.", "sank", {"AUTHOR": "CT+", "Ana_AUTHOR": "Uu"}),
        ("Ana knows whether the ship sank.", "sank", {"AUTHOR": "Uu", "Ana_AUTHOR": "CTu"}),
        ("Ana thinks that the ship sank.", "sank", {"AUTHOR": "Uu", "Ana_AUTHOR": "PR+"}),
        ("Ana does not think that the ship sank.", "sank", {"AUTHOR": "Uu", "Ana_AUTHOR": "PR-"}),
        ("The ship may not have sunk.", "sunk", {"AUTHOR": "PS-"}),
        (
            "Police said Ana claimed that Rui denied that the ship sank.",
            "sank",
            {
                "AUTHOR": "Uu",
                "Police_AUTHOR": "Uu",
                "Ana_Police_AUTHOR": "Uu",
                "Rui_Ana_Police_AUTHOR": "CT-",
            },
        ),
        (
            "Police said Ana regrets that Rui failed to stop.",
            "stop",
            {"AUTHOR": "Uu", "Police_AUTHOR": "CT-", "Ana_Police_AUTHOR": "CT-"},
        ),
        (
            "Segundo Ana, Rui disse que Eva negou que o barco afundou.",
            "afundou",
            {
                "AUTHOR": "Uu",
                "Ana_AUTHOR": "Uu",
                "Rui_Ana_AUTHOR": "Uu",
                "Eva_Rui_Ana_AUTHOR": "CT-",
            },
        ),
        (
            'Ana spoke on Monday and said little. "The ship sank fast."',
            "sank",
            {"AUTHOR": "Uu", "Ana_AUTHOR": "CT+"},
        ),
    ],
)
def test_factuality_for_each_source(text, word, expected):
    assert views(text, word) == expected
