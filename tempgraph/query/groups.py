"""Mentions of one real event, and where they disagree."""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import combinations
from math import inf

from msgspec import Struct

from tempgraph.corrections.assertions import DATE_CUE
from tempgraph.document import REAL, USER_ORIGIN, When
from tempgraph.query.dates import is_placed, joined, outer_limits
from tempgraph.query.sameness import Disagreement, Likeness, Telling, disagreement, likeness
from tempgraph.query.stored import StoredEvent
from tempgraph.query.stories import story_numbers

PRECEDENCE = ("happened", "reported", "denied", "did_not_happen", "planned", "possible", "generic")
_RIVALS = 8
"""Groups that a mention is compared with for each word, so that the time stays linear."""
_WITNESSES = 6


class Dispute(Struct, kw_only=True):
    """Two mentions that disagree on whether the event took place, or on when."""

    about: Disagreement
    first: StoredEvent
    second: StoredEvent


class EventGroup(Struct, kw_only=True):
    """One real event. `main` is the mention that tells it best.

    `status` is a mention's status, or `disputed`. `when` joins the mentions' bounds if they agree,
    and is that of `main` if not.
    """

    main: StoredEvent
    mentions: list[StoredEvent]
    status: str
    when: When
    disputes: list[Dispute] = []


class _Cluster:
    """Mentions found to be alike. The witnesses are a few that differ, and stand for them all."""

    def __init__(self, story: int) -> None:
        self.story = story
        self.members: list[Telling] = []
        self.witnesses: dict[object, Telling] = {}

    def add(self, telling: Telling) -> None:
        self.members.append(telling)
        claim = telling.event.status, telling.event.when.earliest
        if len(self.witnesses) < _WITNESSES:
            self.witnesses.setdefault((claim, frozenset(telling.words())), telling)
        elif all(claim != (t.event.status, t.event.when.earliest) for t in self.witnesses.values()):
            self.witnesses[claim] = telling

    def likeness(self, telling: Telling) -> Likeness:
        """That of the most alike witness, unless one rules it out or the unlike outvote."""
        votes = []
        for witness in self.witnesses.values():
            if not (alike := likeness(witness, telling)):
                return alike
            votes.append(alike)
        against = votes.count(Likeness.UNLIKE)
        support = len(votes) - against - votes.count(Likeness.OPEN) / 2
        return Likeness.UNLIKE if against >= support else max(votes)

    def group(self) -> EventGroup:
        mentions = [member.event for member in self.members]
        main = min(mentions, key=_rank)
        disputes = {
            about: Dispute(about=about, first=a.event, second=b.event)
            for a, b in reversed(list(combinations(self.witnesses.values(), 2)))
            if (about := disagreement(a, b))
        }
        if _is_corrected(main):
            disputes.pop("whether", None)
        when = main.when
        if dated := next((e for e in mentions if DATE_CUE in e.cues), None):
            disputes.pop("when", None)
            when = dated.when
        elif len(mentions) > 1 and not disputes:
            when = joined([when, *(e.when for e in mentions if e.status in REAL)])
        return EventGroup(
            main=main,
            mentions=mentions,
            status="disputed" if disputes else main.status,
            when=when,
            disputes=list(disputes.values()),
        )


def _is_corrected(event: StoredEvent) -> bool:
    return USER_ORIGIN in event.cues


def _rank(event: StoredEvent) -> tuple[object, ...]:
    start, end = outer_limits(event.when)
    return (
        not _is_corrected(event),
        PRECEDENCE.index(event.status),
        event.pos != "VERB",
        not is_placed(event.when),
        end - start,
        -len(event.participants),
    )


def group_mentions(events: Sequence[StoredEvent], texts: Mapping[str, str]) -> list[EventGroup]:
    """The real events behind the mentions. `texts` has at least the opening of each document.

    Within one story, mentions with one predicate are joined unless something parts them. Across
    stories they must share all their participants, and have dates, or a name and no way to recur.
    """
    stories, tellings = story_numbers(texts), _fullest_first(events)
    predicates = {telling.predicate for telling in tellings}
    kin = cache(lambda lexicon, predicate: sorted(lexicon.retellings(predicate) & predicates))
    clusters: list[_Cluster] = []
    index: dict[tuple[str, str | int], deque[_Cluster]] = defaultdict(lambda: deque(maxlen=_RIVALS))
    for telling in tellings:
        story = stories[telling.event.document]
        keys: list[str | int] = [story, *sorted(telling.words())]
        rivals = dict.fromkeys(
            cluster
            for predicate in kin(telling.lexicon, telling.predicate)
            for key in keys
            for cluster in index.get((predicate, key), ())
        )
        scored = [
            (alike, len(cluster.members), -number, cluster)
            for number, cluster in enumerate(rivals)
            if _is_enough(alike := cluster.likeness(telling), telling, cluster, story)
        ]
        if scored:
            home = max(scored)[-1]
        else:
            clusters.append(home := _Cluster(story))
        home.add(telling)
        for key in keys:
            if home not in (known := index[telling.predicate, key]):
                known.append(home)
    return [cluster.group() for cluster in clusters]


def group_answers(events: Sequence[StoredEvent]) -> list[EventGroup]:
    """The real events behind mentions that all fit one question, and so need no more in common."""
    clusters: list[_Cluster] = []
    for telling in _fullest_first(events):
        fitting = (c for c in clusters[-_RIVALS * 4 :] if c.likeness(telling) >= Likeness.OPEN)
        if (home := next(fitting, None)) is None:
            clusters.append(home := _Cluster(0))
        home.add(telling)
    return [cluster.group() for cluster in clusters]


def _fullest_first(events: Iterable[StoredEvent]) -> list[Telling]:
    return sorted(map(Telling, events), key=lambda t: (not t.is_real, t.start < 0, -len(t.cast)))


def _is_enough(alike: Likeness, telling: Telling, cluster: _Cluster, story: int) -> bool:
    first = cluster.members[0]
    if cluster.story != story:
        is_dated = min(first.start, telling.start) > -inf
        is_unique = telling.has_name and (telling.is_once or telling.is_unreal)
        return alike == Likeness.FULLY and (is_dated or is_unique)
    is_synonym = telling.predicate in telling.lexicon.synonyms(first.predicate)
    return alike >= (Likeness.OPEN if is_synonym else Likeness.PARTLY)
