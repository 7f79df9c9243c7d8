"""From a question that has been read to its answer."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import func, select

from tempgraph import calendar
from tempgraph.document import REAL, UNNAMED_SOURCE
from tempgraph.query.asking import details
from tempgraph.query.asking.finding import Finding, date_holds, find, standing
from tempgraph.query.asking.matching import Mention
from tempgraph.query.asking.order import Comparison, around, compare, holds
from tempgraph.query.asking.question import Pattern, Question, load_phrasing
from tempgraph.query.dates import describe, is_placed, position
from tempgraph.query.groups import PRECEDENCE, EventGroup, group_answers
from tempgraph.query.loading import KEY
from tempgraph.query.periods import dated
from tempgraph.query.results import Answer, Evidence, Verdict
from tempgraph.query.sameness import UNREAL
from tempgraph.query.snapshot import MOST_MENTIONS, Snapshot
from tempgraph.query.stored import StoredEvent
from tempgraph.query.wording import clause, one_line
from tempgraph.store import schema

_MOST_ANSWERS = 20
_MOST_DETAILED = 8
_MOST_NEAR = 3
Valued = list[tuple[str | None, StoredEvent]]


class Answerer:
    """Answers one question from one state of a store."""

    def __init__(self, view: Snapshot, question: Question) -> None:
        self._view, self._question, self._language = view, question, question.language
        self._sentences = load_phrasing(question.language).sentences
        self._notes: list[str] = []
        self._findings: list[Finding] = []
        self._confidence = 1.0

    def answer(self) -> Answer:
        question = self._question
        if question.kind == "happenings":
            return self._happenings()
        if question.kind == "choice":
            return self._choice()
        finding = self._find(question.event, is_given=question.relation is not None)
        if not finding.groups:
            return self._absent(finding)
        if refusal := self._limit_by_dates(finding):
            return refusal
        if question.relation and (refusal := self._limit_by_events(finding)):
            return refusal
        return self._status(finding) if question.kind == "whether" else self._detail(finding)

    def _find(self, readings: list[Pattern], *, is_given: bool) -> Finding:
        finding = find(self._view, readings, self._language, is_given=is_given)
        self._findings.append(finding)
        self._confidence *= finding.fit if finding.groups else 1
        if not finding.is_complete:
            self._notes.append(
                f"only {MOST_MENTIONS} mentions were read; name a participant, or give a filter"
            )
        return finding

    def _reply(self, verdict: Verdict, sentence: str, valued: Valued, **parts: object) -> Answer:
        valued = valued[:_MOST_ANSWERS]
        if valued:
            first = valued[0][1]
            source = first.source() if first.told_by not in ([], [UNNAMED_SOURCE]) else None
            defaults = {"event": clause(first), "when": describe(first.when)}
            parts = {"source": source or self._sentences["unnamed"], **defaults, **parts}
        sureness = self._confidence * valued[0][1].confidence if valued else 0
        text = self._sentences[sentence].format(**parts)
        return Answer(
            verdict=verdict,
            text=text[0].upper() + text[1:],
            answers=[_evidence(value, event) for value, event in valued],
            confidence=round(sureness * (verdict != "unknown"), 3),
            explanation=self._notes,
            query=self._query(),
        )

    def _query(self) -> dict[str, Any]:
        question = self._question
        events = [_described(finding) for finding in self._findings]
        asked = {"relation": question.relation, "pick": question.pick}
        return {"kind": question.kind, "language": self._language, "events": events} | {
            name: value for name, value in asked.items() if value
        }

    def _absent(self, finding: Finding) -> Answer:
        pattern = finding.pattern
        sought = "; ".join(
            [*pattern.predicates[:1], *(f"{t.part}: {t.text}" for t in pattern.terms)]
        )
        self._notes.append(f"no event fits: {sought}")
        self._notes += [
            f'{why} "{one_line(event.quote)}" ({event.ref})'
            for why, event in finding.near[:_MOST_NEAR]
        ]
        return self._reply("unknown", "absent", [])

    def _status(self, finding: Finding, *, of_date: bool = False) -> Answer:
        """Whether it happened. What is not said to have happened has no value."""
        verdict = finding.verdict(of_date=of_date)
        groups = sorted(finding.groups, key=lambda group: PRECEDENCE.index(group.main.status))
        mentions = [mention for group in groups for mention in self._told(group)]
        valued = [(clause(e) if e.status in REAL else None, e) for e in mentions]
        return self._reply(verdict, verdict, valued, status=self._sentences.get(mentions[0].status))

    def _told(self, group: EventGroup) -> list[StoredEvent]:
        """The group's mentions, the best and the disputing first, with notes on their status."""
        main = group.main
        cues = f" ({', '.join(main.cues)})" if main.cues else ""
        self._notes.append(f"“{main.text}” in {main.ref} has the status {main.status}{cues}")
        self._notes += [
            f"{d.first.ref} and {d.second.ref} disagree on {d.about}" for d in group.disputes
        ]
        rivals = (event for d in group.disputes for event in (d.first, d.second))
        return list({event.ref: event for event in (main, *rivals, *group.mentions)}.values())

    def _limit_by_dates(self, finding: Finding) -> Answer | None:
        if not (limits := finding.pattern.dates):
            return None
        outcomes = [
            (group, {date_holds(self._view, limit, replace_when(group, m)) for limit in limits})
            for group in finding.groups
            for m in (group.mentions if group.disputes else [None])
        ]
        if fitting := [group for group, outcome in outcomes if outcome == {True}]:
            finding.groups = list({id(group): group for group in fitting}.values())
            return None
        left_open = [group for group, outcome in outcomes if False not in outcome]
        if left_open and all(group.main.status not in REAL for group in left_open):
            finding.groups = left_open
            return None
        valued: Valued = [(None, group.main) for group in left_open or finding.groups]
        if left_open or finding.verdict() != "yes" or not finding.is_complete:
            return self._reply("unknown", "open_date", valued)
        return self._reply("no", "other_date", valued)

    def _limit_by_events(self, finding: Finding) -> Answer | None:
        """Keep the events that stand as asked to the others, or answer if that is all there is."""
        question = self._question
        sides = ("after", "before") if question.relation == "between" else [question.relation or ""]
        for asked, readings in zip(sides, question.others, strict=True):
            anchor = self._given(readings)
            if not anchor.groups:
                return self._absent(anchor)
            if not finding.real():
                return self._status(finding)
            if not anchor.real():
                return self._unordered(finding, anchor)
            comparisons = compare(self._view, finding, anchor)
            if asked == "either" or question.kind == "duration":
                return self._which_way(finding, anchor, comparisons)
            of_starts = "start" in (finding.pattern.edge, anchor.pattern.edge)
            decided = [
                (outcome, each)
                for each in comparisons
                if (outcome := holds(asked, each.relation.relation, of_starts=of_starts))
                is not None
            ]
            # Of occurrences that have dates, one is enough. Otherwise the surest order decides.
            is_dated = all(is_placed(g.when) for _, each in decided for g in each[:2])
            decided.sort(key=lambda pair: (is_dated and not pair[0], -pair[1].relation.confidence))
            if not decided:
                return self._unordered(finding, anchor)
            is_last = question.kind == "whether" and readings is question.others[-1]
            if is_last or not decided[0][0]:
                return self._ordered(decided[0][1], is_so=decided[0][0])
            self._explain(decided[0][1])
            finding.groups = list({id(e.first): e.first for so, e in decided if so}.values())
        return None

    def _given(self, readings: list[Pattern]) -> Finding:
        finding = self._find(readings, is_given=True)
        finding.groups = [
            group
            for group in finding.groups
            if all(date_holds(self._view, d, group) is not False for d in finding.pattern.dates)
        ]
        return finding

    def _explain(self, comparison: Comparison) -> None:
        self._confidence *= comparison.relation.confidence
        self._notes += [f"{step.text} [{step.rule}]" for step in comparison.relation.explanation]

    def _ordered(
        self, comparison: Comparison, *, is_so: bool = True, values: Sequence[str | None] = ()
    ) -> Answer:
        self._explain(comparison)
        groups = comparison.first, comparison.second
        statuses = {standing(group) for group in groups}
        verdict: Verdict = "yes" if statuses == {"happened"} else "reported"
        verdict = "no" if not is_so else "disputed" if "disputed" in statuses else verdict
        relation = comparison.relation.relation
        way = next((w for w in ("before", "after") if holds(w, relation)), "during")
        first, second = (f"“{clause(group.main)}”" for group in groups)
        valued: Valued = [(clause(g.main), g.main) for g in groups]
        valued[: len(values)] = [(value, g.main) for value, g in zip(values, groups, strict=False)]
        return self._reply(
            verdict, "order", valued, first=first, second=second, relation=self._sentences[way]
        )

    def _unordered(self, *findings: Finding) -> Answer:
        a, b = ((finding.real() or finding.groups)[0].main for finding in findings)
        self._notes += [f"{e.ref} has the status {e.status} ({describe(e.when)})" for e in (a, b)]
        valued: Valued = [(None, a), (None, b)]
        return self._reply("unknown", "unordered", valued, first=clause(a), second=clause(b))

    def _which_way(self, first: Finding, second: Finding, known: list[Comparison]) -> Answer:
        """Before or after, or by how long."""
        best = max(known, key=lambda each: each.relation.confidence, default=None)
        ways = [
            w for w in ("before", "after", "during") if best and holds(w, best.relation.relation)
        ]
        if best is None or not ways:
            return self._unordered(first, second)
        if self._question.kind != "duration":
            return self._ordered(best, values=[self._sentences[ways[0]].split()[0]])
        whens = [best.first.when, best.second.when][:: -1 if ways[0] == "after" else 1]
        return self._ordered(best, values=[details.gap(*whens)])

    def _choice(self) -> Answer:
        findings = [self._given(readings) for readings in self._question.others]
        if absent := next((finding for finding in findings if not finding.groups), None):
            return self._absent(absent)
        asked = "before" if self._question.pick == "first" else "after"
        for first, second in (findings, findings[::-1]) if all(f.real() for f in findings) else ():
            for comparison in compare(self._view, first, second)[:1]:
                if holds(asked, comparison.relation.relation, of_starts=True):
                    answer = self._ordered(comparison)
                    answer.answers[1].value = None
                    return answer
        return self._unordered(*findings)

    def _detail(self, finding: Finding) -> Answer:
        question = self._question
        is_negated = finding.pattern.is_negated
        wants_any = question.kind == "source" or (question.kind == "why" and not finding.real())
        if is_negated and not wants_any:
            finding.groups = [
                g for g in finding.groups if g.main.status in UNREAL
            ] or finding.groups
        groups = finding.groups if wants_any or is_negated else finding.real()
        if question.pick and groups:
            ranked = [group for group in groups if is_placed(group.when)] or groups
            finding.groups = groups = [ranked[0 if question.pick == "first" else -1]]
        verdict = finding.verdict(of_date=question.kind == "when")
        if not groups or (verdict == "unknown" and question.kind != "source"):
            return self._status(finding)
        if question.kind == "count":
            return self._count(finding, groups, verdict)
        valued: Valued = [
            (value, event)
            for group in groups[:_MOST_DETAILED]
            for value, event in self._values(finding, group)
        ]
        valued.sort(key=lambda pair: (pair[0] is None, PRECEDENCE.index(pair[1].status)))
        if valued[0][0] is None:
            return self._reply(
                verdict, "no_value" if verdict == "yes" else verdict, valued, status=""
            )
        values = "; ".join(dict.fromkeys(value for value, _ in valued if value))
        is_hearsay = verdict == "reported" and question.kind != "source"
        sentence = (
            "disputed" if verdict == "disputed" else "reported_values" if is_hearsay else "values"
        )
        return self._reply(verdict, sentence, valued, values=values)

    def _values(self, finding: Finding, group: EventGroup) -> Valued:
        """What the group's mentions give for the thing asked. Only rivals are all listed."""
        found: Valued = []
        lists_all = bool(group.disputes) or self._question.kind == "source"
        for event in self._told(group)[:_MOST_DETAILED]:
            values = self._details(finding.mentions[event.ref], group, finding.pattern)
            found += [(value, event) for value in values] or [(None, event)] * lists_all
            if found and not lists_all:
                break
        return found or [(None, group.main)]

    def _details(
        self, mention: Mention, group: EventGroup, pattern: Pattern
    ) -> Iterable[str | None]:
        kind, event = self._question.kind, mention.event
        if kind == "source":
            return [event.told_by[0] if event.told_by else self._sentences["author"]]
        if event.status not in REAL and kind != "why" and not pattern.is_negated:
            return []
        document, when = (
            self._view.document(event.document),
            event.when if group.disputes else group.when,
        )
        if kind == "when":
            self._notes += [s.text for s in self._view.reasoner(event.document).why_when(event.id)]
            return filter(None, [details.date_of(document, event, when, pattern.edge)])
        if kind == "duration":
            return filter(None, [details.duration_of(document, mention, when)])
        if kind == "why":
            return details.reasons_for(document, mention)
        if kind == "where":
            return details.places_of(document, mention)
        return details.participants_of(document, mention, pattern)

    def _count(self, finding: Finding, groups: list[EventGroup], verdict: Verdict) -> Answer:
        counted = [group for group in groups if group.main.status == "happened"] or groups
        times = [
            max(details.times_told(finding.mentions[e.ref]) for e in g.mentions) for g in counted
        ]
        count = str(max(len(counted), *times))
        if others := len(groups) - len(counted):
            self._notes.append(f"{others} more are only reported, and are not counted")
        words = count if finding.is_complete else self._sentences["at_least"].format(count=count)
        return self._reply(verdict, "values", [(count, g.main) for g in counted], values=words)

    def _happenings(self) -> Answer:
        """What happened at a date, around an event, or to someone."""
        question, pattern = self._question, self._question.event[0]
        sides = ("after", "before") if question.relation == "between" else [question.relation or ""]
        events: list[StoredEvent] | None = None
        for asked, readings in zip(sides, question.others, strict=False):
            anchor = self._given(readings)
            if not anchor.real():
                return self._status(anchor) if anchor.groups else self._absent(anchor)
            group = anchor.real()[-1 if asked == "before" and sides[1:] else 0]
            self._notes.append(f"{asked} “{clause(group.main)}” ({group.main.ref})")
            near = around(self._view, group, asked if asked != "either" else "before")
            refs = {event.ref for event in near}
            events = near if events is None else [e for e in events if e.ref in refs]
        if events is None:
            events = self._at_large(pattern)
        mentions = (Mention(e, self._view) for e in events if e.status in REAL)
        fitting = [m.event for m in mentions if m.fit(pattern) == 1 and m.event.pos != "OTHER"]
        groups = [
            group
            for lemma in dict.fromkeys(event.lemma for event in fitting)
            for group in group_answers([event for event in fitting if event.lemma == lemma])
            if all(date_holds(self._view, limit, group) for limit in pattern.dates)
        ][: _MOST_ANSWERS * 5]
        groups = [g for g in groups if g.main.event_class != "REPORTING"] or groups
        if not question.pick:
            groups = groups[:_MOST_ANSWERS]
        groups.sort(key=lambda group: (position(group.when), group.main.document, group.main.start))
        if question.pick:
            placed = [group for group in groups if is_placed(group.when)] or groups
            groups = placed[:1] if question.pick == "first" else placed[-1:]
        if not groups:
            return self._reply("unknown", "none_listed", [])
        valued: Valued = [(clause(group.main), group.main) for group in groups]
        values = "; ".join(f"{value} ({event.status})" for value, event in valued)
        return self._reply(Finding(pattern, groups).verdict(), "listing", valued, values=values)

    def _at_large(self, pattern: Pattern) -> list[StoredEvent]:
        if pattern.terms:
            return [m.event for m in self._find([pattern], is_given=False).mentions.values()]
        events = schema.events.c
        query = select(*KEY).where(
            (events.status + "").in_(REAL), events.earliest_end_at.is_not(None)
        )
        for limit in pattern.dates:
            span = calendar.interval(limit.resolve(None)) or calendar.interval(
                limit.resolve(self._today())
            )
            if span is None:
                return []
            name = {"by": "before", "since": "after"}.get(limit.relation, limit.relation)
            edges = {"by": (span.end, span.end), "since": (span.start, span.start)}.get(
                limit.relation, span[:2]
            )
            query = query.where(dated(name, edges, edges))
            if name == "before":
                query = query.where(events.earliest_end_at <= edges[0])
            else:
                query = query.where(events.earliest_end_at >= edges[name == "after"])
        is_backward = self._question.pick == "last" or [d.relation for d in pattern.dates] == [
            "before"
        ]
        order = (
            events.earliest_end_at.desc()
            if is_backward and self._question.pick != "first"
            else events.earliest_end_at
        )
        return self._view.read(query.order_by(order))

    def _today(self) -> str | None:
        """The date of the newest document, from which "last week" is counted."""
        date: str | None = self._view.connection.scalar(select(func.max(schema.documents.c.date)))
        return date


def replace_when(group: EventGroup, mention: StoredEvent | None) -> EventGroup:
    return (
        group
        if mention is None
        else EventGroup(main=mention, mentions=[mention], status=mention.status, when=mention.when)
    )


def _evidence(value: str | None, event: StoredEvent) -> Evidence:
    return Evidence(
        value=value,
        event=event.ref,
        status=event.status,
        when=event.when,
        quote=event.quote,
        document=event.document,
        source=event.source() or None,
    )


def _described(finding: Finding) -> dict[str, Any]:
    """The reading, with `filters` for `kb.events` that list the mentions it was checked against."""
    pattern = finding.pattern
    lemmas = [
        *(p.split()[0] for p in pattern.predicates[:1]),
        *(m.event.lemma for m in finding.mentions.values()),
    ]
    filters: dict[str, Any] = {"lemma": list(dict.fromkeys(lemmas)), "status": "all"}
    if finding.mentions:
        filters["document"] = sorted({m.event.document for m in finding.mentions.values()})
    return {
        "filters": filters,
        "participants": [{"role": term.part, "text": term.text} for term in pattern.terms],
        "dates": [{"relation": d.relation, "text": d.text} for d in pattern.dates],
        "wanted": pattern.wanted,
    }
