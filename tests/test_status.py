"""Status from raw text, through the shipped model."""

import re

import pytest

import tempgraph

CASES = """
possible        Mallory tried to [climb] the ridge in 1924.
did_not_happen  The company failed to [pay] its suppliers.
happened        She managed to [finish] the report.
reported        Police said the driver [fled].
denied          The minister denied that he [took] a bribe.
planned         Acme said it will [close] the plant.
possible        Acme said it might [close] the plant.
denied          Acme said it failed to [close] the deal.
did_not_happen  He did not [attend] the meeting.
did_not_happen  Nobody [reached] the summit.
possible        If the talks fail, the union will [strike].
did_not_happen  If she had [called], we would have waited.
possible        Did the board [approve] the merger?
did_not_happen  He left without [paying] the bill.
did_not_happen  The boy almost [drowned].
possible        Investigators are examining whether the pilot [slept].
happened        She regrets that she [sold] the house.
did_not_happen  He forgot to [lock] the gate.
happened        He forgot that he [locked] the gate.
reported        According to the report, the dam [burst] on Sunday.
reported        The dam [burst] on Sunday, officials said.
reported        "We [sold] the ship. We paid the crew," the owner said.
happened        The man who [robbed] the bank was arrested yesterday.
generic         She [visits] her mother every Sunday.
planned         The trial [opens] on 21 June.
planned         The [trial] opens on 21 June.
possible        They went to Lisbon to [sign] the treaty.
reported        He allegedly [stole] the funds.
did_not_happen  The guards prevented the prisoners from [escaping].
did_not_happen  Rescuers could not [reach] the village.
possible        The storm may have [damaged] the roof.
possible        He wants to buy the farm and [sell] the cattle.
possible        The minister did not say that the plant [closed].
possible        He died before he [finished] the novel.
possible        O ministro tentou [vender] a empresa em 2019.
reported        A polícia disse que o motorista [fugiu].
denied          O ministro negou que tenha [recebido] o dinheiro.
did_not_happen  A empresa não [pagou] os salários.
planned         A empresa vai [fechar] a fábrica no próximo ano.
did_not_happen  Ele saiu sem [pagar] a conta.
reported        Segundo a polícia, o carro [caiu] no rio.
possible        O governo pode [aumentar] os impostos.
happened        Ela conseguiu [terminar] o relatório.
did_not_happen  Os bombeiros impediram que o fogo [chegasse] às casas.
possible        O suspeito terá [fugido] para Espanha.
happened        A ponte foi [inaugurada] em 1966 pelo presidente.
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_status(case):
    status, marked = case.split(None, 1)
    document = tempgraph.analyze(re.sub(r"[][]", "", marked), date="2021-06-15")
    assert [e.status for e in document.events if e.start == marked.index("[")] == [status]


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


def test_subordination_links():
    document = tempgraph.analyze(
        "Officials said the firm began to cut jobs and tried to sell a mill."
    )
    names = {event.id: event.lemma for event in document.events}
    links = {
        (names[k.source], k.relation, names[k.target]) for k in document.links if k.kind != "TLINK"
    }
    assert links >= {
        ("say", "EVIDENTIAL", "begin"),
        ("begin", "INITIATES", "cut"),
        ("try", "MODAL", "sell"),
    }


def test_a_modal_has_a_sense_and_a_target():
    document = tempgraph.analyze("The council must repair the bridge.")
    ((modal,), (event,)) = document.modals, document.events
    assert (modal.text, modal.sense, modal.target) == ("must", "obligation", event.id)
