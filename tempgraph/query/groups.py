"""Mentions of one real event, and where they disagree."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from tempgraph.document import When
from tempgraph.query.stored import StoredEvent


class Dispute(Struct, kw_only=True):
    """Two mentions that disagree on whether the event took place, or on when."""

    about: Literal["whether", "when"]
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


def group_mentions(events: Sequence[StoredEvent]) -> list[EventGroup]:
    """Mentions with one lemma, status, date and cast are one event."""
    alike = defaultdict(list)
    for e in events:
        cast = (e.participant("agent"), e.participant("patient"))
        alike[(e.lemma, e.status, e.when, cast) if any(cast) else e.ref].append(e)
    return [
        EventGroup(main=group[0], mentions=group, status=group[0].status, when=group[0].when)
        for group in alike.values()
    ]
