"""The factuality corpora: scores from -3 to 3, each on the head of its target."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from tempgraph.extract.model import Model, load_model
from tempgraph.extract.reading import Reading
from tempgraph.extract.sentences import split_sentences
from tempgraph.extract.tokens import plain_form
from tempgraph.tree import Token
from training.corpora import Split, json_lines
from training.corpora.documents import timeml_documents
from training.corpora.sentences import letters

FACTUALITY_CORPORA = ("uds_ih2", "uw", "commitmentbank", "megaveridicality", "ross_pavlick")


class Scored(NamedTuple):
    """Sentences with scores on some of their words, by position counted through them all."""

    sentences: list[list[str]]
    scores: dict[int, float]

    @property
    def forms(self) -> list[str]:
        return [form for sentence in self.sentences for form in sentence]


def read_forms(
    sentences: Sequence[Sequence[str]], language: str = "en", model: Model | None = None
) -> Reading:
    """A reading of text that is already cut into words, by default the shipped model's."""
    tokens = [[Token(plain_form(form), 0, 0) for form in forms] for forms in sentences]
    return Reading(model or load_model(), tokens, language)


def factuality(name: str, split: Split) -> list[Scored]:
    records = json_lines(f"factuality/{name}/{split}.jsonl")
    if name == "uw" and split != "test":
        unseen: list[Split] = ["test", "dev"] if split == "train" else ["test"]
        held_out = "|".join(
            letters(document.text)
            for corpus in ("timebank", "aquaint")
            for part in unseen
            for document in timeml_documents(corpus, part)
        )
        records = [record for record in records if letters(record["text"]) not in held_out]
    return [_scored(record, has_context=name == "commitmentbank") for record in records]


def _scored(record: dict[str, Any], has_context: bool) -> Scored:
    forms = record["text"].split()
    sentences = _sentences(forms) if has_context else [forms]
    targets = record["targets"]
    return Scored(sentences, {_head(sentences, range(*t["span1"])): t["label"] for t in targets})


def _sentences(forms: list[str]) -> list[list[str]]:
    starts = {sentence[0].start for sentence in split_sentences(" ".join(forms), "en")}
    offsets = accumulate((len(form) + 1 for form in forms[:-1]), initial=0)
    edges = sorted({0, len(forms), *(i for i, at in enumerate(offsets) if at in starts)})
    return [forms[start:stop] for start, stop in pairwise(edges)]


def _head(sentences: list[list[str]], span: range) -> int:
    """The span's word that governs most of it. The corpora come with no trees of their own."""
    if len(span) <= 1:
        return span.start
    words = read_forms(sentences).words[span.start : span.stop]
    above = [head for word in words for head in (word, *word.ancestors())]
    return max(words, key=above.count).index
