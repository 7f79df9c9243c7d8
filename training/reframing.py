"""Clauses put under many verbs, negations, questions and conditions, for the teacher to score.

The corpora have only a few hundred such sentences, too few for a small encoder to learn from.
"""

import random
from collections.abc import Iterable, Iterator, Sequence

from tempgraph.tree import Sentence
from training.corpora.factuality import Scored

_REGULAR = """accept admit announce argue assume believe claim conclude confirm decide discover
doubt dream expect fear figure guarantee guess hope imagine insist learn mention notice pretend
prove realize recall recognize remember report reveal suggest suppose suspect"""
_PAST = {"admit": "admitted"}
_IRREGULAR = """think thought thought, know knew known, say said said, see saw seen,
feel felt felt, find found found, hear heard heard, forget forgot forgotten, mean meant meant,
understand understood understood, swear swore sworn, show showed shown, bet bet bet"""
_COMMONEST = {"think": 12, "know": 6, "believe": 4, "say": 4, "see": 2, "feel": 2, "realize": 2}
_SUBJECTS = ["I"] * 6 + ["you"] * 3 + ["he", "she"] * 2 + ["we", "they", "people", "Anna", "one"]
_SINGULAR = {"he", "she", "Anna", "one"}
_FRAMES = (
    *["{s} {do} n't {base} {c} ."] * 5, *["{s} did n't {base} {c} ."] * 2, "{s} {present} {c} .",
    *["{do} {s} {base} {c} ?"] * 2, "{do} n't {s} {base} {c} ?", "did {s} {base} {c} ?",
    "{s} {do} n't really {base} {c} .", "{s} just {do} n't {base} {c} .", "{s} {past} {c} .",
    "{s} never {past} {c} .", "{s} had n't {done} {c} .", "{s} ca n't {base} {c} .",
    "{s} could not {base} {c} .", "{s} would n't {base} {c} .", "nobody {past} {c} .",
    "{s} could {base} {c} .", "{s} can {base} {c} .", "{s} might {base} {c} .",
    "{s} would {base} {c} .", "{s} must have {done} {c} .", "{s} might have {done} {c} .",
    "{s} should have {done} {c} .", "{s} would have {done} {c} .", "perhaps {s} {past} {c} .",
    "if {s} {present} {c} , {other} .", "if {s} {past} {c} , {other} .", "had {s} {done} {c} ?",
    "{other} if {s} had {done} {c} .", "how could {s} {base} {c} ?", "would {s} {base} {c} ?",
    "why {do} {s} {base} {c} ?", "{other} , but {s} {do} n't {base} {c} .",
    "{other} and {s} could {base} {c} .",
)  # fmt: skip
_OPENINGS = [""] * 8 + ["but", "and", "well ,", "A :", "B :", "B : uh ,", "A : yeah , I mean ,"]
_CLAUSE_WORDS = range(4, 15)
_FRAMED, _SWAPS = 7000, 10


def _verbs() -> list[dict[str, str]]:
    parts = [entry.split() for entry in _IRREGULAR.split(",")]
    parts += [[v, *[_PAST.get(v, v.removesuffix("e") + "ed")] * 2] for v in _REGULAR.split()]
    return [
        {"base": base, "past": past, "done": done, "third": base + "e" * base.endswith("s") + "s"}
        for base, past, done in parts
        for _ in range(_COMMONEST.get(base, 1))
    ]


def _statements(sentences: Iterable[Sentence]) -> Iterator[str]:
    for sentence in sentences:
        first, *rest, last = sentence if len(sentence) > 1 else sentence * 2
        root = next(word for word in sentence if word.head is None)
        is_plain = root.dependent("nsubj") and first.tag in ("PRON", "DET", "PROPN", "NOUN")
        if is_plain and last.form == "." and len(sentence) in _CLAUSE_WORDS:
            is_name = first.tag == "PROPN" or first.form == "I"
            opening = first.form if is_name else first.form.lower()
            yield " ".join([opening, *(word.form for word in rest)])


def reframed(treebank: Iterable[Sentence], embedded: Sequence[Scored]) -> Iterator[list[str]]:
    """Plain statements under a frame, then the `embedded` sentences with their verb exchanged."""
    chance, verbs, clauses = random.Random(0), _verbs(), list(_statements(treebank))
    for _ in range(_FRAMED):
        verb, subject = chance.choice(verbs), chance.choice(_SUBJECTS)
        text = f"{chance.choice(_OPENINGS)} {chance.choice(_FRAMES)}".strip().format(
            s=subject,
            do="does" if subject in _SINGULAR else "do",
            present=verb["third" if subject in _SINGULAR else "base"],
            c=chance.choice(["", "that "]) + chance.choice(clauses),
            other=chance.choice(clauses),
            **verb,
        )
        yield (text[0].upper() + text[1:]).split()
    inflections = {form: name for verb in verbs for name, form in reversed(verb.items())}
    for example in embedded:
        forms = example.sentences[-1]
        target = max(example.scores) - len(example.forms) + len(forms)
        for place in [i for i in range(target) if forms[i] in inflections][-1:] * _SWAPS:
            swapped = chance.choice(verbs)[inflections[forms[place]]]
            yield [*forms[:place], swapped, *forms[place + 1 :]]
