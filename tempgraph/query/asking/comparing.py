"""Answers that set one event against another."""

from collections.abc import Sequence

from tempgraph.query.asking import details
from tempgraph.query.asking.finding import Finding, standing
from tempgraph.query.asking.inquiry import Inquiry, Valued
from tempgraph.query.asking.matching import SURE
from tempgraph.query.asking.order import Comparison, compare, holds
from tempgraph.query.asking.question import load_phrasing
from tempgraph.query.dates import describe, is_placed
from tempgraph.query.results import Answer, Verdict
from tempgraph.query.wording import clause


def limit_by_events(inquiry: Inquiry, finding: Finding) -> Answer | None:
    """Keep the events that stand as asked to the others, or answer if that is all there is."""
    question = inquiry.question
    sides = ("after", "before") if question.relation == "between" else [question.relation or ""]
    for asked, readings in zip(sides, question.others, strict=True):
        anchor = inquiry.given(readings)
        if not anchor.real() and _is_stated(inquiry, finding, asked):
            return None
        if not anchor.groups:
            return inquiry.absent(anchor)
        if not finding.real():
            return inquiry.status(finding)
        if not anchor.real():
            return _unordered(inquiry, finding, anchor)
        comparisons = compare(inquiry.view, finding, anchor)
        if asked == "either" or question.kind == "duration":
            return _which_way(inquiry, finding, anchor, comparisons)
        of_starts = "start" in (finding.pattern.edge, anchor.pattern.edge)
        decided = [
            (outcome, each)
            for each in comparisons
            if (outcome := holds(asked, each.relation.relation, of_starts=of_starts)) is not None
            if outcome or not _goes_on_around(each)
        ]
        # Of occurrences that have dates, one is enough. Otherwise the surest order decides.
        is_dated = all(is_placed(g.when) for _, each in decided for g in each[:2])
        decided.sort(key=lambda pair: (is_dated and not pair[0], -pair[1].relation.confidence))
        if not decided:
            is_stated = _is_stated(inquiry, finding, asked)
            return None if is_stated else _unordered(inquiry, finding, anchor)
        # Of the pairs that agree, one that the author vouches for gives the firmest answer.
        is_so = decided[0][0]
        decided.sort(key=lambda pair: (pair[0] != is_so, not _is_vouched(pair[1])))
        is_last = question.kind == "whether" and readings is question.others[-1]
        if is_last or not is_so:
            return _ordered(inquiry, decided[0][1], is_so=is_so)
        _explain(inquiry, decided[0][1])
        finding.groups = list({id(e.first): e.first for so, e in decided if so}.values())
    return None


def _goes_on_around(comparison: Comparison) -> bool:
    """One who lived there all through a war did live there before it, so "no" would mislead."""
    return comparison.relation.relation == "INCLUDES" and comparison.first.main.pos == "VERB"


def _is_vouched(comparison: Comparison) -> bool:
    return standing(comparison.first) == standing(comparison.second) == "happened"


def _is_stated(inquiry: Inquiry, finding: Finding, asked: str) -> bool:
    """Keep the events whose own clause has the question's words: "met after lunch"."""
    question = inquiry.question
    connectives = load_phrasing(question.language).connectives.get(question.relation or "", ())
    stating = [
        group
        for group in finding.groups
        if any(
            finding.mentions[e.ref].says(connectives, question.other_words) for e in group.mentions
        )
    ]
    if not stating or finding.fit < SURE or question.kind == "duration":
        return False
    finding.groups = stating
    inquiry.notes.append(f"the text itself says “{asked} {' '.join(question.other_words)}”")
    return True


def choice(inquiry: Inquiry) -> Answer:
    findings = [inquiry.given(readings) for readings in inquiry.question.others]
    if absent := next((finding for finding in findings if not finding.groups), None):
        return inquiry.absent(absent)
    asked = "before" if inquiry.question.pick == "first" else "after"
    for first, second in (findings, findings[::-1]) if all(f.real() for f in findings) else ():
        for comparison in compare(inquiry.view, first, second)[:1]:
            if holds(asked, comparison.relation.relation, of_starts=True):
                answer = _ordered(inquiry, comparison)
                answer.answers[1].value = None
                if first.pattern.wanted and first.pattern.terms:
                    answer.answers[0].value = first.pattern.terms[-1].text
                return answer
    return _unordered(inquiry, *findings)


def _explain(inquiry: Inquiry, comparison: Comparison) -> None:
    inquiry.confidence *= comparison.relation.confidence
    inquiry.notes += [f"{step.text} [{step.rule}]" for step in comparison.relation.explanation]


def _ordered(
    inquiry: Inquiry,
    comparison: Comparison,
    *,
    is_so: bool = True,
    values: Sequence[str | None] = (),
) -> Answer:
    _explain(inquiry, comparison)
    groups = comparison.first, comparison.second
    statuses = {standing(group) for group in groups}
    verdict: Verdict = "yes" if _is_vouched(comparison) else "reported"
    verdict = "no" if not is_so else "disputed" if "disputed" in statuses else verdict
    relation = comparison.relation.relation
    way = next((w for w in ("before", "after") if holds(w, relation)), "during")
    first, second = (f"“{clause(group.main)}”" for group in groups)
    valued: Valued = [(clause(g.main), g.main) for g in groups]
    valued[: len(values)] = [(value, g.main) for value, g in zip(values, groups, strict=False)]
    return inquiry.reply(
        verdict, "order", valued, first=first, second=second, relation=inquiry.sentences[way]
    )


def _unordered(inquiry: Inquiry, *findings: Finding) -> Answer:
    a, b = ((finding.real() or finding.groups)[0].main for finding in findings)
    inquiry.notes += [f"{e.ref} has the status {e.status} ({describe(e.when)})" for e in (a, b)]
    valued: Valued = [(None, a), (None, b)]
    return inquiry.reply("unknown", "unordered", valued, first=clause(a), second=clause(b))


def _which_way(
    inquiry: Inquiry, first: Finding, second: Finding, known: list[Comparison]
) -> Answer:
    """Before or after, or by how long."""
    best = max(known, key=lambda each: each.relation.confidence, default=None)
    ways = [w for w in ("before", "after", "during") if best and holds(w, best.relation.relation)]
    if best is None or not ways:
        return _unordered(inquiry, first, second)
    if inquiry.question.kind != "duration":
        return _ordered(inquiry, best, values=[inquiry.sentences[ways[0]].split()[0]])
    whens = [best.first.when, best.second.when][:: -1 if ways[0] == "after" else 1]
    return _ordered(inquiry, best, values=[details.gap(*whens)])
