"""Sentences to the windows of word pieces that the encoder reads. Training uses the same ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from tokenizers import Tokenizer

WINDOW_PIECES = 110
"""Sentences share a window up to this size. A longer sentence has one to itself."""
MAX_PIECES = 512
_OPEN, _CLOSE = 0, 2
UNKNOWN_PIECE = 3
_WORD_PIECES = 8


@dataclass(slots=True)
class Window:
    """Whole sentences as piece ids, with the position of each word's first and last piece."""

    pieces: list[int] = field(default_factory=lambda: [_OPEN])
    first: list[int] = field(default_factory=list)
    last: list[int] = field(default_factory=list)
    sentence_lengths: list[int] = field(default_factory=list)


class Vocabulary:
    """Cuts words into the encoder's pieces."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._space = tokenizer.token_to_id("▁")
        self.pieces = lru_cache(maxsize=100_000)(self._pieces)

    def _pieces(self, form: str) -> list[int]:
        ids = self._tokenizer.encode(form[:100], add_special_tokens=False).ids
        # The bare space before punctuation says nothing and would lengthen windows by a tenth.
        return _shorten([piece for piece in ids if piece != self._space], _WORD_PIECES)

    def windows(
        self, sentences: Sequence[Sequence[str]], size: int = WINDOW_PIECES
    ) -> Iterator[Window]:
        """Pack consecutive sentences into windows of about `size` pieces."""
        window = Window()
        for forms in sentences:
            words = self._sentence_pieces(forms)
            if window.first and len(window.pieces) + sum(map(len, words)) >= size:
                window.pieces.append(_CLOSE)
                yield window
                window = Window()
            for word in words:
                window.first.append(len(window.pieces))
                window.pieces += word
                window.last.append(len(window.pieces) - 1)
            window.sentence_lengths.append(len(words))
        if window.first:
            window.pieces.append(_CLOSE)
            yield window

    def _sentence_pieces(self, forms: Sequence[str]) -> list[list[int]]:
        # Text in capitals falls apart into letters, so it is read in lower case.
        if 2 * sum(map(str.isupper, forms)) > len(forms) > 2:
            forms = [form.lower() for form in forms]
        words = list(map(self.pieces, forms))
        if sum(map(len, words)) > MAX_PIECES - 2:
            return [_shorten(word, (MAX_PIECES - 2) // len(words)) for word in words]
        return words


def _shorten(pieces: list[int], limit: int) -> list[int]:
    if len(pieces) <= limit:
        return pieces or [UNKNOWN_PIECE]
    return [*pieces[: limit - 1], pieces[-1]]
