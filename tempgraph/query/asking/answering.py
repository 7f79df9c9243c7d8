"""From a question that has been read to its answer."""

from collections.abc import Iterable

from tempgraph.document import REAL, UNNAMED_SOURCE
from tempgraph.query.asking import details
from tempgraph.query.asking.comparing import choice, limit_by_events
from tempgraph.query.asking.finding import Finding, date_holds
from tempgraph.query.asking.happenings import happenings
from tempgraph.query.asking.inquiry import Inquiry, Valued
from tempgraph.query.asking.mention import Mention
from tempgraph.query.asking.question import Pattern
from tempgraph.query.dates import describe, is_placed
from tempgraph.query.groups import PRECEDENCE, EventGroup
from tempgraph.query.results import Answer, Verdict
from tempgraph.query.sameness import UNREAL, Telling

_MOST_DETAILED = 8


def answer(inquiry: Inquiry) -> Answer:
    question = inquiry.question
    if question.kind == "happenings":
        return happenings(inquiry)
    if question.kind == "choice":
        return choice(inquiry)
    finding = inquiry.find(question.event, is_given=question.relation is not None)
    if not finding.groups:
        return inquiry.absent(finding)
    reply = _answer_from(inquiry, finding)
    # "The fire" may be dated only by what it is said to have done.
    is_blank = reply.verdict == "yes" and reply.answers[0].value is None
    later = question.event[question.event.index(finding.pattern) + 1 :]
    if is_blank and later and question.kind in ("when", "duration") and not question.relation:
        retry = Inquiry(inquiry.view, question)
        if (other := retry.find(later, is_given=False)).real():
            second = _answer_from(retry, other)
            return second if second.answers[0].value else reply
    return reply


def _answer_from(inquiry: Inquiry, finding: Finding) -> Answer:
    question, has_dates = inquiry.question, bool(finding.pattern.dates)
    if has_dates and (refusal := _limit_by_dates(inquiry, finding)):
        return refusal
    if question.relation and (refusal := limit_by_events(inquiry, finding)):
        return refusal
    if finding.pattern.times > 1 and (groups := finding.real()):
        is_repeat = any(Telling(group.main).is_repeat for group in groups)
        if (
            count := max(_occurrences(inquiry, finding, groups), 1 + is_repeat)
        ) < finding.pattern.times:
            return inquiry.reply("unknown", "fewer", [(None, g.main) for g in groups], count=count)
    if question.kind == "whether":
        return inquiry.status(finding, of_date=has_dates)
    return _detail(inquiry, finding)


def _limit_by_dates(inquiry: Inquiry, finding: Finding) -> Answer | None:
    """Keep the events that have the dates asked for, or answer if none has."""
    fitting, left_open = [], []
    for group in finding.groups:
        accounts = [(m, m.when) for m in group.mentions if group.disputes] or [
            (group.main, group.when)
        ]
        outcomes = [
            {date_holds(inquiry.view, limit, *account) for limit in finding.pattern.dates}
            for account in accounts
        ]
        if {True} in outcomes:
            fitting.append(group)
        elif any(False not in outcome for outcome in outcomes):
            left_open.append(group)
    # What did not happen at all did not happen then.
    if fitting or (left_open and all(group.main.status not in REAL for group in left_open)):
        finding.groups = fitting or left_open
        return None
    valued: Valued = [(None, group.main) for group in left_open or finding.real() or finding.groups]
    inquiry.notes += [f"{event.ref} is dated: {describe(event.when)}" for _, event in valued]
    if left_open or finding.verdict() != "yes" or not finding.is_complete:
        return inquiry.reply("unknown", "open_date", valued)
    return inquiry.reply("no", "other_date", valued)


def _detail(inquiry: Inquiry, finding: Finding) -> Answer:
    question = inquiry.question
    is_negated = finding.pattern.is_negated
    wants_any = question.kind == "source" or (question.kind == "why" and not finding.real())
    if is_negated and not wants_any:
        finding.groups = [g for g in finding.groups if g.main.status in UNREAL] or finding.groups
    groups = finding.groups if wants_any or is_negated else finding.real()
    if question.pick and groups:
        ranked = [group for group in groups if is_placed(group.when)] or groups
        finding.groups = groups = [ranked[0 if question.pick == "first" else -1]]
    verdict = finding.verdict(of_date=question.kind == "when")
    if not groups or (verdict == "unknown" and question.kind != "source"):
        return inquiry.status(finding)
    if question.kind == "count":
        return _count(inquiry, finding, groups, verdict)
    valued: Valued = [
        (value, event)
        for group in groups[:_MOST_DETAILED]
        for value, event in _values(inquiry, finding, group)
    ]
    valued.sort(key=lambda pair: (pair[0] is None, PRECEDENCE.index(pair[1].status)))
    if valued[0][0] is None:
        return inquiry.reply(verdict, "no_value" if verdict == "yes" else verdict, valued)
    values = "; ".join(dict.fromkeys(value for value, _ in valued if value))
    is_hearsay = verdict == "reported" and question.kind != "source"
    sentence = (
        "disputed" if verdict == "disputed" else "reported_values" if is_hearsay else "values"
    )
    return inquiry.reply(verdict, sentence, valued, values=values)


def _values(inquiry: Inquiry, finding: Finding, group: EventGroup) -> Valued:
    """What the group's mentions give for the thing asked. Only rivals are all listed."""
    found: Valued = []
    lists_all = bool(group.disputes) or inquiry.question.kind == "source"
    for event in inquiry.told(group)[:_MOST_DETAILED]:
        values = _details(inquiry, finding.mentions[event.ref], group, finding.pattern)
        found += [(value, event) for value in values] or [(None, event)] * lists_all
        if found and not lists_all:
            break
    return found or [(None, group.main)]


def _details(
    inquiry: Inquiry, mention: Mention, group: EventGroup, pattern: Pattern
) -> Iterable[str | None]:
    kind, event = inquiry.question.kind, mention.event
    if kind == "source":
        name = event.told_by[0] if event.told_by else inquiry.sentences["author"]
        return [inquiry.sentences["unnamed"] if name == UNNAMED_SOURCE else name]
    if event.status not in REAL and kind != "why" and not pattern.is_negated:
        return []
    document = inquiry.view.document(event.document)
    when = event.when if any(d.about == "when" for d in group.disputes) else group.when
    if kind == "when":
        inquiry.notes += [s.text for s in inquiry.view.reasoner(event.document).why_when(event.id)]
        return filter(None, [details.date_of(document, event, when, pattern.edge)])
    if kind == "duration":
        return filter(None, [details.duration_of(document, mention, when)])
    if kind == "why":
        return details.reasons_for(document, mention)
    if kind == "where":
        return details.places_of(document, mention)
    return details.participants_of(document, mention, pattern)


def _count(
    inquiry: Inquiry, finding: Finding, groups: list[EventGroup], verdict: Verdict
) -> Answer:
    counted = [group for group in groups if group.main.status == "happened"] or groups
    count = str(_occurrences(inquiry, finding, counted))
    if others := len(groups) - len(counted):
        inquiry.notes.append(f"{others} more are only reported, and are not counted")
    words = count if finding.is_complete else inquiry.sentences["at_least"].format(count=count)
    return inquiry.reply(verdict, "values", [(count, g.main) for g in counted], values=words)


def _occurrences(inquiry: Inquiry, finding: Finding, groups: list[EventGroup]) -> int:
    """Each group's dates, summed, unless the text gives a greater total: "met three times"."""
    stated = (details.times_told(finding.mentions[e.ref]) for g in groups for e in g.mentions)
    dates = (details.dates_told(inquiry.view, group.main) for group in groups)
    return max(sum(dates), *stated)
