"""iCalendar. It has no month-only dates, so a month is an all-day event over the whole month."""

import uuid
from datetime import UTC, date, datetime, timedelta

import icalendar

from tempgraph.calendar import DAY
from tempgraph.publish.entries import Entry
from tempgraph.publish.placement import Placement
from tempgraph.publish.timeline import Timeline

_FIRST, _LAST = (day.toordinal() * DAY for day in (date.min, date.max))


def write(timeline: Timeline) -> str:
    fitting = [(e, at) for e, at in timeline.placed if at.start >= _FIRST and at.end <= _LAST]
    summary = timeline.summary()
    if outside := len(timeline.placed) - len(fitting):
        summary += f" {outside} more could not be placed, as iCalendar has no years BC."
    calendar = icalendar.Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//tempgraph//timeline//EN")
    # The X- names are the ones that most calendars show.
    for name in ("name", "x-wr-calname"):
        calendar.add(name, timeline.title)
    for name in ("description", "x-wr-caldesc"):
        calendar.add(name, summary)
    now = datetime.now(UTC)
    for entry, at in fitting:
        calendar.add_component(_event(entry, at, now))
    return str(calendar.to_ical(), "utf-8")


def _event(entry: Entry, at: Placement, now: datetime) -> icalendar.Event:
    event = icalendar.Event()
    # Importing a newer export then updates the events, and no other store's are mistaken for them.
    event.add("uid", str(uuid.uuid5(uuid.NAMESPACE_URL, f"{entry.ref} {entry.quote}")))
    event.add("dtstamp", now)
    for name, instant in (("dtstart", at.start), ("dtend", at.end)):
        moment = datetime.min + timedelta(seconds=instant - _FIRST)
        event.add(name, moment if at.grain in ("minute", "second") else moment.date())
    is_plain = at.kind == "in" and at.grain not in ("month", "year")
    dating = "" if is_plain else f" ({entry.date})"
    event.add("summary", f"[{entry.status.replace('_', ' ')}] {entry.clause}{dating}")
    lines = (
        f"Date: {entry.date} ({entry.granularity})",
        f"Status: {entry.standing}",
        f"“{entry.quote}”",
        "; ".join(entry.documents),
    )
    event.add("description", "\n".join(lines))
    event.add("categories", [entry.status])
    event.add("status", "CONFIRMED" if entry.status == "happened" else "TENTATIVE")
    event.add("transp", "TRANSPARENT")
    return event
