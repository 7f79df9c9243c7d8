"""A text to read, with what its file says about it."""

import re
from collections import Counter
from dataclasses import dataclass, field
from io import BufferedReader, TextIOWrapper
from typing import Self

from tempgraph.document import Document
from tempgraph.errors import InputError

MAX_CHARACTERS = 5_000_000
MAX_FILE_BYTES = 100_000_000
_BINARY = re.compile("[\x00-\x08\x0e-\x19\ud800-\udfff]")
_ENCODING_REMEDY = "if it is text, save it as UTF-8, or give --encoding (such as windows-1252)"


@dataclass(frozen=True, slots=True)
class Packed:
    """A file whose text is costly to get out, which is left to the process that analyses it."""

    format: str
    data: bytes
    encoding: str


@dataclass(slots=True)
class Record:
    """One text. `origin` says where it lives, so that a store knows it when it comes again.

    A record with no origin is known by its content. `read_bytes` is how far into all of the
    inputs it ends.
    """

    id: str
    text: str
    origin: str = ""
    date: str | None = None
    language: str | None = None
    title: str | None = None
    annotated: Document | None = None
    conllu: str | None = None
    packed: Packed | None = None
    warnings: list[str] = field(default_factory=list)
    file: str | None = None
    read_bytes: int = 0


@dataclass(frozen=True, slots=True)
class Failure:
    """An input that could not be read, and why."""

    id: str
    cause: str

    def __str__(self) -> str:
        return f"{self.id}: {self.cause}"

    @classmethod
    def of(cls, name: str, error: Exception) -> Self:
        """Even a fault of ours is only reported: one odd file must not stop an archive."""
        if isinstance(error, OSError) and error.strerror:
            return cls(name, error.strerror)
        if isinstance(error, InputError):
            return cls(name, str(error))
        return cls(name, f"reading it failed with {type(error).__name__}: {error}")


class Origins:
    """Gives each named record of one file an origin of its own, even where names repeat."""

    def __init__(self, file_origin: str) -> None:
        self._file_origin = file_origin
        self._seen: Counter[str] = Counter()

    def of(self, name: str | None) -> str:
        # A record with no name is known by its text: lines move when a file is edited.
        if not (name and self._file_origin):
            return ""
        self._seen[name] += 1
        return f"{self._file_origin}#{name}#{self._seen[name]}"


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
            + _ENCODING_REMEDY
        )


def is_encoding(name: str) -> bool:
    import webencodings

    return webencodings.lookup(name) is not None


def decode(data: bytes, encoding: str) -> str:
    """The text, in the encoding of its byte-order mark if it has one."""
    import webencodings

    try:
        return str(webencodings.decode(data, encoding, errors="strict")[0])
    except UnicodeDecodeError as error:
        bad = f"byte {error.start} is 0x{error.object[error.start]:02x}"
        raise InputError(f"not {encoding.upper()} text ({bad}); {_ENCODING_REMEDY}") from error


def open_text(stream: BufferedReader, encoding: str) -> TextIOWrapper:
    """As `decode`, for a stream. A bad byte stays as a surrogate, to fail its own record only."""
    import webencodings

    codec = webencodings.decode(stream.peek(3)[:3], encoding)[1].codec_info
    if stream.peek(3).startswith(mark := "\ufeff".encode(codec.name, "ignore")):
        stream.read(len(mark))
    return TextIOWrapper(stream, codec.name, errors="surrogateescape", newline="")
