"""CoNLL-U trees, from any parser or treebank."""

import re
from itertools import islice
from typing import NamedTuple

from tempgraph.errors import InputError
from tempgraph.tree import Sentence, Token, Word, attach, part_spans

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
    if odd := [len(row) for row in rows if len(row) != _COLUMNS]:
        raise ValueError(f"a row has {odd[0]} tab-separated columns, not {_COLUMNS}")
    rows = [row for row in rows if "." not in row[0]]
    line = ""
    words: Sentence = []
    heads: list[int] = []
    remaining = iter(rows)
    for token in remaining:
        first, _, last = token[0].partition("-")
        parts = list(islice(remaining, int(last) - int(first) + 1)) if last else [token]
        spans = part_spans(token[1], [part[1] for part in parts])
        for (_, form, lemma, tag, _, features, head, label, *_), span in zip(
            parts, spans, strict=True
        ):
            place = Token(form, *(offset + len(line) + edge for edge in span))
            heads.append(int(head) - 1 if int(head) else len(words))
            words.append(Word(count + len(words), place, lemma, tag, features, label))
        line += token[1] if "SpaceAfter=No" in token[9] else token[1] + " "
    _check_tree(heads)
    return line.rstrip(), attach(words, heads)


def _check_tree(heads: list[int]) -> None:
    if any(not 0 <= head < len(heads) for head in heads):
        raise ValueError("a head lies outside the sentence")
    above = heads
    for _ in range(len(heads).bit_length()):
        above = [above[word] for word in above]
    if any(heads[word] != word for word in above):
        raise ValueError("its heads form a cycle")
