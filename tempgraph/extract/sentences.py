"""Text to sentences of tokens."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

import sentencex

from tempgraph.extract.lemmas import listed_lemma
from tempgraph.extract.tokens import TokenRules, token_rules, tokenize
from tempgraph.tree import Token

MAX_SENTENCE_WORDS = 120
"""Longer sentences are parsed in parts, cut at punctuation."""

# The splitter keeps a quotation whole, but the parser needs its sentences one by one.
_HIDDEN = str.maketrans(dict.fromkeys("\"“”«»`'‘’()[]\r\n\ufeff", " "))
_CLOSERS = frozenset("\"'»)]")
# Text copied from a terminal has these.
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,40}[A-Za-z]")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[^\S\r\n]*\r|[\f\u2029]")
# "LISBON, 3 March (Reuters) - " before the first sentence of a news item.
_DATELINE = re.compile(
    r"\s*[A-ZÀ-Ú][A-ZÀ-Ú.' ]{3,30}(?:[,(][^\n–—_]{2,60}?)?\s(?:--?|[–—_])(?=\s+\W?[A-ZÀ-Ú])"
)
_LINE = re.compile(r"[^\r\n]*\S")
_LINE_OPENING = re.compile(r"\s*([-*•#>]+\s|[\"“«(]?\w+)")
# A line this full, counting the next word, was ended by wrapping.
_FULL_LINE = 0.8
_NARROWEST_WRAP = 25
_LONGEST_TITLE = 5


def split_sentences(text: str, language: str) -> list[list[Token]]:
    """Every token of `text`, grouped in sentences."""
    text = _COLOUR_CODE.sub(lambda code: " " * len(code[0]), text)
    tokens = tokenize(text, language)
    starts = [token.start for token in tokens]
    rules = token_rules(language)
    cuts = {len(tokens)}
    for start, end in _blocks(text, rules):
        cuts.add(bisect_left(starts, start))
        for sentence in sentencex.get_sentence_boundaries(
            language, text[start:end].translate(_HIDDEN)
        ):
            stop = start + sentence["start_index"] + len(sentence["text"].rstrip())
            cut = _after_closers(tokens, bisect_left(starts, stop))
            if 0 < cut < len(tokens) and _ends_sentence(tokens[cut - 1], tokens[cut], rules):
                cuts.add(cut)
    cuts.update(_missed_by_splitter(tokens, language))
    edges = sorted(cuts | {0})
    return [part for left, right in pairwise(edges) for part in _within_limit(tokens[left:right])]


def _blocks(text: str, rules: TokenRules) -> Iterator[tuple[int, int]]:
    """Paragraphs, headings and list items: the stretches that no sentence crosses."""
    start = 0
    for stop in [*(match.start() for match in _BLANK_LINE.finditer(text)), len(text)]:
        if dateline := _DATELINE.match(text, start, stop):
            yield start, dateline.end()
            start = dateline.end()
        lines = list(_LINE.finditer(text, start, stop)) if text[start:stop].strip() else []
        width = max((len(line[0]) for line in lines), default=0)
        for line, following in pairwise(lines):
            if _breaks_block(line[0], following[0], width, rules):
                yield start, line.end()
                start = line.end()
        yield start, stop
        start = stop


def _breaks_block(line: str, following: str, width: int, rules: TokenRules) -> bool:
    opening = _LINE_OPENING.match(following)
    if opening is None or opening[1].lstrip('"“«(')[0].islower():
        return False
    if line.endswith(",") or line.rsplit(None, 1)[-1].lower() in rules.unfinished:
        return False
    is_bullet = opening[1][-1].isspace()
    is_short = len(line) + len(following.split(None, 1)[0]) < _FULL_LINE * width
    return is_bullet or is_short or width < _NARROWEST_WRAP


def _after_closers(tokens: list[Token], cut: int) -> int:
    while (
        0 < cut < len(tokens)
        and tokens[cut].form in _CLOSERS
        and tokens[cut].start == tokens[cut - 1].end
    ):
        cut += 1
    return cut


def _is_abbreviation(token: Token) -> bool:
    return token.form[-1] == "." and token.form[0].isalnum()


def _ends_sentence(last: Token, following: Token, rules: TokenRules) -> bool:
    if last.end == following.start or following.form in (",", ";", ":"):
        return False
    if _is_abbreviation(last):
        return _opens_after_abbreviation(last, following, rules)
    return last.form == "." or not following.form[0].islower()


def _opens_after_abbreviation(last: Token, following: Token, rules: TokenRules) -> bool:
    return (
        last.form[:-1].lower() not in rules.titles
        and following.form.istitle()
        and following.form.lower() in rules.openers
    )


def _missed_by_splitter(tokens: list[Token], language: str) -> Iterator[int]:
    """The splitter has abbreviations of its own, some of them ordinary words."""
    rules = token_rules(language)
    for index in range(1, len(tokens)):
        last, following = tokens[index - 1], tokens[index]
        if last.form[-1] != "." or last.end == following.start:
            continue
        may_end = last.form == "." and index > 1 and following.form.istitle()
        if _opens_after_abbreviation(last, following, rules) or (
            may_end and _is_whole(tokens[index - 2], language)
        ):
            yield index


def _is_whole(token: Token, language: str) -> bool:
    """Whether a word is surely no abbreviation. A short one with a capital may be a title."""
    form = token.form
    if form.lower() in token_rules(language).whole_words:
        return True
    is_plain = len(form) > _LONGEST_TITLE or (form.islower() and len(form) > 2)
    return is_plain and listed_lemma(form.lower(), language) is not None


def _within_limit(tokens: list[Token]) -> Iterator[list[Token]]:
    start = 0
    while len(tokens) - start > MAX_SENTENCE_WORDS:
        candidates = range(start + MAX_SENTENCE_WORDS // 3, start + MAX_SENTENCE_WORDS)
        last = max(candidates, key=lambda i: (tokens[i].form in ";:", tokens[i].form == ",", i))
        yield tokens[start : last + 1]
        start = last + 1
    yield tokens[start:]
