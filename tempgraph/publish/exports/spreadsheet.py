"""CSV: one row for each entry, the unplaced last."""

import csv
import io
import re

from tempgraph import calendar
from tempgraph.publish.entries import Entry
from tempgraph.publish.timeline import Timeline
from tempgraph.query.wording import one_line

_COLUMNS = "date start end granularity event status source quote document ref order note".split()
# A spreadsheet would run such a cell. Where commas are decimal, a semicolon begins a cell too.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[=+\-@＝＋－＠])")


def write(timeline: Timeline) -> str:
    orders = {
        entry.ref: f"sequence {number}, step {step}"
        for number, sequence in enumerate(timeline.sequences, 1)
        for step, entry in enumerate(sequence, 1)
    }
    rows = [[*_cells(entry), orders.get(entry.ref, ""), ""] for entry in timeline]
    # CSV has no comments, and a row of another shape would break its readers.
    rows = rows or [[""] * len(_COLUMNS)]
    rows[0][-1] = timeline.summary()
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(_COLUMNS)
    writer.writerows([_FORMULA.sub(r"\1'", one_line(cell)) for cell in row] for row in rows)
    # Excel takes a file without this mark for its own code page.
    return "\ufeff" + out.getvalue()


def _cells(entry: Entry) -> list[str]:
    at = entry.placement
    return [
        entry.date,
        calendar.lower_bound(at.start) if at else "",
        calendar.upper_bound(at.end) if at else "",
        entry.granularity,
        entry.clause,
        entry.status,
        entry.source,
        entry.quote,
        "; ".join(entry.documents),
        entry.ref,
    ]
