"""Paths to records: which files there are, and which reader each one gets."""

import os
import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import replace
from io import BufferedReader, BytesIO
from pathlib import Path, PurePosixPath
from typing import cast

from tempgraph.errors import InputError
from tempgraph.formats.records import (
    MAX_CHARACTERS,
    MAX_FILE_BYTES,
    Failure,
    Origins,
    Packed,
    Record,
    check_text,
    decode,
    is_encoding,
    open_text,
)
from tempgraph.formats.tables import Table, in_one_order

__all__ = ["MAX_CHARACTERS", "Failure", "Inputs", "Record", "check_text", "unpack"]

STANDARD_INPUT = "-"
SUFFIXES = {
    "text": ".txt .text",
    "markdown": ".md .markdown",
    "html": ".html .htm .xhtml",
    "pdf": ".pdf",
    "docx": ".docx",
    "eml": ".eml",
    "mbox": ".mbox",
    "jsonl": ".jsonl .ndjson .json",
    "csv": ".csv .tsv",
    "timeml": ".tml .timeml .xml",
    "conllu": ".conllu",
}
_FORMATS = {suffix: name for name, suffixes in SUFFIXES.items() for suffix in suffixes.split()}
_SAVE_AS = {
    **dict.fromkeys((".doc", ".odt", ".rtf", ".pages"), ".docx"),
    **dict.fromkeys((".xls", ".xlsx", ".ods", ".numbers"), ".csv"),
    ".msg": ".eml",
    ".pst": ".mbox",
    ".mht": ".html",
    ".mhtml": ".html",
}
# What editors and file managers leave beside people's files.
_LITTER = re.compile(r"\..*|~\$.*|Thumbs\.db|desktop\.ini|__MACOSX", re.DOTALL)
_NEW_DOCUMENT = re.compile(r"^# *newdoc\b(?: +id *= *(.*))?.*\n", re.MULTILINE)


class Inputs:
    """Files, folders and `-`. `columns` maps a record's fields to the columns that hold them."""

    def __init__(
        self,
        paths: Iterable[str | Path],
        input_format: str | None = None,
        encoding: str | None = None,
        columns: Mapping[str, str | None] | None = None,
        *,
        excluded: Collection[Path] = (),
    ) -> None:
        if input_format not in (None, *SUFFIXES):
            raise InputError(f"unknown input format {input_format!r}; use {', '.join(SUFFIXES)}")
        if encoding and not is_encoding(encoding):
            raise InputError(f"unknown encoding {encoding!r}; use one such as windows-1252")
        self._paths = [Path(path) for path in paths]
        self._format, self._encoding, self._excluded = input_format, encoding or "utf-8", excluded
        self._columns = {field: name for field, name in (columns or {}).items() if name}

    def __iter__(self) -> Iterator[Record | Failure]:
        """The records in order. A bad one does not stop the rest."""
        read_bytes = 0
        for file in self._files():
            if isinstance(file, Failure):
                yield file
                continue
            for record in self.read_file(file):
                if isinstance(record, Record):
                    record.read_bytes += read_bytes
                yield record
            read_bytes += _size(file)

    def total_bytes(self) -> int:
        return sum(_size(file) for file in self._files() if isinstance(file, Path))

    def _files(self) -> Iterator[Path | Failure]:
        for path in self._paths:
            is_empty = True
            for found in self._under(path, ()):
                is_empty = False
                yield found
            if is_empty and path.is_dir():
                yield Failure(_printable(path), "the folder has no files")

    def _under(self, path: Path, outer: tuple[Path, ...]) -> Iterator[Path | Failure]:
        place = Path(os.path.realpath(path))
        if place in self._excluded or place in outer:
            return
        try:
            if not path.is_dir():
                # A pipe is read if it is named, but one that lies in a folder may never end.
                yield from [path] if not outer or path.is_file() or not path.exists() else []
                return
            names = sorted(os.listdir(path))
        except OSError as error:
            yield Failure.of(_printable(path), error)
            return
        for name in names:
            if not _LITTER.fullmatch(name):
                yield from self._under(path / name, (*outer, place))

    def read_file(self, path: Path) -> Iterator[Record | Failure]:
        is_file = str(path) != STANDARD_INPUT and os.path.isfile(path)
        return in_one_order(
            self._open(path, is_file), lambda: self._open(path, True) if is_file else ()
        )

    def _open(self, path: Path, is_file: bool) -> Iterator[Record | Failure]:
        is_piped = str(path) == STANDARD_INPUT
        name = "stdin" if is_piped else _printable(path)
        try:
            with nullcontext(sys.stdin.buffer) if is_piped else path.open("rb") as stream:
                origin = _printable(path.resolve()) if is_file else ""
                kind = self._format or _format_of(name) or "text"
                for record in self._read(cast(BufferedReader, stream), kind, name, origin):
                    if isinstance(record, Record) and is_file:
                        record.file, record.read_bytes = origin, stream.tell()
                    yield record
        except Exception as error:
            yield Failure.of(name, error)

    def _read(
        self, stream: BufferedReader, kind: str, name: str, origin: str
    ) -> Iterator[Record | Failure]:
        table = Table(name, Origins(origin), self._columns)
        if kind in ("jsonl", "csv"):
            lines = open_text(stream, self._encoding)
            yield from table.csv(lines) if kind == "csv" else table.json(lines)
        elif kind in ("eml", "mbox"):
            yield from self._read_mail(stream, kind, name, origin)
        elif kind == "timeml":
            from tempgraph.formats.timeml_in import read_timeml

            document = read_timeml(_whole(stream), name)
            yield Record(name, document.text, origin, annotated=document)
        elif kind == "conllu":
            yield from _read_trees(decode(_whole(stream), self._encoding), name, origin)
        elif kind == "text":
            yield Record(name, decode(_whole(stream), self._encoding), origin)
        else:
            yield Record(name, "", origin, packed=Packed(kind, _whole(stream), self._encoding))

    def _read_mail(
        self, stream: BufferedReader, kind: str, name: str, origin: str
    ) -> Iterator[Record | Failure]:
        from tempgraph.formats.mail import parse_message, read_message, split_mailbox

        def attachment(data: bytes, name: str, origin: str) -> Iterator[Record | Failure] | None:
            kind = _FORMATS.get(PurePosixPath(name.rpartition("#")[2]).suffix.lower())
            if kind not in ("text", "markdown", "html", "pdf", "docx", "eml"):
                return None
            return self._read(BufferedReader(BytesIO(data)), kind, name, origin)

        if kind == "eml":
            message = parse_message(_whole(stream))
            yield from read_message(message, name, origin, self._encoding, attachment)
            return
        origins = Origins(origin)
        for number, data in enumerate(split_mailbox(stream), 1):
            try:
                message = parse_message(data)
                place = f"{name}:{number}", origins.of(str(message["message-id"] or ""))
                yield from read_message(message, *place, self._encoding, attachment)
            except Exception as error:
                yield Failure.of(f"{name}:{number}", error)


def _format_of(name: str) -> str | None:
    suffix = PurePosixPath(name).suffix.lower()
    if suffix in _SAVE_AS:
        raise InputError(f"{suffix} files are not read; save it as {_SAVE_AS[suffix]}")
    return _FORMATS.get(suffix)


def _printable(path: Path) -> str:
    """The path as text, even if its name is in another encoding."""
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")


def _size(path: Path) -> int:
    return os.path.getsize(path) if os.path.isfile(path) else 0


def _whole(stream: BufferedReader) -> bytes:
    data = b""
    while len(data) <= MAX_FILE_BYTES and (more := stream.read(max(len(data), 1 << 16))):
        data += more
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"the file is over the limit of {MAX_FILE_BYTES:,} bytes; split it")
    return data


def _read_trees(source: str, name: str, origin: str) -> Iterator[Record | Failure]:
    """A CoNLL-U file is one document, or one for each `# newdoc`."""
    from tempgraph.formats.conllu import read_conllu

    parts = [None, *_NEW_DOCUMENT.split(re.sub("\r\n?", "\n", source))]
    pairs: Iterable[tuple[str | None, str | None]] = zip(parts[::2], parts[1::2], strict=True)
    trees = [((own or "").strip(), part) for own, part in pairs if part and "\t" in part]
    if not trees:
        raise InputError("not CoNLL-U: it has no rows of tab-separated columns")
    origins = Origins(origin)
    for number, (own, part) in enumerate(trees, 1):
        is_whole = len(trees) == 1 and not own
        label = own or (name if is_whole else f"{name}:{number}")
        try:
            place = origin if is_whole else origins.of(own)
            yield Record(label, read_conllu(part).text, place, conllu=part)
        except InputError as error:
            yield Failure(label, str(error))


def unpack(record: Record, is_word: Callable[[str], bool]) -> Record:
    """The record with the text out of its packed file, if it has one."""
    packed = record.packed
    if packed is None:
        return record
    from tempgraph.formats import markup

    if packed.format == "pdf":
        from tempgraph.formats.pdf import read_pdf

        prose = read_pdf(packed.data, is_word)
    elif packed.format == "html":
        from tempgraph.formats.web_pages import read_web_page

        prose = read_web_page(packed.data, packed.encoding)
    elif packed.format == "docx":
        prose = markup.read_word(packed.data)
    else:
        prose = markup.read_markdown(decode(packed.data, packed.encoding))
    fields = prose._asdict()
    fields["warnings"] = [*record.warnings, *prose.warnings]
    return replace(record, packed=None, **fields)
