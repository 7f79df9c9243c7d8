"""The text layer of a PDF, without its running heads and page numbers."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from io import BytesIO
from itertools import pairwise
from typing import NamedTuple

from pdfminer.high_level import extract_pages
from pdfminer.layout import LAParams, LTComponent, LTFigure, LTPage, LTTextBox
from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.psexceptions import PSException

from tempgraph.errors import InputError
from tempgraph.formats.markup import Prose

_MARGIN = 0.1
# The gaps in a justified line, and between a table's cells, do not end the line.
_LAYOUT = LAParams(all_texts=True, char_margin=30)
_PAGE_NUMBER = re.compile(r"\W*(?:\w+\.? )?0(?:\W+(?:\w+ )?0)?\W*")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_BROKEN_WORD = re.compile(r"\b([^\W\d_]+)[-\u2010]\n([^\W\d_]+)")
_SENTENCE_END = re.compile("[.!?][\"'”’»)]*$")
_UNMAPPED = re.compile(r"\(cid:\d+\)|[\x00-\x08\x0e-\x1f]")

# pdfminer logs each oddity of a file that it reads well enough.
logging.getLogger("pdfminer").addHandler(logging.NullHandler())


class _Box(NamedTuple):
    text: str
    type_size: int
    margin_pattern: str | None
    """For a box at the top or foot of its page, the text with each number as 0."""


def read_pdf(data: bytes, is_word: Callable[[str], bool]) -> Prose:
    """The date on which the file was made is not the date of its text, and is not used."""
    try:
        layouts = extract_pages(BytesIO(data), laparams=_LAYOUT)
        pages = [list(_boxes(page, page)) for page in layouts]
    except PDFEncryptionError as error:
        raise InputError("the PDF has a password; save a copy without one") from error
    except PSException as error:
        raise InputError(f"not a PDF that can be read: {error}") from error
    text, unmapped = _UNMAPPED.subn("", _join(_without_running_heads(pages)))
    if len(text.strip()) <= unmapped:
        raise InputError("the PDF has no text layer that can be read; run OCR on it first")
    warnings = []
    if not all(pages):
        warnings.append("some pages have no text layer, and were left out; run OCR on the PDF")
    if unmapped:
        warnings.append("some characters of the PDF map to no letter, and were left out")
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return Prose(_mend_words(text, is_word), warnings=tuple(warnings))


def _boxes(part: LTComponent, page: LTPage) -> Iterator[_Box]:
    if isinstance(part, LTTextBox):
        text = "\n".join(" ".join(line.split()) for line in part.get_text().strip().split("\n"))
        is_outside = part.y1 < page.height * _MARGIN or part.y0 > page.height * (1 - _MARGIN)
        if text:
            size = round(next(iter(part)).height)
            yield _Box(text, size, re.sub(r"\b\d{1,3}\b", "0", text) if is_outside else None)
    elif isinstance(part, LTPage | LTFigure):
        for child in part:
            yield from _boxes(child, page)


def _without_running_heads(pages: list[list[_Box]]) -> Iterator[_Box]:
    """The first of each running head stays: it may be the title, or hold the date."""
    repeats = Counter(box.margin_pattern for page in pages for box in page)
    seen: set[str] = set()
    for page in pages:
        for box in page:
            pattern = box.margin_pattern
            if pattern and _PAGE_NUMBER.fullmatch(pattern):
                continue
            is_running = pattern and repeats[pattern] * 2 >= len(pages) and pattern[-1] != "."
            if not (is_running and pattern in seen):
                yield box
            seen.add(pattern or "")


def _join(boxes: Iterator[_Box]) -> str:
    """A box that ends in mid-sentence may go on in the next column or page, in the same type."""
    text = "".join(
        box.text
        + ("\n\n" if _SENTENCE_END.search(box.text) or box.type_size != after.type_size else "\n")
        for box, after in pairwise([*boxes, _Box("", 0, None)])
    )
    return re.sub("\u00ad\n?", "", text).strip()


def _mend_words(text: str, is_word: Callable[[str], bool]) -> str:
    """Join "col-lapsed" across the end of a line, but keep the hyphen of "two-lane"."""

    def mend(found: re.Match[str]) -> str:
        first, second = found[1].lower(), found[2]
        is_compound = not is_word(first + second) and is_word(first) and is_word(second)
        return ("-" if is_compound or not second.islower() else "").join(found.groups())

    return _BROKEN_WORD.sub(mend, text)
