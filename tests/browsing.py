"""Chromium, and the npm packages of tests/consumers. Without them tests skip, except in CI."""

import os
import shutil
from pathlib import Path

import pytest

from benchmarks.chromium import launch

CONSUMERS = Path(__file__).with_name("consumers")


def need(found, remedy):
    if not found:
        (pytest.fail if os.environ.get("TEMPGRAPH_TEST_ALL") else pytest.skip)(remedy)
    return found


def npm_file(path):
    file = CONSUMERS / "node_modules" / path
    need(file.exists(), "needs `npm ci` in tests/consumers")
    return file


# Not for the session: while Playwright runs, no other test can start an event loop.
@pytest.fixture(scope="module")
def browser():
    need(shutil.which("chromium"), "needs chromium on the PATH")
    with launch() as chromium:
        yield chromium


@pytest.fixture
def page(browser):
    """A tab that fails its test on a console error, a dialog, or a request that leaves the test."""
    faults = []

    def gate(route):
        if route.request.url.startswith(("file:", "http://127.0.0.1:")):
            route.continue_()
        else:
            faults.append(f"request for {route.request.url}")
            route.abort()

    def log(message):
        # The browser itself logs the refusals that tests ask a server for.
        if message.type == "error" and "status of 400" not in message.text:
            faults.append(message.text)

    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.route("**/*", gate)
    tab = context.new_page()
    tab.on("console", log)
    tab.on("pageerror", faults.append)
    tab.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    yield tab
    context.close()
    assert faults == []
