"""The rules on CoNLL-U trees, with no model, so that they fit any parser."""

import pytest

from tempgraph import InputError
from tempgraph.extract.grammar import load_grammar, part_of_speech, verb_group
from tempgraph.extract.modality.complements import load_lexicon
from tempgraph.extract.modality.factuality import Stances
from tempgraph.extract.participants import participants
from tempgraph.formats.conllu import read_conllu

KINDS = {
    "past": ("VERB", "Mood=Ind|Tense=Past|VerbForm=Fin"),
    "pres": ("VERB", "Mood=Ind|Tense=Pres|VerbForm=Fin"),
    "fut": ("VERB", "Mood=Ind|Tense=Fut|VerbForm=Fin"),
    "pqp": ("VERB", "Mood=Ind|Tense=Pqp|VerbForm=Fin"),
    "untensed": ("VERB", "Mood=Ind|VerbForm=Fin"),
    "inf": ("VERB", "VerbForm=Inf"),
    "part": ("VERB", "Tense=Past|VerbForm=Part"),
    "ger": ("VERB", "VerbForm=Ger"),
    "modal": ("AUX", "VerbForm=Fin"),
    "rel": ("PRON", "PronType=Rel"),
}


def parse(words):
    """A tree from `form:lemma:kind:head:relation` words, by way of CoNLL-U."""
    rows = []
    for number, word in enumerate(words.split(), 1):
        form, lemma, kind, head, relation = word.split(":", 4)
        tag, features = KINDS.get(kind, (kind, "_"))
        tag = "AUX" if relation.startswith(("aux", "cop")) else tag
        columns = [
            number,
            form,
            lemma or form.lower(),
            tag,
            "_",
            features,
            head,
            relation,
            "_",
            "_",
        ]
        rows.append("\t".join(map(str, columns)))
    text, (sentence,) = read_conllu("\n".join(rows))
    return text, sentence


def find(sentence, form):
    return next(word for word in sentence if word.form == form)


@pytest.mark.parametrize(
    ("language", "form", "expected", "words"),
    [
        ("en", "sank", "PAST NONE POS -", "It::PRON:2:nsubj sank:sink:past:0:root"),
        (
            "en", "digging", "PRESENT PERFECTIVE_PROGRESSIVE POS -",
            "She::PRON:4:nsubj has:have:pres:4:aux been:be:part:4:aux digging:dig:ger:0:root",
        ),
        (
            "en", "sold", "FUTURE NONE NEG -",
            "It::PRON:5:nsubj:pass will::modal:5:aux not::PART:5:advmod be::inf:5:aux:pass "
            "sold:sell:part:0:root",
        ),
        (
            "en", "left", "NONE PERFECTIVE POS might",
            "He::PRON:4:nsubj might::modal:4:aux have::inf:4:aux left:leave:part:0:root",
        ),
        (
            "en", "pay", "FUTURE NONE POS have_to",
            "We::PRON:3:nsubj will::modal:3:aux have::inf:0:root to::PART:5:mark pay::inf:3:xcomp",
        ),
        (
            "en", "pay", "FUTURE NONE POS -",
            "We::PRON:3:nsubj are:be:pres:3:aux going:go:ger:0:root to::PART:5:mark "
            "pay::inf:3:xcomp",
        ),
        (
            "en", "searched", "PAST PERFECTIVE POS -",
            "They::PRON:3:nsubj had:have:past:3:aux knocked:knock:part:0:root and::CCONJ:5:cc "
            "searched:search:part:3:conj",
        ),
        (
            "en", "ill", "PAST NONE NEG -",
            "She::PRON:4:nsubj was:be:past:4:cop never::ADV:4:advmod ill::ADJ:0:root",
        ),
        (
            "en", "won", "PAST NONE POS -",
            "She::PRON:4:nsubj not::PART:4:advmod only::ADV:4:advmod won:win:past:0:root",
        ),
        ("pt", "fizeram", "PAST NONE POS -", "Eles::PRON:2:nsubj fizeram:fazer:untensed:0:root"),
        ("pt", "saíra", "PAST PERFECTIVE POS -", "Ela::PRON:2:nsubj saíra:sair:pqp:0:root"),
        (
            "pt", "pagar", "FUTURE NONE NEG -",
            "Não::ADV:3:advmod vai:ir:pres:3:aux pagar::inf:0:root",
        ),
        (
            "pt", "cavar", "PRESENT PROGRESSIVE POS -",
            "Está:estar:pres:3:aux a::SCONJ:3:mark cavar::inf:0:root",
        ),
        (
            "pt", "cavando", "PRESENT PROGRESSIVE POS -",
            "Está:estar:pres:2:aux cavando:cavar:ger:0:root",
        ),
        ("pt", "cair", "FUTURE NONE POS poder", "Poderá:poder:fut:0:root cair::inf:1:xcomp"),
    ],
)  # fmt: skip
def test_verb_group(language, form, expected, words):
    group = verb_group(find(parse(words)[1], form), load_grammar(language))
    modality = (group.modality or "-").replace(" ", "_")
    assert (
        f"{group.tense} {group.aspect} {'NEG' if group.negator else 'POS'} {modality}" == expected
    )


def test_a_state_phrase_is_prepositional():
    _, sentence = parse("They::PRON:4:nsubj are:be:pres:4:cop on::ADP:4:case strike::NOUN:0:root")
    assert part_of_speech(sentence[3], load_grammar("en")) == "PREPOSITION"


@pytest.mark.parametrize(
    ("language", "form", "expected", "words"),
    [
        (
            "en", "seized", {"agent police", "patient The van", "place Leeds"},
            "The::DET:2:det van::NOUN:4:nsubj:pass was:be:past:4:aux:pass seized:seize:part:0:root "
            "by::ADP:6:case police::NOUN:4:obl:agent in::ADP:8:case Leeds::PROPN:4:obl",
        ),
        (
            "en", "sell", {"agent Ana", "patient it"},
            "Ana::PROPN:2:nsubj tried:try:past:0:root to::PART:4:mark sell::inf:2:xcomp "
            "it::PRON:4:obj",
        ),
        (
            "en", "sign", {"agent Rui"},
            "Ana::PROPN:2:nsubj forced:force:past:0:root Rui::PROPN:2:obj to::PART:5:mark "
            "sign::inf:2:xcomp",
        ),
        (
            "en", "sign", {"agent Ana"},
            "Ana::PROPN:2:nsubj promised:promise:past:0:root Rui::PROPN:2:iobj to::PART:5:mark "
            "sign::inf:2:xcomp",
        ),
        (
            "en", "signed", {"agent the clerk", "patient it"},
            "the::DET:2:det clerk::NOUN:0:root who::rel:4:nsubj signed:sign:past:2:acl:relcl "
            "it::PRON:4:obj",
        ),
        (
            "en", "built", {"agent they", "patient the dam"},
            "the::DET:2:det dam::NOUN:0:root they::PRON:4:nsubj built:build:past:2:acl:relcl",
        ),
        (
            "en", "sold", {"agent Ana", "agent Rui", "patient wine"},
            "Ana::PROPN:4:nsubj and::CCONJ:3:cc Rui::PROPN:1:conj bought:buy:past:0:root "
            "and::CCONJ:6:cc sold:sell:past:4:conj wine::NOUN:4:obj",
        ),
        ("en", "sank", {"patient It"}, "It::PRON:2:nsubj sank:sink:past:0:root"),
        (
            "en", "purchase", {"agent Acme 's", "patient the mill"},
            "Acme::PROPN:3:nmod:poss 's::PART:1:case purchase::NOUN:0:root of::ADP:6:case "
            "the::DET:6:det mill::NOUN:3:nmod",
        ),
        (
            "pt", "vendida", {"agent Ana", "patient A casa", "place Braga"},
            "A:o:DET:2:det casa::NOUN:4:nsubj:pass foi:ser:past:4:aux:pass "
            "vendida:vender:part:0:root por::ADP:6:case Ana::PROPN:4:obl:agent em::ADP:8:case "
            "Braga::PROPN:4:obl",
        ),
        (
            "pt", "assinou", {"agent o homem", "patient cheques"},
            "o::DET:2:det homem::NOUN:0:root que::rel:4:nsubj assinou:assinar:past:2:acl:relcl "
            "cheques::NOUN:4:obj",
        ),
    ],
)  # fmt: skip
def test_participants(language, form, expected, words):
    text, sentence = parse(words)
    found = participants(find(sentence, form), text, load_grammar(language), ())
    assert {f"{participant.role} {participant.text}" for participant in found} == expected


def test_sources_nest():
    text, sentence = parse(
        "Police::NOUN:2:nsubj said:say:past:0:root Ana::PROPN:4:nsubj denied:deny:past:2:ccomp "
        "she::PRON:6:nsubj failed:fail:past:4:ccomp to::PART:8:mark stop::inf:6:xcomp"
    )
    stances = Stances(text, [sentence], load_grammar("en"), load_lexicon("en"), {})
    failed, stop = (stances.of(find(sentence, form)) for form in ("failed", "stop"))
    assert (failed.status(), stop.status()) == ("denied", "reported")
    assert stop.sources == ("Ana", "Police")


def test_multiword_tokens_keep_their_surface():
    rows = [
        "1 Saiu sair VERB _ _ 0 root _ _",
        "2-3 do _ _ _ _ _ _ _ _",
        "2 de de ADP _ _ 4 case _ _",
        "3 o o DET _ _ 4 det _ _",
        "4 rio rio NOUN _ _ 1 obl _ _",
    ]
    text, (sentence,) = read_conllu("\n".join(rows).replace(" ", "\t"))
    assert [text[word.start : word.end] for word in sentence] == ["Saiu", "do", "do", "rio"]


def test_a_cycle_is_refused():
    with pytest.raises(InputError, match="cycle"):
        parse("a::X:2:dep b::X:1:dep")
