"""CoNLL-U trees, from any parser or treebank."""

import re
from typing import NamedTuple

from tempgraph.errors import InputError
from tempgraph.tree import Sentence, Token, Word, attach

_COLUMNS = 10


class Parsed(NamedTuple):
    """A text and its trees."""

    text: str
    sentences: list[Sentence]


def read_conllu(source: str) -> Parsed:
    """Rebuild the text, one sentence a line, and the trees over it."""
    lines: list[str] = []
    sentences: list[Sentence] = []
    offset = count = 0
    for number, block in enumerate(re.split(r"\n\s*\n", source), 1):
        rows = [
            row.split("\t") for row in block.splitlines() if row.strip() and not row.startswith("#")
        ]
        if not rows:
            continue
        try:
            line, sentence = _sentence(rows, offset, count)
        except (ValueError, IndexError) as error:
            raise InputError(f"CoNLL-U sentence {number} is malformed: {error}") from error
        lines.append(line)
        sentences.append(sentence)
        offset += len(line) + 1
        count += len(sentence)
    return Parsed("\n".join(lines), sentences)


def _sentence(rows: list[list[str]], offset: int, count: int) -> tuple[str, Sentence]:
    line, surface, covered, cursor, surface_start = "", "", 0, 0, 0
    words: Sentence = []
    heads: list[int] = []
    for row in rows:
        if len(row) != _COLUMNS:
            raise ValueError(f"a row has {len(row)} tab-separated columns, not {_COLUMNS}")
        number, form, lemma, tag, _, features, head, label, _, extra = row
        if "." in number:
            continue
        if "-" in number or int(number) > covered:
            surface, surface_start, cursor = form, offset + len(line), 0
            covered = int(number.rpartition("-")[2])
            line += form if "SpaceAfter=No" in extra else form + " "
            if "-" in number:
                continue
        start, end = 0, len(surface)
        # A part that is spelled out in its token ("did|n't", "disse|-|lhe") has its own span.
        if surface.startswith((form, "-" + form), cursor) and (cursor or _is_whole(surface, form)):
            start = surface.index(form, cursor)
            end = cursor = start + len(form)
        token = Token(form, surface_start + start, surface_start + end)
        heads.append(int(head) - 1 if int(head) else len(words))
        words.append(Word(count + len(words), token, lemma, tag, features, label))
    _check_tree(heads)
    return line.rstrip(), attach(words, heads)


def _is_whole(surface: str, form: str) -> bool:
    rest = surface[len(form) :]
    return not rest.isalpha()


def _check_tree(heads: list[int]) -> None:
    if any(not 0 <= head < len(heads) for head in heads):
        raise ValueError("a head lies outside the sentence")
    above = heads
    for _ in range(len(heads).bit_length()):
        above = [above[word] for word in above]
    if any(heads[word] != word for word in above):
        raise ValueError("its heads form a cycle")
