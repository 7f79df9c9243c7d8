"""Universal Dependencies trees: the boundary between any parser and the rules."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple


class Token(NamedTuple):
    """A syntactic word before parsing. The parts of a contraction share its span."""

    form: str
    start: int
    end: int


class Word:
    """A node of a tree. `relation` is the universal relation; `label` adds its subtype."""

    __slots__ = (
        "children", "end", "features", "form", "head", "index", "label", "lemma", "relation",
        "start", "tag",
    )  # fmt: skip

    def __init__(
        self, index: int, token: "Token | Word", lemma: str, tag: str, features: str, label: str
    ) -> None:
        self.index = index
        self.form: str = token.form
        self.start: int = token.start
        self.end: int = token.end
        self.lemma = lemma
        self.tag = tag
        self.features = _parse_features(features)
        self.label = label
        self.relation = label.partition(":")[0]
        self.head: Word | None = None
        self.children: list[Word] = []

    def __repr__(self) -> str:
        return f"Word({self.form!r}, {self.tag}, {self.label})"

    def dependents(self, *relations: str) -> list["Word"]:
        """The children that have one of the universal relations, in text order."""
        found = []
        # This is the rules' commonest call, and a loop starts faster than a comprehension.
        for child in self.children:
            if child.relation in relations:
                found.append(child)
        return found

    def dependent(self, *relations: str) -> "Word | None":
        """The first child that has one of the universal relations."""
        for child in self.children:
            if child.relation in relations:
                return child
        return None

    def ancestors(self) -> Iterator["Word"]:
        """The heads above this word, nearest first."""
        word = self.head
        while word is not None:
            yield word
            word = word.head

    def markers(self) -> list[str]:
        """The prepositions and subordinators that introduce this word's phrase."""
        found = []
        for child in self.children:
            if child.relation in ("case", "mark"):
                parts = child.dependents("fixed")
                form = " ".join(w.form for w in (child, *parts)) if parts else child.form
                found.append(form.lower())
        return found


Sentence = list[Word]


def attach(sentence: Sentence, heads: Sequence[int]) -> Sentence:
    """Hang each word under the word at its position in `heads`. A root names itself."""
    for position, (word, head) in enumerate(zip(sentence, heads, strict=True)):
        if head != position:
            word.head = sentence[head]
            word.head.children.append(word)
    return sentence


def part_spans(surface: str, forms: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Where each word of a token lies in it.

    A part that is spelled out ("did|n't", "disse|-|lhe") has its own span. The parts of a fused
    contraction ("na", "dele") share the whole.
    """
    cursor = 0
    for form in forms:
        is_spelled = surface.startswith((form, "-" + form), cursor)
        if is_spelled and (cursor or not surface[len(form) :].isalpha()):
            start = surface.index(form, cursor)
            cursor = start + len(form)
            yield start, cursor
        else:
            yield 0, len(surface)


@cache
def _parse_features(features: str) -> Mapping[str, str]:
    return dict(pair.split("=", 1) for pair in features.split("|") if "=" in pair)
