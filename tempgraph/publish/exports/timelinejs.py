"""JSON for Knight Lab's TimelineJS3."""

import json
from html import escape

from tempgraph.errors import InputError
from tempgraph.publish.entries import Entry
from tempgraph.publish.placement import Placement
from tempgraph.publish.timeline import Timeline

_FIELDS = ("year", "month", "day", "hour", "minute", "second")


def write(timeline: Timeline) -> str:
    if not timeline.placed:
        raise InputError(
            f"TimelineJS needs a dated event, and there is none ({timeline.summary()}); "
            "widen the filters, or write .html, .csv or .md"
        )
    title = {"headline": escape(timeline.title), "text": escape(timeline.summary())}
    slides = [_slide(n, *placed) for n, placed in enumerate(timeline.placed, 1)]
    content = {"title": {"text": title, "autolink": False}, "events": slides}
    return json.dumps(content, ensure_ascii=False, indent=1) + "\n"


def _slide(number: int, entry: Entry, at: Placement) -> dict[str, object]:
    paragraphs = (entry.standing, f"“{entry.quote}”", "; ".join(entry.documents))
    return {
        "unique_id": f"event-{number}",
        "start_date": _date(at.first),
        **({"end_date": _date(at.last)} if at.last != at.first else {}),
        "display_date": entry.date,
        "group": entry.status.replace("_", " "),
        "text": {
            "headline": escape(entry.clause),
            "text": "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs),
        },
        "autolink": False,
    }


def _date(fields: tuple[int, ...]) -> dict[str, int]:
    year, *rest = fields
    # TimelineJS writes 1 BC as -1, where astronomers write 0.
    return dict(zip(_FIELDS, (year if year > 0 else year - 1, *rest), strict=False))
