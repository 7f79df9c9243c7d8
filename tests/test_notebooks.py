from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

FOLDER = Path(__file__).parent.parent / "notebooks"
# What each notebook's prose says that its cells show.
PROMISES = {
    "1-tour": ["tg-event", "crossed reported", "recover possible", "<iframe", "| 10 March 2021 |"],
    "2-factuality-aware-qa": ["[yes]", "[reported]", "[denied]", "('unknown', [(None, 'possible')"],
    "3-sparql": ["Police", "collapse True", "recover False", "2020-02-06"],
    "4-reasoner": ["BEFORE 0.8", "unknown", "contradicts", "by 2021-05-03"],
}


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem)
def test_the_notebook_runs_and_shows_what_it_says(path):
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, timeout=300).execute(cwd=FOLDER)
    shown = "".join(
        output.get("text", "") + "".join(output.get("data", {}).values())
        for cell in notebook.cells
        for output in cell.get("outputs", ())
    )
    assert [promise for promise in PROMISES[path.stem] if promise not in shown] == []
