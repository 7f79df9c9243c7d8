"""Listed phrases among a question's words."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from tempgraph.tree import Word

_Label = TypeVar("_Label")
_LONGEST_PHRASE = 9


def phrase_at(
    words: Sequence[Word], at: int, tables: Mapping[_Label, Iterable[str]]
) -> tuple[_Label, int] | None:
    """The label and length of the longest listed phrase that starts at this place."""
    forms = [word.form.lower() for word in words[at : at + _LONGEST_PHRASE]]
    for size in range(len(forms), 0, -1):
        for label, phrases in tables.items():
            if " ".join(forms[:size]) in phrases:
                return label, size
    return None


def first_phrase(
    words: Sequence[Word], tables: Mapping[_Label, Iterable[str]]
) -> tuple[_Label, int, int] | None:
    """The first listed phrase, with its start and its end."""
    for at in range(len(words)):
        if found := phrase_at(words, at, tables):
            return found[0], at, at + found[1]
    return None
