"""The model-labelled uses of poder, dever and conseguir in `training/labels`."""

import csv
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tempgraph.extract.tokens import tokenize
from tempgraph.formats.conllu import read_conllu
from training.corpora import Split
from training.corpora.sentences import Marked, treebank, treebank_path

_FOLDER = Path(__file__).parent.parent / "labels"
# The readings that the sense head shares between the two languages.
_READINGS = {
    "possibility": "epistemic", "permission": "deontic", "obligation": "deontic",
    "capacity": "dynamic", "success": "success",
}  # fmt: skip


class ModalUse(NamedTuple):
    """A sentence, the position and first character of its verb, and the verb's label."""

    text: str
    forms: list[str]
    position: int
    start: int
    lemma: str
    sense: str


def _rows(name: str, split: Split) -> list[dict[str, str]]:
    with (_FOLDER / f"portuguese_modals_{name}.tsv").open(encoding="utf-8") as lines:
        return [row for row in csv.DictReader(lines, delimiter="\t") if row["split"] == split]


@cache
def _sentences(name: str, split: Split) -> dict[str, tuple[str, list[str], list[int]]]:
    source = treebank_path(name, split).read_text(encoding="utf-8")
    text = read_conllu(source).text
    ids = re.findall(r"^# sent_id = (\S+)", source, re.MULTILINE)
    return {
        key: (
            text[words[0].start : words[-1].end],
            [word.form for word in words],
            [word.start - words[0].start for word in words],
        )
        for key, words in zip(ids, treebank(name, split), strict=True)
    }


def modal_uses(split: Split) -> Iterator[ModalUse]:
    for row in _rows("treebank", split):
        text, forms, starts = _sentences(row["treebank"], split)[row["sent_id"]]
        position = int(row["word"]) - 1
        yield ModalUse(text, forms, position, starts[position], row["lemma"], row["sense"])
    for row in _rows("written", split):
        start, text = row["sentence"].index("["), re.sub(r"[][]", "", row["sentence"])
        tokens = tokenize(text, "pt")
        position = [token.start for token in tokens].index(start)
        yield ModalUse(text, [t.form for t in tokens], position, start, row["lemma"], row["sense"])


def portuguese_senses(split: Split) -> list[Marked]:
    return [
        Marked(use.forms, {use.position: _READINGS[use.sense]})
        for use in modal_uses(split)
        if use.sense in _READINGS
    ]
