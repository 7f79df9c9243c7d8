import textwrap
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tempgraph.extract.lemmas import apply_script, choose_lemma, edit_script
from tempgraph.extract.sentences import MAX_SENTENCE_WORDS, split_sentences
from tempgraph.extract.spanning import best_tree
from tempgraph.extract.tokens import tokenize


def sentences(text, language="en"):
    return [" ".join(token.form for token in tokens) for tokens in split_sentences(text, language)]


@pytest.mark.parametrize(
    ("language", "text", "forms"),
    [
        ("en", "Dr. Lee didn’t pay $3.50.", "Dr. Lee did n't pay $ 3.50 ."),
        ("en", "A well-known co-owner's e-mail", "A well - known co-owner 's e-mail"),
        ("en", "See https://a.org/b?c=1, ok", "See https://a.org/b?c=1 , ok"),
        ("pt", "Falou-lhe do caso na terça-feira.", "Falou lhe de o caso em a terça-feira ."),
        ("pt", "Ele nos viu nos jardins.", "Ele nos viu em os jardins ."),
        ("pt", "Dar-se-á às dez.", "Dará se a as dez ."),
    ],
)
def test_words(language, text, forms):
    assert [token.form for token in tokenize(text, language)] == forms.split()


def test_the_parts_of_a_contraction_share_its_span():
    assert [token[1:] for token in tokenize("Saiu do rio", "pt")] == [
        (0, 4),
        (5, 7),
        (5, 7),
        (8, 11),
    ]


@given(st.text("ab Z.!\"'-\n1é😀"), st.sampled_from(["en", "pt"]))
def test_no_character_is_lost(text, language):
    tokens = [token for sentence in split_sentences(text, language) for token in sentence]
    covered = {i for token in tokens for i in range(token.start, token.end)}
    assert all(i in covered for i, character in enumerate(text) if character not in " \n-")
    assert tokens == tokenize(text, language)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Mr. Lee met Acme Inc. at 5 p.m. Monday. He left.", 2),
        ("They sold it to Acme Inc. The price was low.", 2),
        ('He said, "I left. It was late." Nobody asked why.', 3),
        ('"Why?" he asked.', 1),
        ("He died in May. Workers mourned him.", 2),
        ("They met Brig. Gen. Lee at the gate.", 1),
        ("Mill closes\nThe old mill by the river closed on Monday after ninety years.", 2),
        ("LEEDS, 3 May (Wire) - The mill closed.", 2),
        ("They took:\n- a van\n- two ladders", 3),
    ],
)
def test_sentence_ends(text, count):
    assert len(sentences(text)) == count


@pytest.mark.parametrize(
    ("width", "line_end"), list(product([30, 45, 60, 72], ["\n", "\r\n", "\r"]))
)
def test_wrapping_changes_nothing(width, line_end):
    text = (
        "Inspectors from Marlwick visited Helen Okafor and Paul Devane on 6 February 2020. "
        "They left Eastwick Harbour before Monday, and Rui Meireles wrote to Lisbon in March."
    )
    assert sentences(line_end.join(textwrap.wrap(text, width))) == sentences(text)


def test_a_long_sentence_is_cut_and_kept_whole():
    parts = split_sentences("one more word, " * 500, "en")
    assert max(map(len, parts)) <= MAX_SENTENCE_WORDS
    assert sum(map(len, parts)) == 2000


@given(st.text("abcç", min_size=1), st.text("abcç", min_size=1))
def test_edit_scripts_round_trip(form, lemma):
    assert apply_script(form, edit_script(form, lemma)) == lemma


def test_the_dictionary_corrects_the_tagger():
    assert choose_lemma("denied", "VERB", "Tense=Past", ("L\ted\t",), "en") == "deny"
    assert choose_lemma("buscas", "NOUN", "Number=Plur", ("L\ts\t",), "pt") == "busca"
    assert choose_lemma("foi", "VERB", "Tense=Past", ("L\tfoi\tir",), "pt") == "ir"


@pytest.mark.parametrize(
    ("form", "lemma"),
    [("developed", "develop"), ("playing", "play"), ("fixed", "fix"), ("travelled", "travel")],
)
def test_a_lemma_has_its_spelling_of_today(form, lemma):
    assert choose_lemma(form, "VERB", "VerbForm=Part", ("L\t\t",), "en") == lemma


@pytest.mark.parametrize("verb", ["found", "lay", "lower"])
def test_an_infinitive_is_its_own_lemma(verb):
    assert choose_lemma(verb, "VERB", "VerbForm=Inf", ("L\t\t",), "en") == verb


def reaches(heads, root):
    def top(word):
        for _ in heads:
            word = heads[word]
        return word

    return all(top(word) == root for word in range(len(heads)))


@given(st.integers(1, 5), st.integers(0, 10_000))
def test_the_tree_is_the_best_one_for_its_root(size, seed):
    scores = np.random.default_rng(seed).normal(size=(size, size))
    heads = best_tree(scores)
    (root,) = (word for word, head in enumerate(heads) if word == head)
    trees = [t for t in product(range(size), repeat=size) if t[root] == root and reaches(t, root)]
    assert tuple(heads) == max(trees, key=lambda tree: scores[range(size), tree].sum())


def test_a_script_that_only_cuts_does_not_outrank_the_dictionary():
    assert choose_lemma("led", "VERB", "Tense=Past", ("L\ted\t",), "en") == "lead"
