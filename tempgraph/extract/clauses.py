"""The few words that tell an event, such as "the board postponed the repairs", from the tree."""

from collections import deque
from collections.abc import Container, Iterable

from tempgraph.document import Event
from tempgraph.extract.grammar import Grammar, delay, verb_group
from tempgraph.extract.participants import subject
from tempgraph.tree import Word

_ROOM = 12
"""Words that a clause may grow to by taking in phrases that it could do without."""
_NEVER = ("punct", "appos", "parataxis", "discourse", "vocative", "dislocated", "list", "dep")
_ADJUNCTS = ("obl", "advmod", "nmod")
_INTRODUCERS = ("case", "mark", "cc")


def add_clauses(
    events: Iterable[tuple[Word, Event]], text: str, grammar: Grammar, time_words: Container[Word]
) -> None:
    """Set each event's `clause`: its subject, verb group and complements, without its dates."""
    events = list(events)
    event_words = {word for word, _ in events}
    for word, event in events:
        found = _Clause(_top(word, event_words), grammar, time_words).words
        words = sorted({word, *found}, key=lambda each: each.index)
        while words[-1].index > word.index + 1 and _dangles(words[-1]):
            words.pop()
        event.clause = _spans(words, text)


def _top(word: Word, events: Container[Word]) -> Word:
    """The word that heads the clause: "able" in "was able to leave" tells no event of its own."""
    while word.head is not None and (
        word.relation in ("cop", "aux", "amod", "compound")
        or (word.relation == "xcomp" and word.head not in events)
    ):
        word = word.head
    return word


def _dangles(word: Word) -> bool:
    """Whether a clause that ends with this word is left waiting for another."""
    return word.tag in ("ADP", "CCONJ", "SCONJ") and word.relation != "compound"


def _is_predicate(word: Word) -> bool:
    return word.tag in ("VERB", "AUX") or word.dependent("cop", "nsubj") is not None


def _is_whole(clause: Word) -> bool:
    return clause.dependent("nsubj", "aux", "cop") is not None


class _Clause:
    """Takes the words that the clause needs, then the phrases that there is room for."""

    def __init__(self, top: Word, grammar: Grammar, time_words: Container[Word]) -> None:
        self._top, self._grammar, self._time_words = top, grammar, time_words
        # Without its "until May", "did not pay" would say the opposite.
        self._delay = delay(top, grammar)
        self._spare: deque[Word] = deque()
        self._nouns: list[Word] = []
        self.words = self._phrase(top, bare=True)
        if _is_predicate(top) or top.relation == "xcomp":
            self._borrow()
        while self._spare:
            waiting = len(self._spare) - 1
            phrase = self._phrase(self._spare.popleft())
            if len(self.words) + len(phrase) <= _ROOM:
                self.words += phrase
            else:
                self._spare = deque(list(self._spare)[:waiting])

    def _borrow(self) -> None:
        """Take the subject and auxiliaries that the clause shares with the one above it."""
        top, head = self._top, self._top.head
        holder = subject(top, self._grammar)
        shared = (
            [holder] if holder and holder.index < top.index and holder not in self.words else []
        )
        if head and top.label == "acl:relcl":
            self.words = [w for w in self.words if w.features.get("PronType") not in ("Rel", "Int")]
            # "The bridge they repaired" needs the noun, but "the town where they met" does not.
            shared += [] if holder is head or top.dependent("obj", "obl", "advmod") else [head]
        for noun in shared:
            self._nouns.append(noun)
            self.words += self._phrase(noun, bare=True)
        group = verb_group(top, self._grammar)
        self.words += [w for w in (*group.verbs, group.negator) if w and w not in self.words]

    def _phrase(self, head: Word, *, bare: bool = False) -> list[Word]:
        """The words that the phrase needs. A `bare` one goes without what introduces it."""
        introducers = head.dependents(*_INTRODUCERS) if bare else []
        dropped = [c for c in introducers if c.tag != "PART" and not self._is_negative(c)]
        # The article of a contraction such as "na" would bring its preposition back.
        starts = {child.start for child in dropped}
        words, waiting = [], [head]
        while waiting:
            word = waiting.pop()
            words.append(word)
            for child in word.children:
                if child.start in starts or self._is_aside(child, word):
                    continue
                (waiting if self._is_needed(child, word) else self._spare).append(child)
        return words

    def _is_aside(self, child: Word, head: Word) -> bool:
        relation = child.relation
        if relation in _NEVER or child is self._top:
            return True
        if child is self._delay:
            return False
        if head in self._nouns and relation in ("nsubj", "cop", "aux", "advcl", "obl"):
            # In "the forum is a club that met", the club alone met.
            return True
        if relation == "advcl":
            # Only "from leaving" in "kept them from leaving", and the like, complete their verb.
            markers = child.markers()
            is_timed = not self._grammar.connectives.isdisjoint(markers)
            return child.index < head.index or not markers or is_timed or _is_whole(child)
        if relation == "acl":
            return child.label == "acl:relcl" or not child.markers()
        if relation == "conj":
            return (_is_predicate(child) and head.relation != "xcomp") or head is self._top
        if relation not in _ADJUNCTS or self._is_negative(child):
            return False
        if child.index < head.index and not _is_predicate(head):
            return False
        doer = head.dependent("nsubj")
        is_fronted = child.index < min(head.index, doer.index if doer else head.index)
        is_dated = any(w in self._time_words for w in (child, *child.dependents("obl", "nmod")[:1]))
        return (
            (child in self._time_words and head not in self._time_words)
            or (relation == "advmod" and (is_dated or child.lemma in self._grammar.connectives))
            or (is_fronted and (doer is not None or relation == "obl"))
        )

    def _is_negative(self, word: Word) -> bool:
        negators, others = self._grammar.negators, self._grammar.negative_words
        if word.lemma in negators or word.lemma in others:
            return True
        return bool(word.children) and any(map(self._is_negative, word.dependents("det")))

    def _is_needed(self, child: Word, head: Word) -> bool:
        if child.index < head.index or self._is_negative(child) or child is self._delay:
            return True
        if child.relation == "obl":
            is_only = head.dependent("obj", "xcomp", "ccomp", "obl") is child
            return is_only or child.label == "obl:agent"
        if child.relation == "nmod":
            # "Most of the army" and "a threat of war" are wrong without their ends.
            is_bound = not self._grammar.noun_patient_markers.isdisjoint(child.markers())
            return is_bound and (head.relation != "nmod" or head.tag != "NOUN")
        return child.relation not in ("acl", "advcl", "advmod")


def _spans(words: list[Word], text: str) -> list[tuple[int, int]]:
    """The words' spans, joined wherever only spaces and punctuation part them."""
    spans: list[tuple[int, int]] = []
    for start, end in ((word.start, word.end) for word in words):
        if spans and not any(map(str.isalnum, text[spans[-1][1] : start])):
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return spans
