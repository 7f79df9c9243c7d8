"""The real events that fit a question's description, and what the archive says of them."""

from dataclasses import dataclass, field
from math import inf

from tempgraph import calendar
from tempgraph.document import DOCUMENT_DATE, REAL, When
from tempgraph.query.asking.matching import SURE, Match, sought_lemmas
from tempgraph.query.asking.mention import Mention
from tempgraph.query.asking.question import DateLimit, Pattern
from tempgraph.query.dates import inner_limits, outer_limits, position
from tempgraph.query.groups import PRECEDENCE, EventGroup, group_answers
from tempgraph.query.results import Verdict
from tempgraph.query.snapshot import Snapshot
from tempgraph.query.stored import StoredEvent

_VERDICTS: dict[str, Verdict] = {
    "happened": "yes", "disputed": "disputed", "reported": "reported", "denied": "denied",
    "did_not_happen": "no",
}  # fmt: skip
_RANKS = ("happened", "disputed", *PRECEDENCE[1:])
_MOST_NAMES = 6
_TIER = 0.8
"""How near the best fit another must come to count beside it."""


@dataclass
class Finding:
    """The events that fit one reading. `near` has mentions that almost did, each with why not."""

    pattern: Pattern
    groups: list[EventGroup] = field(default_factory=list)
    mentions: dict[str, Mention] = field(default_factory=dict)
    fit: float = 0.0
    is_complete: bool = True
    near: list[tuple[str, StoredEvent]] = field(default_factory=list)

    def verdict(self, *, of_date: bool = False) -> Verdict:
        """A disputed date leaves it true that the event happened, unless the date is asked for."""
        statuses = [standing(group, of_date=of_date) for group in self.groups]
        if of_date and "disputed" in statuses:
            return "disputed"
        return _VERDICTS.get(min(statuses, key=_RANKS.index, default=""), "unknown")

    def real(self) -> list[EventGroup]:
        """Those that someone says took place, in order of date."""
        groups = [group for group in self.groups if group.main.status in REAL]
        return sorted(groups, key=lambda g: (position(g.when), g.main.document, g.main.start))


def standing(group: EventGroup, *, of_date: bool = False) -> str:
    is_disputed = any(of_date or dispute.about == "whether" for dispute in group.disputes)
    return "disputed" if is_disputed else group.main.status


def find(
    view: Snapshot, readings: list[Pattern], language: str, *, is_given: bool = False
) -> Finding:
    """The first reading that the archive has an event for.

    An event that the question takes as given may fit loosely, if none fits well.
    """
    findings: list[Finding] = []
    for pattern in readings:
        if not pattern.predicates and any(finding.near for finding in findings) and not is_given:
            continue
        findings.append(finding := _find(view, pattern, language, is_given))
        if finding.fit >= SURE:
            return finding
    return max(findings, key=lambda finding: (finding.fit, bool(finding.near)))


def _find(view: Snapshot, pattern: Pattern, language: str, is_given: bool) -> Finding:
    names = [term.forms[head] for term in pattern.terms for head in sorted(term.heads)]
    found = view.search(sought_lemmas(pattern, language), names[:_MOST_NAMES])
    mentions = (Mention(event, view) for event in found.events if event.language == language)
    scored = sorted((Match(mention, pattern) for mention in mentions), key=lambda m: -m.score)
    finding = Finding(pattern, is_complete=found.is_complete)
    best = scored[0].score if scored else 0
    least = max(best * _TIER, SURE * (best >= SURE)) if is_given else SURE
    kept = [match.mention for match in scored if match.score and match.score >= least]
    kept.sort(key=lambda mention: (mention.event.document, mention.event.start))
    if not pattern.predicates and pattern.is_nominal:
        # "The fire" is dated by what it is first said to do.
        kept = [m for m in kept if m.event.status in REAL and m.event.event_class != "REPORTING"][
            :1
        ]
    if kept:
        finding.fit, finding.mentions = best, {mention.event.ref: mention for mention in kept}
        finding.groups = group_answers([mention.event for mention in kept])
    for match in scored if not kept else ():
        if match.is_swapped and pattern.predicates:
            finding.near.append(("the parts are the other way round in", match.mention.event))
        elif match.score:
            finding.near.append(("not all that is asked is said in", match.mention.event))
    return finding


def window(limit: DateLimit, span: calendar.Interval) -> tuple[float, float]:
    """The stretch of time that an event must touch to meet the limit."""
    return {
        "before": (-inf, span.start),
        "after": (span.end, inf),
        "by": (-inf, span.end),
        "since": (span.start, inf),
    }.get(limit.relation, span[:2])


def date_holds(view: Snapshot, limit: DateLimit, event: StoredEvent, when: When) -> bool | None:
    """Whether the event stands so to the date. None if the text leaves that open.

    "In March" is March of the event's own year, and "yesterday" counts from its document's date.
    """
    value, bound = limit.resolve(None), when.earliest or when.earliest_end
    if value.startswith("XXXX-") and value[5:7].isdigit() and bound:
        value = bound[:4] + value[4:]
    span = calendar.interval(value) or calendar.interval(limit.resolve(event.document_date))
    if span is None:
        return None
    (earliest, latest), (started, unended) = outer_limits(when), inner_limits(when)
    start, end = window(limit, span)
    if latest <= start or earliest >= end:
        return False
    if min(started, latest) <= end and max(unended, earliest) >= start:
        return True
    return (limit.relation == "before" and _is_before_writing(view, event, span)) or None


def _is_before_writing(view: Snapshot, event: StoredEvent, span: calendar.Interval) -> bool:
    """A past event is taken to be before the day of writing, unless the text dates it then."""
    if calendar.interval(event.document_date or "") != span or event.when.earliest:
        return False
    return view.reasoner(event.document).relation(event.id, DOCUMENT_DATE).relation == "BEFORE"
