"""Paths to records: the texts to read, with what their files say about them."""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from io import TextIOWrapper
from pathlib import Path
from typing import BinaryIO

from tempgraph.document import Document
from tempgraph.errors import InputError

MAX_CHARACTERS = 5_000_000
_MAX_BYTES = 100_000_000
_JSON_LINES = (".jsonl", ".ndjson")
_TIMEML = (".tml", ".xml", ".timeml")
_UNREAD = ".csv .tsv .json .html .htm .pdf .doc .docx .odt .rtf .xls .xlsx .eml .conllu".split()
_BINARY = re.compile("[\x00-\x08\x0e-\x19\ud800-\udfff]")
STANDARD_INPUT = "-"


@dataclass(slots=True)
class Record:
    """One text. `origin` says where it lives, so that a store knows it when it comes again."""

    id: str
    text: str
    origin: str = ""
    fingerprint: str = ""
    date: str | None = None
    language: str | None = None
    title: str | None = None
    annotated: Document | None = None
    conllu: str | None = None


@dataclass(frozen=True, slots=True)
class Failure:
    """An input that could not be read, and why."""

    id: str
    cause: str

    def __str__(self) -> str:
        return f"{self.id}: {self.cause}"


def check_text(text: str) -> None:
    if not isinstance(text, str):
        raise InputError(f"the text must be a string, not {type(text).__name__}")
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"{len(text):,} characters is over the limit of {MAX_CHARACTERS:,}; split it"
        )
    if found := _BINARY.search(text):
        raise InputError(
            f"not text: it has the code U+{ord(found[0]):04X} at character {found.start()}; "
            "save it as UTF-8 text"
        )


def read_records(paths: Iterable[str | Path]) -> Iterator[Record | Failure]:
    """The records of files, folders and `-`, in order. A bad one does not stop the rest."""
    for path in map(Path, paths):
        files = _files(path) if path.is_dir() else [path]
        if not files:
            yield Failure(path.as_posix(), "the folder has no files")
        for file in files:
            try:
                yield from _read_file(file)
            except OSError as error:
                yield Failure(file.as_posix(), error.strerror or str(error))
            except InputError as error:
                yield Failure(file.as_posix(), str(error))


def _files(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(folder).parts)
    )


def _read_file(path: Path) -> Iterator[Record | Failure]:
    name, suffix = path.as_posix(), path.suffix.lower()
    if suffix in _UNREAD:
        raise InputError(f"{suffix} files are not read; give plain text, JSON Lines or TimeML")
    is_piped = name == STANDARD_INPUT
    origin = "" if is_piped else path.resolve().as_posix()
    with nullcontext(sys.stdin.buffer) if is_piped else path.open("rb") as stream:
        if suffix in _JSON_LINES:
            yield from _json_lines(stream, name, origin)
            return
        data = stream.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise InputError(f"the file is over the limit of {_MAX_BYTES:,} bytes; split it")
    if suffix in _TIMEML:
        from tempgraph.formats.timeml_in import read_timeml

        document = read_timeml(data, name)
        yield Record(name, document.text, origin, annotated=document)
    else:
        yield Record("stdin" if is_piped else name, _decode(data), origin)


def _decode(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(
            f"not UTF-8 text (byte {error.start} is 0x{error.object[error.start]:02x}); "
            "if it is text, save it as UTF-8"
        ) from error


def _json_lines(stream: BinaryIO, name: str, origin: str) -> Iterator[Record | Failure]:
    seen: Counter[str] = Counter()
    # A bad byte is kept as a surrogate, so that it fails its own line and no other.
    lines = TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape")
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                record = _json_record(line)
                # A record with no id is known by its text: lines move when a file is edited.
                if record.id:
                    seen[record.id] += 1
                    record.origin = f"{origin}#{record.id}#{seen[record.id]}"
                record.id = record.id or f"{name}:{number}"
                yield record
        except InputError as error:
            yield Failure(f"{name}:{number}", str(error))


def _json_record(line: str) -> Record:
    try:
        parsed = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not one JSON object on one line: {error}") from error
    fields = (
        {key.strip().lower(): v for key, v in parsed.items()} if isinstance(parsed, dict) else {}
    )
    if not isinstance(fields.get("text"), str):
        raise InputError('each line must be a JSON object with a string under "text"')
    optional = {}
    for key in ("id", "date", "language", "title"):
        value = fields.get(key)
        if not isinstance(value, str | int | None):
            raise InputError(f'"{key}" must be a string, not {json.dumps(value)[:40]}')
        optional[key] = None if value is None else str(value).strip() or None
        check_text(optional[key] or "")
    check_text(fields["text"])
    return Record(
        optional["id"] or "",
        fields["text"],
        date=optional["date"],
        language=optional["language"],
        title=optional["title"],
    )
