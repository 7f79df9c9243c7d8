"""Lemmas as edit scripts, which the tagger picks in context and a dictionary checks."""

from functools import cache, lru_cache
from os.path import commonprefix

from simplemma.strategies import DictionaryLookupStrategy
from simplemma.strategies.dictionaries import StreamDictionaryFactory

from tempgraph.extract.tokens import token_rules

_INFLECTED = ("Tense=Past", "VerbForm=Part", "VerbForm=Ger")
_UNINFLECTED = ("ADV", "ADP", "SCONJ", "CCONJ")
OPEN_CLASSES = ("VERB", "NOUN", "ADJ")


def edit_script(form: str, lemma: str) -> str:
    """The edit to `lemma`: `L` to lower the case or `K` to keep it, then the two endings."""
    case = "L" if lemma == lemma.lower() else "K"
    form, lemma = form.lower(), lemma.lower()
    shared = len(commonprefix([form, lemma]))
    return f"{case}\t{form[shared:]}\t{lemma[shared:]}"


def apply_script(form: str, script: str) -> str | None:
    """The lemma that `script` makes of `form`, or None if the form has another ending."""
    case, old, new = script.split("\t")
    if not form.lower().endswith(old):
        return None
    stem = form[: len(form) - len(old)]
    return (stem.lower() if case == "L" else stem) + new or None


@lru_cache(maxsize=200_000)
def choose_lemma(
    form: str, tag: str, features: str, scripts: tuple[str, ...], language: str
) -> str:
    """The lemma of a word, given the tagger's best scripts in order.

    The tagger knows the context and the dictionary knows the spellings, so both have a say.
    """
    guesses = [guess for script in scripts if (guess := apply_script(form, script))] or [form]
    if tag == "AUX" and form.isalpha() and not listed_lemma(guesses[0], language):
        tag = "VERB"
    if tag in _UNINFLECTED and form.isalpha() and (listed := listed_lemma(form.lower(), language)):
        # The rules look these up by lemma, so a slip of the tagger would lose a negation.
        return listed if guesses[0].lower() == listed else form.lower()
    if tag not in OPEN_CLASSES or not form.isalpha():
        return guesses[0]
    form, guesses = form.lower(), [guess.lower() for guess in guesses]
    rules = token_rules(language)
    listed, ending = listed_lemma(form, language), rules.verb_lemma_ending
    if tag == "VERB":
        if any(mark in features for mark in _INFLECTED):
            if form in rules.irregular_verbs:
                return rules.irregular_verbs[form]
            guesses.sort(
                key=lambda guess: guess == form and form.endswith(tuple(rules.inflections))
            )
        elif "VerbForm=Inf" in features and guesses[0] == form and form.endswith(ending):
            # "To found" is no form of "find".
            return form
        guesses = [guess for guess in guesses if guess.endswith(ending)] or guesses
        # A script that rewrites the whole word was learned for that word: "foi" is "ir" or "ser".
        is_memorised = not form.startswith(guesses[0][:2])
        if listed and listed != form and listed.endswith(ending) and not is_memorised:
            return listed
    elif guesses[0] == form:
        return form
    confirmed = (
        guess for guess in guesses if guess == listed or listed_lemma(guess, language) == guess
    )
    # The dictionary takes some nouns for forms of a verb.
    is_usable = not (ending and tag != "VERB" and (listed or "").endswith(ending))
    return next(confirmed, (listed if is_usable else None) or guesses[0])


@lru_cache(maxsize=100_000)
def listed_lemma(form: str, language: str) -> str | None:
    lemma = _dictionary().get_lemma(form, language)
    return lemma and _respellings(language).get(lemma.lower(), lemma.lower())


@cache
def _respellings(language: str) -> dict[str, str]:
    return dict(pair.split(">") for pair in token_rules(language).respellings)


@cache
def _dictionary() -> DictionaryLookupStrategy:
    return DictionaryLookupStrategy(StreamDictionaryFactory())
