"""Small documents for the reasoner, and brute force to check it against."""

from itertools import combinations, product

from tempgraph import Document, Event, Link, Time
from tempgraph.reason.merge import reconcile

NAMES = ("a", "b", "c")
WORLDS = [dict(zip(NAMES, w, strict=True)) for w in product(combinations(range(6), 2), repeat=3)]
MEANS = {
    "BEFORE": lambda a, b: a[1] < b[0],
    "AFTER": lambda a, b: b[1] < a[0],
    "IBEFORE": lambda a, b: a[1] == b[0],
    "IAFTER": lambda a, b: a[0] == b[1],
    "BEGINS": lambda a, b: a[0] == b[0] and a[1] < b[1],
    "BEGUN_BY": lambda a, b: a[0] == b[0] and a[1] > b[1],
    "ENDS": lambda a, b: a[0] > b[0] and a[1] == b[1],
    "ENDED_BY": lambda a, b: a[0] < b[0] and a[1] == b[1],
    "IS_INCLUDED": lambda a, b: b[0] < a[0] and a[1] < b[1],
    "INCLUDES": lambda a, b: a[0] < b[0] and b[1] < a[1],
    "SIMULTANEOUS": lambda a, b: a == b,
    "OVERLAPS": lambda a, b: a[0] < b[0] < a[1] < b[1],
    "OVERLAPPED_BY": lambda a, b: b[0] < a[0] < b[1] < a[1],
    "STARTS_BEFORE": lambda a, b: a[0] < b[0],
    "STARTS_AFTER": lambda a, b: a[0] > b[0],
    "OVERLAP": lambda a, b: a[0] < b[1] and b[0] < a[1],
}


def worlds_of(links):
    return [w for w in WORLDS if all(MEANS[k.relation](w[k.source], w[k.target]) for k in links)]


def always(worlds, first, second):
    """The first relation that holds in every world."""
    holding = (r for r, test in MEANS.items() if all(test(w[first], w[second]) for w in worlds))
    return next(holding, "unknown")


def link(source, relation, target, confidence=1.0, origin="test"):
    return Link(
        kind="TLINK",
        source=source,
        target=target,
        relation=relation,
        confidence=confidence,
        origin=origin,
    )


def document(links, names=NAMES, date=None, statuses=None, **times):
    """A time is a value, or a dictionary of its fields."""
    span = {"start": 0, "end": 0, "text": ""}
    events = [
        Event(
            **span,
            id=n,
            tag_id=n,
            lemma=n,
            event_class="OCCURRENCE",
            status=(statuses or {}).get(n, "happened"),
        )
        for n in names
    ]
    fields = {name: {"value": t} if isinstance(t, str) else t for name, t in times.items()}
    return Document(
        id="d",
        language="en",
        text="",
        date=date,
        events=events,
        times=[
            Time(**span, id=name, type="DURATION" if own["value"][0] == "P" else "DATE", **own)
            for name, own in fields.items()
        ],
        links=list(links),
    )


def merged(*arguments, **options):
    made = document(*arguments, **options)
    reconcile(made)
    return made
