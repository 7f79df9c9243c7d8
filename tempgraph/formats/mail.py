"""E-mail. Each writer's words are a record of their own, since "yesterday" is the writer's."""

import email
import re
from collections.abc import Callable, Iterable, Iterator
from email import policy
from email.message import EmailMessage
from typing import cast

from tempgraph.errors import InputError
from tempgraph.formats.markup import paragraphs, parse_html, select
from tempgraph.formats.records import Failure, Origins, Record, decode, is_encoding

ReadAttachment = Callable[[bytes, str, str], Iterable[Record | Failure] | None]
"""From an attachment's bytes, name and origin to its records, or None if its kind is not read."""

# "> ..." lines, with the "On Monday, Ana <ana@...> wrote:" that introduces them.
_QUOTED = re.compile(
    r"(?:^(?:(?=.*\d{4})(?!.*[.:]$).*\n)?.*[\d@>].*:[ \t]*\n\s*)?(?:^>.*\n?)+", re.MULTILINE
)
# Three or more "Name: value" lines with a year among them, below a rule or with an address.
_FIELD = r"[^\W\d][\w -]{0,14}: +\S.*\n"
_EARLIER = re.compile(rf"^(?P<rule>[-_]{{4}}.*\n\s*)?(?P<fields>(?:{_FIELD}){{3,}})", re.MULTILINE)
_QUOTED_HTML = "//blockquote[@type='cite' or contains(@class, 'quote')]"


def split_mailbox(lines: Iterable[bytes]) -> Iterator[bytes]:
    """The messages of an mbox file, one at a time."""
    message: list[bytes] = []
    for line in lines:
        if re.match(rb"From \S+ .*\d\d:\d\d", line):
            if message:
                yield b"".join(message)
            message = []
        else:
            message.append(re.sub(rb"^>(>*From )", rb"\1", line))
    if message:
        yield b"".join(message)


def parse_message(data: bytes) -> EmailMessage:
    return email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=policy.default)


def read_message(
    message: EmailMessage, name: str, origin: str, encoding: str, read_attachment: ReadAttachment
) -> Iterator[Record | Failure]:
    """The message, then those that it forwards, then its attachments."""
    if not any(header in message for header in ("from", "date", "subject")):
        raise InputError("not an e-mail: it has no From, Date or Subject")
    origins = Origins(origin)
    body = message.get_body(("plain", "html"))
    text = "" if body is None else _text(cast(EmailMessage, body), encoding)
    text, quotes = _QUOTED.subn("\n", text) if re.search("^>", text, re.MULTILINE) else (text, 0)
    own, *earlier = _split(text)
    sent = getattr(message["date"], "datetime", None)
    title = " ".join(str(message["subject"] or "").split())
    date = sent and sent.date().isoformat()
    record = Record(name, own or title, origin, date=date, title=title or None)
    if "date" in message and not date:
        record.warnings.append("its Date header is not a date")
    if quotes:
        record.warnings.append("the earlier mail that a reply quotes with > was left out")
    parts: list[Record | Failure] = [
        Record(f"{name}#{number}", words, origins.of("earlier"))
        for number, words in enumerate(earlier, 1)
    ]
    for part in _attachments(message, body):
        label = part.get_filename() or "attached"
        place = f"{name}#{label}", origins.of(label)
        found: Iterable[Record | Failure] | None
        try:
            if part.get_content_type() == "message/rfc822":
                found = read_message(part.get_content(), *place, encoding, read_attachment)
            else:
                found = read_attachment(_bytes(part), *place)
            if found is None:
                record.warnings.append(f"an attached {part.get_content_type()} was not read")
            parts += found or ()
        except InputError as error:
            parts.append(Failure(place[0], str(error)))
    yield record
    yield from parts


def _attachments(part: EmailMessage, body: object) -> Iterator[EmailMessage]:
    if part.get_content_maintype() == "multipart":
        for child in part.iter_parts():
            yield from _attachments(cast(EmailMessage, child), body)
    elif part is not body and (part.get_filename() or part.get_content_type() == "message/rfc822"):
        yield part


def _bytes(part: EmailMessage) -> bytes:
    """The part's content. Text that names its encoding becomes UTF-8 with a byte-order mark."""
    charset = part.get_content_charset("")
    data = cast(bytes, part.get_payload(decode=True) or b"")
    is_named = part.get_content_maintype() == "text" and charset != "us-ascii"
    return decode(data, charset).encode("utf-8-sig") if is_named and is_encoding(charset) else data


def _text(body: EmailMessage, encoding: str) -> str:
    text = decode(_bytes(body), encoding)
    if body.get_content_subtype() != "html":
        return re.sub("\r\n?", "\n", text)
    page = parse_html(text)
    for quote in select(page, _QUOTED_HTML):
        quote.clear(keep_tail=True)  # type: ignore[call-arg]
        quote.text = ">"
    return paragraphs(page)


def _split(text: str) -> list[str]:
    """The text, cut where the header of a forwarded or answered message begins."""
    cuts = [
        found.start()
        for found in _EARLIER.finditer(text + "\n")
        if re.search(r"\d{4}", found["fields"]) and (found["rule"] or "@" in found["fields"])
    ]
    return [text[start:end].strip() for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
