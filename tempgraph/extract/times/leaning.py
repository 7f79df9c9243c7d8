"""Whether the verb that governs a time puts it in the past or the future."""

from tempgraph.extract.grammar import Grammar, verb_group
from tempgraph.extract.times.chart import TimeWords
from tempgraph.extract.times.evaluate import Leaning
from tempgraph.tree import Word


def leaning(head: Word, grammar: Grammar, table: TimeWords) -> Leaning:
    """The side of the document date on which the time that hangs by `head` lies."""
    looks_ahead = not table.later_markers.isdisjoint(head.markers())
    is_direct = True
    for word in head.ancestors():
        if word.lemma in table.forward_words:
            return "future"
        group = verb_group(word, grammar)
        if group.tense == "FUTURE" or (
            group.is_finite and group.tense == "NONE" and group.aspect == "NONE"
        ):
            return "future" if is_direct else "nearest"
        if group.tense == "PAST" or group.aspect.startswith("PERF") or group.tense == "PASTPART":
            return "past" if is_direct and not looks_ahead else "nearest"
        if group.tense == "PRESENT":
            return "future" if is_direct and (group.modality or looks_ahead) else "nearest"
        # A noun's own time, or that of a purpose, need not be the main verb's.
        is_direct &= bool(group.verbs) and word.relation in ("xcomp", "conj", "ccomp")
    return "nearest"
