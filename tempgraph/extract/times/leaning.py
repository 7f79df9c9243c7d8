"""Whether the verb that governs a time puts it in the past or the future."""

from tempgraph.extract.grammar import Grammar, delay, is_passive, outer_subject, verb_group
from tempgraph.extract.modality.complements import Lexicon
from tempgraph.extract.times.chart import TimeWords
from tempgraph.extract.times.evaluate import Leaning
from tempgraph.extract.times.phrases import Phrase
from tempgraph.tree import Word


def leaning(
    phrase: Phrase, previous: str, grammar: Grammar, lexicon: Lexicon, table: TimeWords
) -> Leaning:
    """The side of the document date on which the phrase's time lies.

    `previous` is the word before the time.
    """
    head, e = phrase.head, phrase.expression
    if not table.aside_markers.isdisjoint(head.markers()):
        return "past"
    looks_ahead = not table.later_markers.isdisjoint([previous, *head.markers()])
    # A noun's own time, or that of a purpose, need not be the main verb's.
    is_direct = head.relation in ("obl", "advmod", "nsubj", "root")
    # Results are "for" a quarter that is over, and belong to their verb's time.
    is_accounted = bool(e.quarter or e.half)
    looks_ahead &= not is_accounted
    is_deadline = previous in grammar.deadline_markers
    below, is_intended = head, False
    for word in (head, *head.ancestors()):
        group = verb_group(word, grammar)
        is_forward = word.lemma in table.forward_words and word is not head
        if is_forward and (looks_ahead or below.relation == "xcomp" or word.tag == "ADJ"):
            is_current = group.tense not in ("PAST", "PASTPART")
            return "future" if is_current and is_direct and not is_accounted else "onward"
        # "Set 10 June as the deadline": a setting is not dated by a day nearly a year ago.
        is_intended |= is_forward and e.cycle == "year"
        # What was hoped for or ordered lies ahead of the hoping. So does the infinitive under a
        # verb that the lexicon lacks: "decided to join".
        effect = lexicon.effect(below, grammar)
        is_aim = effect == "intend" or (effect is None and below.relation == "xcomp")
        is_intended |= is_aim and word.lemma not in grammar.attempts and below is not head
        is_modal = group.is_finite and (group.tense == "NONE" or bool(group.modality))
        if group.tense == "INFINITIVE" and outer_subject(word):
            # "She is to resign in December."
            is_current = all(c.features.get("Tense") == "Pres" for c in word.dependents("cop"))
            return "future" if is_current and is_direct else "onward"
        if group.tense == "FUTURE" or (
            is_modal and group.aspect == "NONE" and group.tense != "PAST"
        ):
            # "Would strike on Monday" means the next one, even if the last was yesterday.
            is_able = group.modality in lexicon.table.ability_modals
            is_ahead = group.tense == "FUTURE" or (e.cycle == "week" and not is_able)
            return "future" if is_direct and is_ahead else "onward"
        if group.is_past:
            # "Lived there until May" and "did not pay until May" are over.
            is_over = delay(word, grammar) or (word.tag == "VERB" and _ran_on(word, grammar))
            # "Was mended by Friday" is over too, and "was wanted by Friday" need not be.
            is_over = is_over or (is_deadline and is_direct and not lexicon.names_aim(word))
            if (looks_ahead and not is_over) or is_intended:
                return "onward"
            return "past" if is_direct or is_accounted else "nearest"
        if group.tense == "PRESENT":
            return "onward" if is_direct else "nearest"
        if word is not head and word.tag != "ADV":
            is_direct &= bool(group.verbs) and (
                word.relation in ("xcomp", "conj") or group.tense == "PRESPART"
            )
        below = word
    return "nearest"


def _ran_on(verb: Word, grammar: Grammar) -> bool:
    is_lasting = verb.lemma in grammar.lasting_verbs and verb.lemma not in grammar.light_verbs
    return is_lasting and not is_passive(verb)
