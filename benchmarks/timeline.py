"""Print how long a timeline takes to make, and its page to paint and to answer, at two sizes.

Every entry is given a date, its document's if it has none, since the chart is the costly part.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from msgspec.structs import replace
from playwright.sync_api import Browser

import tempgraph
from benchmarks.archives import large_stores
from benchmarks.chromium import launch
from tempgraph import calendar
from tempgraph.publish.placement import Placement
from tempgraph.publish.timeline import Timeline

_STORE = 10_000
_FEWEST_ENTRIES_A_DOCUMENT = 2
_RUNS = 5
# The time of the frame after the first that has a visible entry in the chart.
_WATCH = """window.painted = new Promise((resolve) => {
  const look = () => requestAnimationFrame(() =>
    document.querySelector("#chart .entry")?.checkVisibility({ visibilityProperty: true })
      ? requestAnimationFrame(() => resolve(performance.now()))
      : look());
  look();
})"""
_TIMED = """async (action) => {
  const start = performance.now();
  await ({
    zoom: () => (chart.shift(0.5, 0), chart.draw()),
    search: () => (model.search("minister"), refresh(true)),
    lanes: () => (model.search(""), (model.lanes = "people"), refresh(true)),
    open: () => details.open(model.dated.at(-1)),
  })[action]();
  for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""
_ACTIONS = ("zoom", "search", "lanes", "open")


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _dated_timeline(store: Path, size: int) -> Timeline:
    with tempgraph.connect(store, create=False) as kb:
        names, start = kb.documents()[: size // _FEWEST_ENTRIES_A_DOCUMENT], time.perf_counter()
        whole = kb.timeline(document=names)
    print(f"kb.timeline: {len(whole):,} entries in {time.perf_counter() - start:.2f} s")
    entries = []
    for entry in sorted(whole, key=lambda entry: (len(entry.documents[0]), entry.documents[0])):
        day = calendar.interval(entry.mentions[0].document_date or "")
        if at := entry.placement or (day and Placement(day.start, day.end, "in", "day")):
            entries.append(replace(entry, placement=at))
    if len(entries) < size:
        raise SystemExit(f"{store} has only {len(entries):,} entries; ask for fewer")
    chosen = sorted(entries[:size], key=lambda entry: entry.placement or ())
    return Timeline("Benchmark", chosen, whole.documents, offer_all=False)


def _visit(browser: Browser, path: Path) -> Iterator[float]:
    """Milliseconds to the first paint, to the table, and for each action; then items drawn."""
    with browser.new_context(viewport={"width": 1360, "height": 900}, offline=True) as context:
        page = context.new_page()
        page.add_init_script(_WATCH)
        page.goto(path.as_uri())
        yield page.evaluate("painted")
        page.locator("#chronology tbody").wait_for()
        yield page.evaluate("performance.now()")
        drawn = page.locator("#chart .vis-item").count()
        yield from (page.evaluate(_TIMED, action) for action in _ACTIONS)
        yield drawn


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stores", type=Path, help="where the large stores are, or are to be built")
    parser.add_argument("--sizes", type=int, nargs=2, default=[200, 20_000], help="in entries")
    options = parser.parse_args()
    store = large_stores(options.stores, [_STORE])[_STORE]
    paints = []
    with tempfile.TemporaryDirectory() as folder, launch() as browser:
        for size in options.sizes:
            timeline, path = _dated_timeline(store, size), Path(folder) / f"{size}.html"
            suffixes = ("html", "csv", "json", "ics", "svg", "mmd", "md", "graphml")
            saves = (
                f"{s} {_seconds(partial(timeline.save, path.with_suffix(f'.{s}'))):.2f}"
                for s in suffixes
            )
            print(f"{size:,} entries; seconds to save: {', '.join(saves)}")
            runs = [list(_visit(browser, path)) for _ in range(_RUNS)]
            *times, drawn = map(median, zip(*runs, strict=True))
            named = zip(("first paint", "table", *_ACTIONS), times, strict=True)
            print(f"  page of {path.stat().st_size / 1e6:.1f} MB, {drawn:.0f} items drawn")
            print(f"  ms, median of {_RUNS}: {', '.join(f'{name} {ms:.0f}' for name, ms in named)}")
            paints.append(times[0])
    print(f"first paint, large over small: {paints[1] / paints[0]:.2f}")


if __name__ == "__main__":
    main()
