"""The order of two stored events: within a document, or through dates and shared events."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod

from msgspec.structs import replace

from tempgraph.document import REAL, Step
from tempgraph.query.dates import describe, inner_limits, outer_limits
from tempgraph.query.groups import group_mentions
from tempgraph.query.lexicon import load_synonyms, plain_words
from tempgraph.query.loading import openings
from tempgraph.query.results import Relation
from tempgraph.query.sameness import Likeness, Telling, likeness
from tempgraph.query.snapshot import Snapshot
from tempgraph.query.stored import REFERENCE_MARK, StoredEvent
from tempgraph.reason.algebra import IntervalNetwork
from tempgraph.reason.relations import INVERSES, MEANINGS, UNKNOWN, Constraint, strongest

_SAME_EVENT = 0.85
"""The confidence of a step that takes two mentions for one event."""
_LIFETIME = 0.85
_MOST_TWINS = 4


def relate(view: Snapshot, a: StoredEvent, b: StoredEvent) -> Relation:
    """What the events' own documents show, or failing that, what their other mentions do."""
    own = direct(view, a, b)
    if own.relation != UNKNOWN:
        return own
    firsts, seconds = twins(view, a), twins(view, b)
    if b.ref in (twin.ref for twin in firsts):
        return _chained(a, b, "SIMULTANEOUS", [_same(a, b)])
    found = [
        _chained(a, b, inner.relation, [_same(a, x), *inner.explanation, _same(y, b)])
        for x, y in product([a, *firsts[:_MOST_TWINS]], [b, *seconds[:_MOST_TWINS]])
        if (inner := direct(view, x, y)).relation != UNKNOWN
    ]
    return surest(found or [*_bridged(view, a, b), *_by_lifetime(a, b)]) or own


def surest(relations: Sequence[Relation]) -> Relation | None:
    known = (each for each in relations if each.relation != UNKNOWN)
    return max(known, key=lambda r: (r.confidence, -len(MEANINGS[r.relation])), default=None)


def direct(view: Snapshot, a: StoredEvent, b: StoredEvent) -> Relation:
    """The reasoner's verdict within a document, and that of the dates across two."""
    if a.ref == b.ref:
        return Relation(source=a.ref, target=b.ref, relation="SIMULTANEOUS", confidence=1.0)
    if a.document == b.document:
        verdict = view.reasoner(a.document).relation(a.id, b.id)
        steps = [_qualified(step, a.document) for step in verdict.explanation]
        return _chained(a, b, verdict.relation, steps)
    relation = by_dates(a, b)
    if relation == UNKNOWN:
        return _chained(a, b, UNKNOWN, [])
    first, second = (
        [_qualified(step, e.document) for step in view.reasoner(e.document).why_when(e.id)]
        for e in (a, b)
    )
    text = f"“{a.text}” ({describe(a.when)}) is {relation} “{b.text}” ({describe(b.when)})"
    step = Step(
        source=a.ref, relation=relation, target=b.ref, rule="dates", confidence=1.0, text=text
    )
    return _chained(a, b, relation, [*first, step, *second])


def by_dates(a: StoredEvent, b: StoredEvent) -> str:
    """The relation that the events' bounds alone entail."""
    lows, highs = [], []
    for when in (a.when, b.when):
        (earliest, latest), (started, unended) = outer_limits(when), inner_limits(when)
        lows += [earliest, max(earliest, unended)]
        highs += [min(started, latest), latest]

    def holds(rule: Constraint) -> bool:
        return highs[rule.earlier] <= lows[rule.later]

    return strongest(holds)


def twins(view: Snapshot, event: StoredEvent) -> list[StoredEvent]:
    """The other mentions that say it took place and share a participant, if they agree on when."""
    if event.ref not in view.twins:
        view.twins[event.ref] = _find_twins(view, event)
    return view.twins[event.ref]


def _find_twins(view: Snapshot, event: StoredEvent) -> list[StoredEvent]:
    lexicon, telling = load_synonyms(event.language), Telling(event)
    if not telling.words("agent", "patient"):
        return []
    names = [lexicon.variants(word) for word in sorted(telling.words())]
    found = view.search(lexicon.retellings(event.lemma), names).events
    mentions = list({e.ref: e for e in [event, *found]}.values())
    texts = openings(view.connection, {e.document for e in mentions})
    group = next(g for g in group_mentions(mentions, texts) if event in g.mentions)
    if any(dispute.about == "when" for dispute in group.disputes):
        return []
    others = (e for e in group.mentions if e.ref != event.ref and e.status in REAL)
    return [e for e in others if likeness(telling, Telling(e)) >= Likeness.PARTLY]


def _bridged(view: Snapshot, a: StoredEvent, b: StoredEvent) -> Iterator[Relation]:
    """The relations that follow through an event which both documents tell."""
    if a.document == b.document:
        return
    documents = [view.document(e.document) for e in (a, b)]
    mentions = [StoredEvent.of(e, d) for d in documents for e in d.events if e.status in REAL]
    for group in group_mentions(mentions, {d.id: d.text for d in documents}):
        x, y = (next((m for m in group.mentions if m.document == d.id), None) for d in documents)
        if x is None or y is None or group.disputes:
            continue
        first, second = direct(view, a, x), direct(view, y, b)
        if UNKNOWN not in (first.relation, second.relation):
            network = IntervalNetwork()
            network.add("a", first.relation, "shared")
            network.add("shared", second.relation, "b")
            steps = [*first.explanation, _same(x, y), *second.explanation]
            yield _chained(a, b, network.relation("a", "b").relation, steps)


def _by_lifetime(a: StoredEvent, b: StoredEvent) -> Iterator[Relation]:
    """What a document says that someone did, they did after their birth and before their death."""
    if a.document != b.document or a.status not in REAL or b.status not in REAL:
        return
    table = load_synonyms(a.language).table
    for deed, limit, turned in ((a, b, False), (b, a, True)):
        is_death = limit.lemma in table.deaths
        if deed.pos != "VERB" or deed.tense != "PAST" or deed.lemma in table.outliving:
            continue
        if is_death or limit.lemma in table.births:
            doers = Telling(deed).names("agent") & Telling(limit).names("patient")
            if doers and table.outliving.isdisjoint(plain_words(deed.quote)):
                relation = "STARTS_BEFORE" if is_death else "STARTS_AFTER"
                step = Step(
                    source=deed.ref,
                    relation=relation,
                    target=limit.ref,
                    rule="lifetime",
                    confidence=_LIFETIME,
                    text=f"“{deed.text}” is a deed of the one who is meant by “{limit.text}”",
                    quote=f"{deed.quote} … {limit.quote}",
                )
                yield _chained(a, b, INVERSES[relation] if turned else relation, [step])


def _chained(a: StoredEvent, b: StoredEvent, relation: str, steps: list[Step]) -> Relation:
    steps = [step for step in steps if step.source != step.target]
    confidence = prod(step.confidence for step in steps) if relation != UNKNOWN else 0.0
    return Relation(
        source=a.ref,
        target=b.ref,
        relation=relation,
        confidence=round(confidence, 3),
        explanation=steps,
    )


def _same(a: StoredEvent, b: StoredEvent) -> Step:
    return Step(
        source=a.ref,
        relation="SIMULTANEOUS",
        target=b.ref,
        rule="same-event",
        confidence=_SAME_EVENT,
        text=f"“{a.text}” in {a.document} is the event told as “{b.text}” in {b.document}",
        quote=f"{a.quote} … {b.quote}",
    )


def _qualified(step: Step, document: str) -> Step:
    """The step with references for its ids. A calendar step's target is a date."""
    prefix = document + REFERENCE_MARK
    is_value = step.rule == "calendar" or step.relation == "LASTS"
    return replace(step, source=prefix + step.source, target=prefix * (not is_value) + step.target)
