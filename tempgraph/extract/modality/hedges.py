"""Set phrases that qualify a clause: "legend has it", "as if", "ao que consta".

They are found by their words and not in the tree, since parsers misread idioms most of all.
"""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from tempgraph.extract.modality.complements import Lexicon
from tempgraph.extract.modality.predicate_table import Effect
from tempgraph.tree import Sentence, Word

_OF_VERBS = ("prevent", "achieve")
_PAUSES = (",", ";", ":", "--", "(", ")")


class Hedge(NamedTuple):
    effect: Effect
    words: list[Word]
    holder: str | None = None

    @property
    def cue(self) -> str:
        return " ".join(word.form for word in self.words)

    def outer(self, target: Word) -> Word | None:
        """The predicate that the phrase belongs to, if the tree hangs the target under it."""
        head = target.head
        is_marked = self.effect in _OF_VERBS and self.words[-1].head is target
        if head is None or not (head in self.words or is_marked):
            return None
        is_inner = head.tag in ("ADV", "NOUN") and not head.dependent("cop")
        return (head.head or head) if is_inner else head


def hedged_words(sentence: Sentence, lexicon: Lexicon) -> Iterator[tuple[Word, Hedge]]:
    """Each word that a phrase bears on."""
    forms, speaker = [word.form.lower() for word in sentence], sentence[0]
    if forms[1:2] == [":"] and speaker.lemma.lower() in lexicon.table.speakers:
        # "Police: driver fled."
        verbs = sorted((word for word in sentence[1:] if word.tag == "VERB"), key=_depth)
        yield from ((verb, Hedge("report", sentence[1:2], speaker.form)) for verb in verbs[:1])
    for start, form in enumerate(forms):
        for phrase, effect in lexicon.phrases.get(form, ()):
            stop = start + len(phrase)
            if forms[start:stop] == phrase:
                hedge = Hedge(effect, sentence[start:stop])
                opens = all(earlier.tag in ("PUNCT", "CCONJ") for earlier in sentence[:start])
                targets = _targets(hedge.words, sentence[stop:], effect, opens)
                yield from ((word, hedge) for word in targets)
                break


def _targets(phrase: list[Word], rest: list[Word], effect: Effect, opens: bool) -> list[Word]:
    """The verb or the clause that follows, and failing that, the clause around an aside."""
    verbs = list(takewhile(lambda word: word.tag in ("VERB", "AUX"), rest))
    if verbs or effect in _OF_VERBS:
        # "All but two" and "far from home" qualify nothing.
        return verbs[-1:]
    following = rest[:1] + list(takewhile(lambda word: not _ends_clause(word), rest[1:]))
    is_aside = not rest or rest[0].tag == "PUNCT"
    subjects = {word.head for word in following if word.relation == "nsubj"}
    if not is_aside and (own := [word for word in following if word in subjects]):
        return [min(own, key=_depth)]
    nouns = [word for word in following if word.tag == "NOUN"][:1] * (effect == "intend")
    if not (is_aside or opens):
        return nouns
    predicates = [word for word in rest if word.tag == "VERB" or word.dependent("cop")]
    predicates += [word for word in phrase[0].ancestors() if word not in phrase]
    return nouns * (not is_aside) + sorted(predicates, key=_depth)[:1]


def _ends_clause(word: Word) -> bool:
    is_asking = word.features.get("PronType") in ("Rel", "Int")
    return word.form in _PAUSES or word.tag in ("CCONJ", "SCONJ") or is_asking


def _depth(word: Word) -> int:
    return len(list(word.ancestors()))
