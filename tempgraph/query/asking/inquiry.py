"""One question being answered: what was looked up, what was noted, and the reply."""

from typing import Any

from tempgraph.document import REAL, UNNAMED_SOURCE
from tempgraph.query.asking.finding import Finding, date_holds, find
from tempgraph.query.asking.question import Pattern, Question, load_phrasing
from tempgraph.query.dates import describe
from tempgraph.query.groups import PRECEDENCE, EventGroup
from tempgraph.query.results import Answer, Evidence, Verdict
from tempgraph.query.snapshot import MOST_MENTIONS, Snapshot
from tempgraph.query.stored import StoredEvent
from tempgraph.query.wording import clause, one_line

MOST_ANSWERS = 20
_MOST_NEAR = 3
Valued = list[tuple[str | None, StoredEvent]]


class Inquiry:
    def __init__(self, view: Snapshot, question: Question) -> None:
        self.view, self.question, self._language = view, question, question.language
        self.sentences = load_phrasing(question.language).sentences
        self.notes: list[str] = []
        self._findings: list[Finding] = []
        self.confidence = 1.0

    def find(self, readings: list[Pattern], *, is_given: bool) -> Finding:
        finding = find(self.view, readings, self._language, is_given=is_given)
        self._findings.append(finding)
        self.confidence *= finding.fit if finding.groups else 1
        if not finding.is_complete:
            self.notes.append(
                f"only {MOST_MENTIONS} mentions were read; name a participant, or give a filter"
            )
        return finding

    def given(self, readings: list[Pattern]) -> Finding:
        finding = self.find(readings, is_given=True)
        finding.groups = [
            group
            for group in finding.groups
            if all(
                date_holds(self.view, d, group.main, group.when) is not False
                for d in finding.pattern.dates
            )
        ]
        return finding

    def reply(self, verdict: Verdict, sentence: str, valued: Valued, **parts: object) -> Answer:
        valued = valued[:MOST_ANSWERS]
        if valued:
            first = valued[0][1]
            source = first.source() if first.told_by not in ([], [UNNAMED_SOURCE]) else None
            defaults = {
                "event": clause(first),
                "when": describe(first.when),
                "quote": one_line(first.quote),
            }
            parts = {"source": source or self.sentences["unnamed"], **defaults, **parts}
        sureness = self.confidence * valued[0][1].confidence if valued else 0
        text = self.sentences[sentence].format(**parts)
        return Answer(
            verdict=verdict,
            text=text[0].upper() + text[1:],
            answers=[_evidence(value, event) for value, event in valued],
            confidence=round(sureness * (verdict != "unknown"), 3),
            explanation=self.notes,
            query=self._query(),
        )

    def _query(self) -> dict[str, Any]:
        question = self.question
        events = [_described(finding) for finding in self._findings]
        asked = {"relation": question.relation, "pick": question.pick}
        return {"kind": question.kind, "language": self._language, "events": events} | {
            name: value for name, value in asked.items() if value
        }

    def absent(self, finding: Finding) -> Answer:
        pattern = finding.pattern
        sought = "; ".join(
            [*pattern.predicates[:1], *(f"{t.part}: {t.text}" for t in pattern.terms)]
        )
        self.notes.append(f"no event fits: {sought}")
        self.notes += [
            f'{why} "{one_line(event.quote)}" ({event.ref})'
            for why, event in finding.near[:_MOST_NEAR]
        ]
        return self.reply("unknown", "absent", [])

    def status(self, finding: Finding, *, of_date: bool = False) -> Answer:
        """Whether it happened. What is not said to have happened has no value."""
        verdict = finding.verdict(of_date=of_date)
        groups = sorted(finding.groups, key=lambda group: PRECEDENCE.index(group.main.status))
        mentions = [mention for group in groups for mention in self.told(group)]
        valued = [(clause(e) if e.status in REAL else None, e) for e in mentions]
        return self.reply(verdict, verdict, valued, status=self.sentences.get(mentions[0].status))

    def told(self, group: EventGroup) -> list[StoredEvent]:
        """The group's mentions, the best and the disputing first, with notes on their status."""
        main = group.main
        cues = f" ({', '.join(main.cues)})" if main.cues else ""
        self.notes.append(f"“{main.text}” in {main.ref} has the status {main.status}{cues}")
        self.notes += [
            f"{d.first.ref} and {d.second.ref} disagree on {d.about}" for d in group.disputes
        ]
        rivals = (event for d in group.disputes for event in (d.first, d.second))
        return list({event.ref: event for event in (main, *rivals, *group.mentions)}.values())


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
