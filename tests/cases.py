"""Cases written one to a line."""

import pytest

_KNOWN_MISS = pytest.mark.xfail(strict=True, reason="the shipped model misreads this sentence")


def cases(lines):
    """A line that starts with "? " holds the right answer to a case that the model gets wrong."""
    return [
        pytest.param(line.removeprefix("? "), marks=[_KNOWN_MISS] if line[0] == "?" else [])
        for line in lines.strip().splitlines()
    ]
