import re
from pathlib import Path

import pytest
from cases import cases

import tempgraph
from tempgraph.reason.decorator import load_rules

LINES = Path(__file__).with_name("decorator_cases.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("case", cases("\n".join(LINES[1:])))
def test_a_rule_links_its_example(case):
    rule, expected, text = case.split(" | ")
    drawn = tempgraph.decorated_tree(text)
    indices = dict(re.findall(r'"(.+)" \[(\w+)\]', drawn)) | {"t0": "t0"}
    source, relation, target = expected.split()
    assert f"{indices[source]} {relation} {indices[target]}  (rule:{rule}," in drawn


def test_every_rule_has_an_example():
    rules = load_rules()
    names = {rule.name for table in (rules.pairs, rules.dates, rules.causes) for rule in table}
    assert names == {line.split(" | ")[0] for line in LINES[1:] if line[0] != "?"}


def test_words_take_the_index_of_their_head(run):
    lines = run("tree", "-", stdin="Police said the driver fled on Monday.").stdout.splitlines()
    assert lines[1:8] == [
        'ROOT "said" [e1]',
        '  SUBJ "Police" [e1]',
        '  COMP "fled" [e2]',
        '    SUBJ "driver" [e2]',
        '      SPEC "the" [e2]',
        '    COMP/MOD "Monday" [t1]',
        '      COMP/MOD "on" [t1]',
    ]


@pytest.mark.parametrize(
    "text", ["The talks did not lead to a strike.", "The offer was due to expire."]
)
def test_no_cause_is_invented(text):
    assert [link for link in tempgraph.analyze(text).links if link.kind == "CLINK"] == []
