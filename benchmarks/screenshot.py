"""Draw docs/timeline.png again: the example archive's page, with one entry open."""

import contextlib
import tempfile
from pathlib import Path

import tempgraph
from benchmarks.chromium import launch

_ROOT = Path(__file__).parent.parent


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(_ROOT), launch() as browser:
        path = Path(folder) / "timeline.html"
        with tempgraph.connect(Path(folder) / "archive.db") as kb:
            kb.ingest("examples", jobs=1)
            kb.timeline(title="The Marlwick footbridge").save(path)
        page = browser.new_page(viewport={"width": 1440, "height": 820})
        page.goto(path.as_uri())
        page.locator("#chronology button", has_text="van crossed").click()
        page.evaluate("scrollTo(0, 0)")
        page.mouse.move(0, 0)
        page.wait_for_timeout(1500)
        page.screenshot(path="docs/timeline.png")


if __name__ == "__main__":
    main()
