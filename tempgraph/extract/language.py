"""Which language a text is in."""

import re

import pycld2

from tempgraph.errors import LanguageError
from tempgraph.extract.tokens import token_rules
from tempgraph.languages import LANGUAGES

_SAMPLE_CHARACTERS = 20_000
# The detector takes short Portuguese for these, so they must be confirmed by its small words.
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
    if reliable and code in LANGUAGES:
        return str(code)
    if not reliable:
        _, _, ((name, code, *_), *_) = pycld2.detect(sample, isPlainText=True, bestEffort=True)
    votes = {language: _small_words(words, language) for language in LANGUAGES}
    best = max(LANGUAGES, key=lambda language: (votes[language], language == code))
    is_other = code not in (*LANGUAGES, *_LOOKALIKES, "un")
    # A few words are too little for the detector, unless they are in another script.
    is_plain = reliable or len(words) > 5 or not re.search("[a-z]", sample)
    if is_other and is_plain and votes[best] < max(2, len(words) / 5):
        raise LanguageError(
            f"the text seems to be {name.title()}, and only {' and '.join(LANGUAGES)} are read; "
            "if it is one of those, give its language (--language)"
        )
    return best


def _small_words(words: list[str], language: str) -> int:
    return sum(word in token_rules(language).telltales for word in words)
