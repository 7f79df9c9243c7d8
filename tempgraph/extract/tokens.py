"""Text to syntactic words, cut as the language's Universal Dependencies treebank cuts them."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

from tempgraph.languages import Table, Words, load
from tempgraph.tree import Token

_LETTER = r"(?:[^\W_]|[\u0300-\u036f\u00ad])"
_CHUNK = re.compile(
    rf"""(?:https?://|www\.)[^\s<>"]*[^\s<>".,;:!?)\]]
    |[\w.+-]{{1,64}}@[\w-]+(?:\.[\w-]+)+
    |(?:[^\W\d_]\.){{2,}}
    |\d+(?:[.,:/]\d+)+(?![^\W\d_]{{4}}){_LETTER}*
    |\d+\.[ºª]
    |{_LETTER}+(?:(?:[-'’&]|(?<=Ph)\.){_LETTER}+)*\$?
    |\.{{2,}}|-{{2,}}|``|''|[!?]+|[=*_#~]{{2,}}
    |[^\s\ufeff\u200b-\u200f\ufe0f]""",
    re.VERBOSE,
)
_PLAIN_FORMS = str.maketrans(
    {"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "—": "--", "\xad": ""}
)
_NEXT_WORD = re.compile(r"\s*(\w+|\S)")
_NUMBER_FOLLOWS = re.compile(r"\.,?\s{0,2}(?:de |[ºo°]\s?|[^\W\d]{3,9}\.? )?\d")


class TokenRules(Table):
    """The schema of a language's `tokens.toml`."""

    titles: Words
    abbreviations: Words
    before_numbers: Words
    openers: Words
    unfinished: Words
    telltales: Words
    contractions: dict[str, str]
    contraction_contexts: dict[str, str] = {}
    irregular_verbs: dict[str, str] = {}
    inflections: Words = Words()
    whole_words: Words = Words()
    respellings: Words = Words()
    verb_lemma_ending: str = ""
    split_hyphens: bool = False
    clitics: Words | None = None
    bound_prefixes: Words | None = None
    hyphenated_clitics: Words | None = None
    inner_clitic_endings: Words | None = None


def token_rules(language: str) -> TokenRules:
    return load(language, "tokens", TokenRules)


def tokenize(text: str, language: str) -> list[Token]:
    """The words of `text`, with their offsets."""
    rules = token_rules(language)
    tokens: list[Token] = []
    taken = 0
    for match in _CHUNK.finditer(text):
        start, end = match.span()
        if start < taken:
            continue
        chunk = match.group()
        if text[end : end + 1] == "." and _keeps_full_stop(chunk, text, end, rules):
            taken = end + 1
            tokens.append(Token(chunk + ".", start, taken))
        elif _is_lookalike(chunk, text, end, rules):
            tokens.append(Token(chunk, start, end))
        else:
            for form, left, right in _split(chunk, language):
                tokens.append(Token(form, start + left, start + right))
    return tokens


def plain_form(form: str) -> str:
    """One spelling for the typographic variants of a word."""
    if form in ("``", "''"):
        return '"'
    return unicodedata.normalize("NFC", form).translate(_PLAIN_FORMS) or form


def _keeps_full_stop(chunk: str, text: str, end: int, rules: TokenRules) -> bool:
    if text[end + 1 : end + 2] == ".":
        return False
    lower = chunk.lower()
    if lower in rules.titles or lower in rules.abbreviations:
        return True
    if lower in rules.before_numbers and _NUMBER_FOLLOWS.match(text, end):
        return True
    return len(chunk) == 1 and chunk.isupper() and chunk != "I"


def _is_lookalike(chunk: str, text: str, end: int, rules: TokenRules) -> bool:
    context = rules.contraction_contexts.get(chunk.lower())
    if context is None:
        return False
    following = _NEXT_WORD.match(text, end)
    return not (following and re.match(context, following[1]))


@lru_cache(maxsize=50_000)
def _split(chunk: str, language: str) -> tuple[Token, ...]:
    rules = token_rules(language)
    form = plain_form(chunk)
    if expansion := rules.contractions.get(form.lower()):
        first, second = expansion.split()
        if first + second == chunk.lower():
            return _cut(chunk, [len(first)])
        first = first.capitalize() if form[0].isupper() else first
        return Token(first, 0, len(chunk)), Token(second, 0, len(chunk))
    if not chunk[0].isalnum() or "@" in chunk or "/" in chunk:
        return (Token(form, 0, len(chunk)),)
    if "-" in chunk and (words := _hyphenated_clitics(chunk, rules)):
        return words
    cuts = _hyphen_cuts(chunk, rules)
    lower = form.lower()
    for clitic in rules.clitics or ():
        if lower.endswith(clitic) and len(lower) > len(clitic):
            cuts.append(len(chunk) - len(clitic))
    return _cut(chunk, cuts)


def _cut(chunk: str, cuts: list[int]) -> tuple[Token, ...]:
    edges = sorted({0, *cuts, len(chunk)})
    return tuple(
        Token(plain_form(chunk[left:right]), left, right) for left, right in pairwise(edges)
    )


def _hyphen_cuts(chunk: str, rules: TokenRules) -> list[int]:
    cuts = []
    for part in re.finditer(r"([^-]+)-|[^-]+", chunk):
        if part[1] is None:
            continue
        bound = part[1].lower() in (rules.bound_prefixes or ())
        # Digits on both sides are a range or a date in any language.
        numeric = part[1][-1].isdigit() and chunk[part.end()].isdigit()
        if numeric or (rules.split_hyphens and not bound):
            cuts += [part.end() - 1, part.end()]
    return cuts


def _hyphenated_clitics(chunk: str, rules: TokenRules) -> tuple[Token, ...]:
    verb, *rest = (
        Token(plain_form(part.group()), *part.span()) for part in re.finditer("[^-]+", chunk)
    )
    if len(rest) > 1 and rest[-1].form.lower() in (rules.inner_clitic_endings or ()):
        verb = Token(verb.form + rest.pop().form, 0, len(chunk))
    if rest and all(part.form.lower() in (rules.hyphenated_clitics or ()) for part in rest):
        return (verb, *rest)
    return ()
