"""Which language a text is in."""

import re

import pycld2

from tempgraph.errors import LanguageError
from tempgraph.extract.lemmas import listed_lemma
from tempgraph.extract.tokens import token_rules
from tempgraph.languages import LANGUAGES

_SAMPLE_CHARACTERS = 20_000
_FEW_WORDS = 5
# With this share of its small words, or of its dictionary words, a language outvotes the detector.
_TELLTALE_SHARE = 1 / 8
_LISTED_SHARE = 0.8
# The detector takes short Portuguese for Galician.
_LOOKALIKES = ("gl",)


def check_language(language: str) -> str:
    """The supported language that a code such as `pt-BR` names."""
    code = re.split("[-_]", language.strip().lower())[0]
    if code not in LANGUAGES:
        raise LanguageError(f"unsupported language {language!r}; use {' or '.join(LANGUAGES)}")
    return code


def detect_language(text: str) -> str:
    """The text's language. Raises LanguageError if it is plainly another one."""
    words = re.findall(r"[^\W\d_]+", text[:_SAMPLE_CHARACTERS].lower())
    sample = " ".join(words)
    reliable, _, ((name, code, *_), *_) = pycld2.detect(sample, isPlainText=True)
    if reliable and code in LANGUAGES and _is_plainly(words, code):
        return str(code)
    if not reliable:
        _, _, ((name, code, *_), *_) = pycld2.detect(sample, isPlainText=True, bestEffort=True)
    votes = {language: _small_words(words, language) for language in LANGUAGES}
    best = max(LANGUAGES, key=lambda language: (votes[language], language == code))
    # A second dictionary is slow to load, so it is asked only in doubt.
    if not (votes[best] and _is_plainly(words, best)):
        best = max(
            LANGUAGES, key=lambda name: (votes[name] + _listed_words(words, name), name == code)
        )
    is_other = code not in (*LANGUAGES, *_LOOKALIKES, "un")
    # A few words are too little for the detector, unless they are in another script.
    is_short = len(words) <= _FEW_WORDS and bool(re.search("[a-z]", sample))
    needed = int(reliable) if is_short else max(2, len(words) * _TELLTALE_SHARE)
    if (
        is_other
        and votes[best] < needed
        and _listed_words(words, best) < len(words) * _LISTED_SHARE
    ):
        raise LanguageError(
            f"the text seems to be {name.title()}, and only {' and '.join(LANGUAGES)} are read; "
            "if it is one of those, give its language (--language)"
        )
    return best


def _is_plainly(words: list[str], language: str) -> bool:
    """Whether the words bear a guess out. The detector can be sure and wrong of one sentence."""
    others = (_small_words(words, other) for other in LANGUAGES if other != language)
    lead = _small_words(words, language) - max(others)
    return lead > 1 or (lead >= 0 and _listed_words(words, language) >= len(words) * _LISTED_SHARE)


def is_word(word: str) -> bool:
    """Whether the dictionary of any supported language has the word."""
    return any(listed_lemma(word, language) is not None for language in LANGUAGES)


def _listed_words(words: list[str], language: str) -> int:
    return sum(listed_lemma(word, language) is not None for word in words)


def _small_words(words: list[str], language: str) -> int:
    return sum(word in token_rules(language).telltales for word in words)
