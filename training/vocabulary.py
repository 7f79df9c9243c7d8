"""Prune the base model's 250,000 pieces to those that English and Portuguese need."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from tokenizers import Tokenizer

VOCABULARY_SIZE = 46_000
_SPECIAL_PIECES = 4
_ALPHABET = set("▁abcdefghijklmnopqrstuvwxyzáàâãçéêíóôõúü0123456789.,-%")
_LAST_LATIN = 0x24F


def prune_vocabulary(path: Path, forms: Iterable[str]) -> tuple[Tokenizer, list[int]]:
    """The smaller tokenizer, and each of its pieces' rows in the base model.

    It keeps the pieces that the training words use, in either case, and the Latin letters. The
    base model's likeliest pieces in the two languages' alphabet fill the rest, for unseen words.
    """
    definition = json.loads(path.read_text(encoding="utf-8"))
    definition.update(truncation=None, padding=None, post_processor=None, added_tokens=[])
    base = Tokenizer.from_str(json.dumps(definition))
    spellings = {spelling for form in set(forms) for spelling in (form, form.lower(), form.title())}
    used = Counter(i for word in base.encode_batch(sorted(spellings)) for i in word.ids)
    pieces = definition["model"]["vocab"]

    def priority(row: int) -> tuple[bool, bool, float]:
        piece, score = pieces[row]
        is_letter = len(piece) == 1 and (ord(piece) <= _LAST_LATIN or piece in "▁€")
        is_needed = row < _SPECIAL_PIECES or row in used or is_letter
        return is_needed, set(piece.lower()) <= _ALPHABET, score

    kept = sorted(sorted(range(len(pieces)), key=priority, reverse=True)[:VOCABULARY_SIZE])
    definition["model"]["vocab"] = [[pieces[row][0], round(pieces[row][1], 4)] for row in kept]
    return Tokenizer.from_str(json.dumps(definition)), kept
