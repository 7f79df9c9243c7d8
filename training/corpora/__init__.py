"""Readers for the public corpora under the folder that `TEMPGRAPH_CORPORA` names."""

import json
import os
from functools import cache
from pathlib import Path
from typing import Any, Literal

Split = Literal["train", "dev", "test"]


def corpora_folder() -> Path:
    folder = os.environ.get("TEMPGRAPH_CORPORA")
    if not folder or not Path(folder).is_dir():
        raise SystemExit("Set TEMPGRAPH_CORPORA to the folder of corpora (docs/training.md).")
    return Path(folder)


def rows(path: str) -> list[list[str]]:
    """The fields of a tab-separated corpus file."""
    lines = (corpora_folder() / path).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if line.strip()]


@cache
def document_splits() -> dict[str, str]:
    """The split of each TimeBank and AQUAINT document, which holds across corpora and languages."""
    return {row[0]: row[1] for row in rows("splits.tsv")[1:]}


def json_lines(path: str) -> list[Any]:
    with (corpora_folder() / path).open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
