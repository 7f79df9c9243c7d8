"""The default graph from raw text: its order, its dates, its causes and its answers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import tempgraph
from benchmarks.awareness import awareness
from benchmarks.scoring import Figures, accuracy, analysed, harmonic, news_corpora
from tempgraph import calendar
from tempgraph.document import DOCUMENT_DATE, Document, Event, Time
from tempgraph.formats.timeml_in import read_timeml
from tempgraph.formats.timeml_out import UNNAMED_RELATIONS
from tempgraph.reason.proofs import Reasoner
from tempgraph.reason.relations import MEANINGS, SYNONYMS
from training.corpora import Split, corpora_folder, document_splits, orderings

_BARE_TIME = re.compile(rb'(<TIMEX3 tid="[^"]*") ?>')
_STARTS = {"BEFORE": MEANINGS["STARTS_BEFORE"], "AFTER": MEANINGS["STARTS_AFTER"]}


def matched_ids(gold: Document, found: Document) -> dict[str, str]:
    """For each gold event or time, the id of ours that shares a character with it."""
    ids = {DOCUMENT_DATE: DOCUMENT_DATE}
    sides: list[tuple[Sequence[Event | Time], Sequence[Event | Time]]] = [
        (gold.events, found.events),
        (gold.times, found.times),
    ]
    for theirs, ours in sides:
        owners = {at: item.id for item in reversed(ours) for at in range(item.start, item.end)}
        for item in theirs:
            if name := next(
                (owners[at] for at in range(item.start, item.end) if at in owners), None
            ):
                ids[item.id] = name
    return ids


def _news(split: Split) -> list[tuple[Document, Document]]:
    return [pair for corpus in news_corpora(split) for pair in analysed(corpus, split)]


def _start_order(relation: str) -> str | None:
    fitting = (
        label for label, meaning in _STARTS.items() if MEANINGS.get(relation, {""}) <= meaning
    )
    return next(fitting, None)


def _order_figures(split: Split) -> Figures:
    outcomes: Counter[tuple[str, str | None]] = Counter()
    sides = []
    for gold, found in _news(split):
        ids, closure = matched_ids(gold, found), Reasoner(found).closure()
        for first, second, label in orderings.matres_pairs(gold):
            is_found = first in ids and second in ids
            outcomes[
                label, _start_order(closure.relation(ids[first], ids[second])) if is_found else None
            ] += 1
        names = {ours: theirs for theirs, ours in reversed(ids.items())}
        exported = [
            (
                names.get(k.source, f"our {k.source}"),
                names.get(k.target, f"our {k.target}"),
                k.relation,
            )
            for k in found.links
            if k.kind == "TLINK" and k.relation not in UNNAMED_RELATIONS
        ]
        sides.append((orderings.timeml_pairs(gold, raw=True), exported))
    ordered = [(label, ours) for label, ours in outcomes.elements() if label in _STARTS]
    yield (
        "Start order precision, raw text",
        accuracy(label == ours for label, ours in ordered if ours),
    )
    yield "Start order recall, raw text", accuracy(label == ours for label, ours in ordered)
    yield (
        "VAGUE pairs given an order, raw text",
        accuracy(bool(o) for g, o in outcomes.elements() if g == "VAGUE"),
    )
    names_of_scores = ("Awareness", "Awareness precision", "Awareness recall")
    for name, score in zip(names_of_scores, awareness(sides), strict=True):
        yield f"{name}, raw text", score


def dated_events(split: Split) -> Iterator[tuple[Document, Event, Time, Event | None]]:
    """Each gold event inside a calendar date other than the document's, with ours."""
    for gold, found in _news(split):
        ids, ours = matched_ids(gold, found), {event.id: event for event in found.events}
        events, times = {e.id: e for e in gold.events}, {t.id: t for t in gold.times}
        for source, target, label in orderings.timeml_pairs(gold):
            if label == "INCLUDES":
                source, target, label = target, source, "IS_INCLUDED"
            if label == "IS_INCLUDED" and source in events and (time := times.get(target)):
                is_date = time.type in ("DATE", "TIME") and calendar.interval(time.value)
                if is_date and time.value[:10] != (gold.date or "")[:10]:
                    yield gold, events[source], time, ours.get(ids.get(source, ""))


def placement(time: Time, event: Event | None) -> str:
    span = calendar.interval(time.value)
    if event is None or span is None:
        return "open"
    start = calendar.bound_interval(event.when.earliest).start if event.when.earliest else None
    end = calendar.bound_interval(event.when.latest).end if event.when.latest else None
    if start is not None and end is not None and span.start <= start and end <= span.end:
        return "within"
    is_outside = (start is not None and start >= span.end) or (
        end is not None and end <= span.start
    )
    return "outside" if is_outside else "open"


def _cause_figures(split: Split) -> Figures:
    """Causal-TimeBank has so few causes that test takes in dev."""
    judged, missed = [], 0
    parts: list[Split] = ["dev", "test"] if split == "test" else [split]
    for gold, found in (pair for part in parts for pair in analysed("causal-timebank", part)):
        ids = matched_ids(gold, found)
        causes = {
            (ids.get(k.source, k.source + "?"), ids.get(k.target))
            for k in gold.links
            if k.kind == "CLINK"
        }
        ours = {(k.source, k.target) for k in found.links if k.kind == "CLINK"}
        judged += [pair in causes for pair in ours]
        missed += len(causes - ours)
    yield "CLINK precision, Causal-TimeBank", accuracy(judged)
    yield "CLINK recall, Causal-TimeBank", 100 * sum(judged) / (sum(judged) + missed)


def _answers(folder: str, file: str) -> Iterator[tuple[str, bool | None, bool | None]]:
    """Each question's gold answer and ours: by whole intervals, and by start points too."""
    root = corpora_folder() / "en/qa-tempeval" / folder
    documents: dict[str, tuple[dict[str, str], Reasoner]] = {}
    for line in filter(str.strip, (root / file).read_text(encoding="utf-8").splitlines()):
        _, name, question, _, answer, *_ = (field.strip() for field in line.split("|"))
        if folder == "train" and document_splits().get(name.removesuffix(".tml")) == "test":
            continue
        if name not in documents:
            source = (root / "question-events" / name).read_bytes()
            # The times that questions name are marked with an id and nothing else.
            gold = read_timeml(_BARE_TIME.sub(rb'\1 type="DATE" value="XXXX">', source), name)
            found = tempgraph.analyze(gold.text, date=(gold.date or "")[:10], language="en")
            ids = matched_ids(gold, found)
            ids |= {event.tag_id: ids[event.id] for event in gold.events if event.id in ids}
            documents[name] = ids, Reasoner(found)
        (ids, reasoner), (_, first, asked, second) = documents[name], question.split()
        if first not in ids or second not in ids:
            yield answer.lower(), None, None
            continue
        possible = reasoner.possible(ids[first], ids[second])
        wanted = MEANINGS[SYNONYMS.get(asked, asked)]
        strict, loose = (
            True if possible <= meaning else None if possible & meaning else False
            for meaning in (wanted, _STARTS.get(asked, wanted))
        )
        yield answer.lower(), strict, loose


def _question_figures(split: Split) -> Figures:
    folder, file = (
        ("news", "question-set-yes.txt") if split == "test" else ("train", "question-set.txt")
    )
    answers = list(_answers(folder, file))
    denials = list(_answers(folder, "question-set-no.txt")) if split == "test" else []
    for column, reading in ((2, "before as starts before"), (1, "whole intervals")):
        given = [row[column] == (row[0] == "yes") for row in answers if row[column] is not None]
        yield (
            f"QA TempEval F1, {reading}",
            harmonic(accuracy(given), 100 * sum(given) / len(answers)),
        )
        if denials:
            wrong = (row[column] is True for row in denials if row[0] == "no")
            yield f"QA TempEval wrong yes, {reading}", accuracy(wrong)


def graph_figures(split: Split) -> Figures:
    yield from _order_figures(split)
    places = [placement(time, ours) for _, _, time, ours in dated_events(split)]
    yield "Events dated within their gold date", accuracy(place == "within" for place in places)
    yield "Events dated wholly outside their gold date", accuracy(p == "outside" for p in places)
    yield from _cause_figures(split)
    yield from _question_figures(split)
