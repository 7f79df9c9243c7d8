"""SLINKs, ALINKs and modal triggers from raw text, through the shipped model."""

import re

import pytest
from cases import cases

import tempgraph

LINKS = """
EVIDENTIAL       Officials [said] the dam {burst}.
EVIDENTIAL       The dam {burst} overnight, officials [said].
EVIDENTIAL       Neighbours [saw] a man {running}.
NEG_EVIDENTIAL   The driver [denied] that he {sped}.
FACTIVE          The council [regretted] that the strike {continued}.
FACTIVE          He [forgot] that he {locked} the gate.
COUNTER_FACTIVE  He [forgot] to {lock} the gate.
COUNTER_FACTIVE  The pilot [avoided] a {collision}.
MODAL            Police are [investigating] whether the clerk {lied}.
FACTIVE          Police are [investigating] the {attack}.
MODAL            Rebels broke their [promise] to {release} the hostages.
MODAL            The union is [willing] to {negotiate}.
MODAL            The president [addressed] the nation to {announce} the election.
CONDITIONAL      If the talks [fail], the union will {strike}.
INITIATES        The firm [began] to {cut} jobs.
CULMINATES       The firm [completed] the {sale}.
TERMINATES       The firm [stopped] {paying} its staff.
CONTINUES        Prices [continued] to {fall}.
REINITIATES      The two sides [resumed] {negotiations}.
EVIDENTIAL       A polícia [disse] que a barragem {cedeu}.
NEG_EVIDENTIAL   O condutor [negou] ter {bebido}.
FACTIVE          A câmara [lamentou] que a greve tenha {continuado}.
COUNTER_FACTIVE  O piloto [evitou] uma {colisão}.
MODAL            A empresa [tentou] {vender} a fábrica.
CONDITIONAL      Se as negociações [falharem], o sindicato vai {protestar}.
INITIATES        A empresa [começou] a {despedir} pessoal.
TERMINATES       A empresa [deixou] de {pagar} os salários.
"""

SENSES = """
knowledge      Ana [knows] that the mill closed.
belief         Ana [believes] that the mill closed.
doubt          Ana [doubts] that the mill closed.
possibility    [Perhaps] the mill closed.
possibility    The storm [may] have damaged the roof.
interrogative  Ana [asked] whether the mill closed.
obligation     Visitors [must] sign the register.
obligation     Ana [had] to sell the mill.
permission     The judge [allowed] Ana to leave.
capacity       This crane [can] lift forty tonnes.
capacity       Ana is [able] to walk again.
necessity      Ana [needs] to rest.
evaluation     [Unfortunately], the mill closed.
volition       Ana [wants] to sell the mill.
effort         Her [attempt] to sell the mill failed.
success        Ana [managed] to sell the mill.
none           Ana [manages] the mill.
knowledge      A Ana [sabe] que a fábrica fechou.
belief         A Ana [acredita] que a fábrica fechou.
doubt          A Ana [duvida] que a fábrica feche.
possibility    A greve [pode] atrasar os voos.
possibility    É [possível] que a fábrica feche.
interrogative  A Ana [perguntou] se a fábrica fechou.
obligation     Os visitantes [devem] assinar o livro à entrada.
obligation     A Ana [teve] de vender a fábrica.
permission     Os alunos não [podem] sair da escola sem autorização.
capacity       A Ana é [capaz] de correr uma maratona.
capacity       Não [consigo] ouvir nada deste lado.
necessity      A Ana [precisa] de descansar.
evaluation     [Infelizmente], a fábrica fechou.
volition       A Ana tem [vontade] de vender a fábrica.
effort         A Ana [tentou] vender a fábrica.
success        A Ana [conseguiu] vender a fábrica ontem.
none           O general tomou o [poder].
none           A Ana [deve] dinheiro ao banco.
"""


def read(marked):
    """The document, and the offsets of the words in square and curly brackets."""
    bare = re.sub(r"[][{}]", "", marked)
    offsets = [len(re.sub(r"[][{}]", "", marked.partition(bracket)[0])) for bracket in "[{"]
    return tempgraph.analyze(bare), *offsets


@pytest.mark.parametrize("case", cases(LINKS))
def test_link(case):
    relation, marked = case.split(None, 1)
    document, source, target = read(marked)
    starts = {event.id: event.start for event in document.events}
    links = (link for link in document.links if link.kind != "TLINK")
    assert (source, relation, target) in [
        (starts[k.source], k.relation, starts[k.target]) for k in links
    ]


@pytest.mark.parametrize("case", cases(SENSES))
def test_sense(case):
    sense, marked = case.split(None, 1)
    document, start, _ = read(marked)
    assert next((modal.sense for modal in document.modals if modal.start == start), "none") == sense


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Staff must not open the gate.", ("POS", "NEG", "AUTHOR", "AUTHOR")),
        ("The crane cannot lift the truck.", ("NEG", "POS", "The crane", "AUTHOR")),
        ("Police said Ana wants to sell the mill.", ("POS", "POS", "Ana", "Police")),
        ("Ana tried not to laugh.", ("POS", "NEG", "Ana", "AUTHOR")),
        ("Ana failed to stop.", ("NEG", "POS", "Ana", "AUTHOR")),
        ("O juiz disse que o réu não deve sair do país.", ("NEG", "POS", "O juiz", "O juiz")),
    ],
)
def test_polarities_and_sources(text, expected):
    document = tempgraph.analyze(text)
    (modal,) = document.modals
    assert (modal.polarity, modal.target_polarity, modal.source, modal.mention_source) == expected
    assert modal.target == document.events[-1].id


def test_the_target_is_given_in_words():
    (modal,) = tempgraph.analyze("Ana wants to sell the old mill, and Rui agrees.").modals
    assert modal.target_text == "to sell the old mill"


def test_a_runner_up_is_another_sense_of_the_same_verb():
    texts = [
        "O técnico pode mudar a equipa.",
        "Ela pode sair.",
        "Ele pode falar.",
        "Você pode ver.",
        "Eles podem vir.",
    ]
    pairs = [
        (m.sense, m.runner_up)
        for text in texts
        for m in tempgraph.analyze(text).modals
        if m.runner_up
    ]
    assert pairs
    assert all(a != b and {a, b} <= {"possibility", "permission", "capacity"} for a, b in pairs)
