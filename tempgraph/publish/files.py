"""The files that pages are made from, and those that they are saved in."""

from pathlib import Path

from tempgraph.errors import InputError


def read_web_file(name: str) -> str:
    return (Path(__file__).with_name("web") / name).read_text(encoding="utf-8")


def write_file(path: str | Path, text: str) -> None:
    """Line ends are written as they are, since CSV and iCalendar prescribe their own."""
    try:
        Path(path).write_text(text, encoding="utf-8", newline="")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
