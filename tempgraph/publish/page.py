"""The timeline as one HTML file that needs no network. Its script and styles are in web/."""

import base64
import hashlib
from collections.abc import Mapping
from datetime import date
from html import escape
from string import Template
from typing import Any

import msgspec

from tempgraph import calendar
from tempgraph.publish.entries import Entry
from tempgraph.publish.evidence import gather_evidence
from tempgraph.publish.files import read_web_file
from tempgraph.publish.marks import MARKS, mark_svg
from tempgraph.publish.people import people
from tempgraph.publish.placement import Placement, spell_value
from tempgraph.publish.timeline import Timeline

_SCRIPTS = ("dom", "model", "crowding", "chart", "lists", "details", "toolbar")
_LIVE_SCRIPTS = ("server", "corrections", "asking")
_STYLES = ("page", "chart", "print")
_EPOCH = date(1970, 1, 1).toordinal() * calendar.DAY


def write(timeline: Timeline, live: Mapping[str, Any] | None = None) -> str:
    """The page. `live` is what only a served page has, and adds the parts that call the server."""
    index, evidence = page_data(timeline)
    names = (*_SCRIPTS, *(_LIVE_SCRIPTS if live else ()), "main")
    own = "\n".join(['"use strict";', *(read_web_file(f"{name}.js") for name in names)])
    library = read_web_file("vendor/vis-timeline-graph2d.min.js").partition("//# sourceMappingURL")[
        0
    ]
    return Template(read_web_file("page.html")).substitute(
        title=escape(timeline.title),
        summary=escape(timeline.summary()),
        policy=f"script-src {_digest(library)} {_digest(own)}; "
        f"connect-src '{'self' if live else 'none'}'",
        style="\n".join(read_web_file(f"{name}.css") for name in _STYLES),
        licence=read_web_file("vendor/LICENSE.txt"),
        live=read_web_file("live.html") if live else "",
        library=library,
        index=_embed(index | {"live": live}),
        script=own,
        evidence=_embed(evidence),
    )


def page_data(timeline: Timeline) -> tuple[dict[str, Any], dict[str, Any]]:
    """What the first drawing needs, and the larger rest, which the browser reads after it."""
    entries = [*timeline, *timeline.optional]
    numbers = {entry.ref: number for number, entry in enumerate(entries)}
    names = dict.fromkeys(name for entry in entries for name in entry.documents)
    documents = {name: number for number, name in enumerate(names)}
    cast, parts = people(entries)
    index = {
        "entries": [
            _row(entry) | {"people": own, "documents": [documents[n] for n in entry.documents]}
            for entry, own in zip(entries, parts, strict=True)
        ],
        "sequences": [[numbers[entry.ref] for entry in each] for each in timeline.sequences],
        "people": cast,
        "documents": [
            {"id": each.id, "title": each.title, "date": each.date and spell_value(each.date)}
            for each in map(timeline.documents.__getitem__, documents)
        ],
        "statuses": {
            status: {"mark": mark_svg(status), "colour": mark.colour, "meaning": mark.meaning}
            for status, mark in MARKS.items()
        },
        "offered": sorted({e.status for e in timeline.optional} - {e.status for e in timeline}),
        "absent": timeline.left_out.total() - len(timeline.optional),
    }
    return index, gather_evidence(entries, timeline.documents)


def _row(entry: Entry) -> dict[str, Any]:
    row: dict[str, Any] = {"clause": entry.clause, "status": entry.status, "date": entry.date}
    if at := entry.placement:
        row |= {"start": at.start - _EPOCH, "end": at.end - _EPOCH, "kind": at.kind}
        row["weight"] = _weight(entry, at)
    extras = {
        "standing": (entry.source or entry.disputes) and entry.standing,
        "corrected": entry.is_corrected,
    }
    return row | {name: value for name, value in extras.items() if value}


def _weight(entry: Entry, at: Placement) -> int:
    """Where there is no room for all, whole clauses with exact dates are drawn first."""
    main = entry.mentions[0]
    is_deed = main.tense == "PAST" and main.event_class == "OCCURRENCE" and bool(main.participants)
    is_whole = not {"…", "["} & set(entry.clause)
    exactness = (at.kind == "in") * (1 + (at.grain not in ("year", "month")))
    is_flagged = entry.is_corrected or bool(entry.disputes)
    return 2 * is_deed + is_whole + exactness + (len(entry.mentions) > 1) + 4 * is_flagged


def _digest(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def _embed(data: object) -> str:
    """JSON that cannot end the script element around it."""
    return msgspec.json.encode(data).decode().replace("<", "\\u003c")
