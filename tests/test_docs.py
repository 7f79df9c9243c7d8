import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from tempgraph.cli import app

ROOT = Path(__file__).parent.parent


def test_every_command_and_option_is_documented():
    manual = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))
    for name, command in typer.main.get_command(app).commands.items():
        options = [o for parameter in command.params for o in parameter.opts if o.startswith("--")]
        assert [word for word in (f"tempgraph {name}", *options) if word not in manual] == []


PAGES = [
    p
    for p in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    if "```python" in p.read_text("utf-8")
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_python_examples_run(page, tmp_path, examples):
    (tmp_path / "examples").symlink_to(examples)
    blocks = re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    promised = re.findall(r"^\s*# -> (.*)", "".join(blocks), re.MULTILINE)
    printed = subprocess.check_output(
        [sys.executable, "-c", "".join(blocks)], cwd=tmp_path, text=True
    )
    assert printed.splitlines() == promised != []
