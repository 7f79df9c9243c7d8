"""Who did what to whom, and where, read from the tree."""

from collections.abc import Container, Iterator

from tempgraph.document import Participant, Role
from tempgraph.extract.grammar import Grammar, is_passive
from tempgraph.tree import Word

_NOMINAL = ("NOUN", "PROPN", "PRON", "NUM", "SYM", "DET", "ADJ", "X")
_WITHIN_PHRASE = ("det", "amod", "compound", "flat", "nummod", "nmod", "fixed", "goeswith")

Argument = tuple[Role, Word]


def participants(
    word: Word, text: str, grammar: Grammar, time_words: Container[Word]
) -> list[Participant]:
    """The agents, patients and places of the event at `word`."""
    found: dict[Word, Role] = {}
    for role, head in arguments(word, grammar):
        for conjunct in (head, *head.dependents("conj")):
            is_clause = conjunct.dependent("nsubj", "cop") is not None and conjunct is not head
            if conjunct.tag in _NOMINAL and conjunct not in time_words and not is_clause:
                found.setdefault(conjunct, role)
    found.pop(word, None)
    return [_participant(head, role, word, text, time_words) for head, role in found.items()]


def arguments(word: Word, grammar: Grammar) -> Iterator[Argument]:
    if word.relation == "cop" and word.head is not None:
        word = word.head
    if word.tag == "VERB" or word.tag == "AUX":
        yield from _verb_arguments(word, grammar)
    elif word.tag in ("NOUN", "PROPN") and word.dependent("cop") is None:
        yield from _noun_arguments(word, grammar)
    elif holder := subject(word, grammar) or (
        word.head if word.relation in ("amod", "nmod") else None
    ):
        yield "patient", holder
    for child in word.dependents("obl", "nmod"):
        is_place = child.tag == "PROPN" or child.lemma in grammar.place_nouns
        if is_place and not grammar.place_markers.isdisjoint(child.markers()):
            yield "place", child


def subject(word: Word, grammar: Grammar) -> Word | None:
    """The word's own subject, or the one that control, coordination or modification gives it."""
    if subjects := word.dependents("nsubj"):
        # Before a name, another subject only describes it: "One of five sons, Tom boxed."
        names = (s for s in subjects if s.tag == "PROPN" and s.index < word.index)
        own = subjects[0] if subjects[0].label == "nsubj:outer" else next(names, subjects[0])
        is_dummy = own.lemma in grammar.dummy_pronouns and is_passive(word)
        has_clause = word.dependent("ccomp", "csubj") or (
            word.lemma in grammar.deciding_verbs and word.dependent("xcomp")
        )
        return None if is_dummy and has_clause else _antecedent(own, word)
    head = word.head
    if head is None or word.dependent("csubj"):
        return None
    is_finite = any(v.features.get("VerbForm") == "Fin" for v in (word, *word.dependents("aux")))
    if word.relation == "acl":
        return _modified_subject(word, head, is_finite, grammar)
    if word.relation == "xcomp" or (word.relation == "advcl" and not is_finite):
        # "Forced him to sign" and "stopped him from signing", but not "met him to sign".
        takes_object = head.lemma not in grammar.subject_control and (
            word.relation == "xcomp"
            or not grammar.object_control_markers.isdisjoint(word.markers())
        )
        controller = head.dependent("iobj", "obj") if takes_object else None
        if word.relation == "advcl" and not takes_object and is_passive(head):
            # "It was renamed by Acme to mark the day."
            controller = next((c for c in head.children if c.label == "obl:agent"), None)
        return _antecedent(controller, head) if controller else subject(head, grammar)
    # Where verbs show person, a clause with no subject mostly keeps the one above it.
    keeps_subject = (
        word.relation in ("ccomp", "advcl") and not word.dependent("expl") and _agrees(word, head)
    )
    return subject(head, grammar) if word.relation == "conj" or keeps_subject else None


def _modified_subject(verb: Word, noun: Word, is_finite: bool, grammar: Grammar) -> Word | None:
    """The subject of a clause that hangs under a noun."""
    if verb.label == "acl:relcl":
        if has_relative_adverb(verb):
            return subject(noun.head, grammar) if noun.head else None
        return noun
    if is_finite:
        return None
    is_ranked = any(child.lemma in grammar.ranks for child in (noun, *noun.children))
    above = noun.head if noun.relation in ("obj", "xcomp") else None
    is_blamed = above is not None and above.lemma in grammar.blaming_verbs
    if not verb.markers() or is_passive(verb) or is_ranked or is_blamed or noun.tag != "NOUN":
        return noun
    # Whose plan or attempt it is: "Acme's plan to sell", "Acme announced a plan to sell".
    owner = next((word for role, word in _noun_arguments(noun, grammar) if role == "agent"), None)
    if owner is None and noun.relation == "obj" and noun.head is not None:
        return subject(noun.head, grammar)
    return owner


def has_relative_adverb(clause: Word) -> bool:
    """ "Moved to Coimbra, where she studied" goes on with the story and its subject."""
    return any(
        child.relation in ("advmod", "obl") and child.features.get("PronType") in ("Rel", "Int")
        for child in clause.children
    )


def _agrees(first: Word, second: Word) -> bool:
    one, other = ((word.dependent("aux", "cop") or word).features for word in (first, second))
    return "Person" in one and all(
        one.get(name) == other.get(name) for name in ("Person", "Number")
    )


def _antecedent(argument: Word, verb: Word) -> Word:
    """The noun that a relative pronoun stands for; any other argument is itself."""
    while verb.relation in ("conj", "xcomp", "ccomp") and verb.head is not None:
        verb = verb.head
    is_relative = argument.tag == "PRON" and argument.features.get("PronType") in ("Rel", "Int")
    return verb.head if is_relative and verb.relation == "acl" and verb.head else argument


def _verb_arguments(verb: Word, grammar: Grammar) -> Iterator[Argument]:
    doer = subject(verb, grammar)
    objects = [
        _antecedent(child, verb)
        for child in verb.dependents("obj") or _shared_objects(verb)
        if child.features.get("Reflex") != "Yes" and child.features.get("Degree") != "Cmp"
    ]
    passive = _has_passive_sense(verb)
    if not (objects or passive):
        objects = _gap_filler(verb, doer)
    if doer is not None:
        undergoes = not objects and verb.lemma in grammar.unaccusatives
        undergoes &= verb.dependent("xcomp") is None or verb.lemma not in grammar.subject_aspectuals
        yield "patient" if passive or undergoes else "agent", doer
    # "Chosen and bought by the state": the last conjunct has the agent of both.
    others = [c for c in verb.dependents("conj") if c.index == verb.index + 2 and passive]
    for child in (c for word in (verb, *others) for c in word.dependents("obl")):
        markers = child.markers()
        if passive and not grammar.agent_markers.isdisjoint(markers) and child.tag != "NUM":
            yield "agent", _antecedent(child, verb)
        elif _is_object(child, verb, grammar):
            objects = objects or [_antecedent(child, verb)]
    for child in objects:
        yield "patient", child


def _is_object(noun: Word, head: Word, grammar: Grammar) -> bool:
    return any(f"{head.lemma} {mark}" in grammar.prepositional_objects for mark in noun.markers())


def _gap_filler(verb: Word, doer: Word | None) -> list[Word]:
    """In "the bridge they hope to repair", the noun is the object, unless "where" stands for it."""
    clause = verb
    while clause.relation == "xcomp" and clause.head and not clause.head.dependent("obj"):
        clause = clause.head
    noun = clause.head
    if clause.label != "acl:relcl" or noun is None or noun is doer:
        return []
    has_pronoun = any(c.features.get("PronType") in ("Rel", "Int") for c in clause.children)
    return [] if has_pronoun or verb.dependent("ccomp", "xcomp") else [noun]


def _shared_objects(verb: Word) -> list[Word]:
    """In "seized and searched the van", a parser gives the object to one verb only."""
    head = verb.head
    if verb.relation == "conj" and head is not None and head.index == verb.index - 2:
        return [child for child in head.dependents("obj") if child.index > verb.index]
    return []


def _has_passive_sense(verb: Word) -> bool:
    if is_passive(verb):
        return True
    features = verb.features
    if (
        features.get("VerbForm") != "Part"
        or features.get("Tense") == "Pres"
        or verb.dependent("aux")
    ):
        return False
    return _has_passive_sense(verb.head) if verb.relation == "conj" and verb.head else True


def _noun_arguments(noun: Word, grammar: Grammar) -> Iterator[Argument]:
    modifiers = noun.dependents("nmod")
    patients = [
        m
        for m in modifiers
        if not grammar.noun_patient_markers.isdisjoint(m.markers()) or _is_object(m, noun, grammar)
    ][:1]
    agents = [m for m in modifiers if not grammar.noun_agent_markers.isdisjoint(m.markers())]
    owners = [m for m in modifiers if m.label == "nmod:poss"]
    if not patients and noun.lemma in grammar.undergone_nouns:
        patients = owners
    else:
        agents += owners
    # "Acme negotiated the purchase": the verb lends the noun its subject.
    verb = noun.head if noun.relation == "obj" else None
    if (
        not agents
        and verb
        and verb.lemma in grammar.support_verbs
        and (doer := subject(verb, grammar))
    ):
        agents = [doer]
    yield from (("agent", agent) for agent in agents)
    yield from (("patient", patient) for patient in patients)


def phrase_span(head: Word, stop_at: Container[Word] = ()) -> tuple[int, int]:
    """The noun phrase around `head`, without its preposition, clauses or appositions."""
    start, end = head.start, head.end
    for child in head.children:
        is_part = child.relation in _WITHIN_PHRASE or (
            child.label == "case" and child.index > head.index
        )
        is_part |= child.relation == "advmod" and head.relation in ("nummod", "amod")
        if is_part and not (child in stop_at and child.index > head.index):
            child_start, child_end = phrase_span(child, stop_at)
            start, end = min(start, child_start), max(end, child_end)
    return start, end


def _participant(
    head: Word, role: Role, event: Word, text: str, time_words: Container[Word]
) -> Participant:
    start, end = phrase_span(head, time_words)
    if start < event.start < end:
        start, end = phrase_span(head, (event,))
    name = [head, *head.dependents("flat")]
    return Participant(
        start=start,
        end=end,
        text=text[start:end],
        role=role,
        head_start=head.start,
        head_end=max(word.end for word in name),
    )
