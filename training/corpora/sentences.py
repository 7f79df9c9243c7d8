"""The corpora of single sentences: treebanks and modal senses."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from tempgraph.extract.tokens import tokenize
from tempgraph.formats.conllu import read_conllu
from tempgraph.tree import Sentence
from training.corpora import Split, corpora_folder, json_lines, rows

TREEBANKS = {
    "ewt": "UD_English-EWT/en_ewt",
    "bosque": "UD_Portuguese-Bosque/pt_bosque",
    "porttinari": "UD_Portuguese-Porttinari/pt_porttinari",
}
_SENSES = {"ep": "epistemic", "de": "deontic", "dy": "dynamic"}
_MODALS = ("can", "could", "may", "must", "should")
_CLIPPED = {"can": "ca", "will": "wo", "shall": "sha"}


class Marked(NamedTuple):
    """A sentence with labels on some of its words, by position."""

    forms: list[str]
    labels: dict[int, Any]


def treebank_path(name: str, split: Split) -> Path:
    return corpora_folder() / "ud" / f"{TREEBANKS[name]}-ud-{split}.conllu"


@cache
def treebank(name: str, split: Split) -> list[Sentence]:
    return read_conllu(treebank_path(name, split).read_text(encoding="utf-8")).sentences


def letters(text: str) -> str:
    """A key under which differently tokenised copies of a sentence are equal."""
    return re.sub(r"[\W_]", "", re.sub(r"-[LR][RCS]B-", "", text)).lower()


def modal_senses(split: Split) -> list[Marked]:
    """Epistemic, deontic or dynamic. Dev is MPQA's first fold; test is all of MASC."""
    patterns = {
        "train": [
            "mpqa-epos/train/{}_unbalance_classifier1_fold1.txt",
            "mpqa-epos/train/{}_balance_classifier3.txt",
        ],
        "dev": ["mpqa-epos/test/{}_unbalance_classifier1_fold1.txt"],
        "test": ["masc/*__{}.txt"],
    }[split]
    folder = corpora_folder()
    examples = [
        (row[0], modal, _SENSES[row[-1].strip()])
        for modal in _MODALS
        for pattern in patterns
        for path in sorted(folder.glob("modal-senses/" + pattern.format(modal)))
        for row in rows(str(path.relative_to(folder)))
        if row[-1].strip() in _SENSES
    ]
    if split == "train":
        return [*_marked_modals(list(dict.fromkeys(examples))), *moverb("palmer")]
    return list(_marked_modals(examples))


def moverb(scheme: str) -> list[Marked]:
    """MoVerb's sentences on which most labels agree, in the `palmer` or `quirk` scheme."""
    return list(
        _marked_modals(
            [
                (record["utt"], record["mv"], record["res"][scheme][0])
                for record in json_lines("modal-senses/moverb/moVerb_all.jsonl")
                if len(record["res"][scheme]) == 1 and record["res"][scheme][0] != "unknown"
            ]
        )
    )


def _marked_modals(examples: list[tuple[str, str, str]]) -> Iterator[Marked]:
    for text, modal, sense in examples:
        forms = [token.form for token in tokenize(re.sub(r" (n't|'\w+)\b", r"\1", text), "en")]
        spellings = (modal, _CLIPPED.get(modal))
        position = next((i for i, form in enumerate(forms) if form.lower() in spellings), None)
        if position is not None:
            yield Marked(forms, {position: sense})
