"""The article in a web page, and the date that the page gives for it."""

import json
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from typing import Any

from tempgraph import calendar
from tempgraph.errors import InputError
from tempgraph.formats.markup import Element, Prose, paragraphs, parse_html, select, words_of
from tempgraph.formats.records import decode, is_encoding

_CHARSET = re.compile(
    rb"<(?:meta|\?xml)[^>]{0,200}?(?:charset|encoding)\s*=\s*[\"']?([\w-]+)", re.I
)
_HEAD_BYTES = 10_000
_PUBLISHED = """article:published_time og:article:published_time og:published_time datepublished
    dc.date.issued dcterms.issued citation_publication_date publication_date publish_date
    publishdate publish-date pubdate parsely-pub-date dc.date.created dcterms.created dc.date
    dcterms.date date""".split()
_DAY = re.compile(r"\s*(\d{4})[-/]?(\d\d)[-/]?(\d\d)(?!\d)")
_BYLINE = re.compile(r"publi|byline|dateline|posted|(?<![a-z])(?:date|data|meta)(?![a-z])", re.I)
_ENDS_SENTENCE = re.compile(r"(?<![ap]\.m)[.!?]$")
_NOT_THE_STORY = re.compile(r"updat|modif|atualiz|comment|coment|related|sidebar|teaser", re.I)
_LINES = ("p", "div", "td", "li", "br")
_LONGEST_BYLINE = 120


def read_web_page(data: bytes, encoding: str) -> Prose:
    """A page's dates of change, its copyright years and the dates in its story are not its date."""
    declared = _CHARSET.search(data[:_HEAD_BYTES])
    charset = declared[1].decode() if declared else ""
    # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    is_usable = is_encoding(charset) and "16" not in charset
    page = parse_html(decode(data, charset if is_usable else encoding))
    story = _story(page)
    metadata = _metadata(page, story)
    stated = [value for value in _stated_dates(page, metadata) if value.strip()]
    _drop_masthead(page, story)
    bylines = list(_bylines(story))
    date = next(filter(None, map(_iso_day, stated)), None) or _marked_day(bylines)
    headings = [*story.iter("h1"), *select(page, "/html/head/title")]
    title = metadata.get("og:title") or next(filter(None, map(words_of, headings)), None)
    text = _article(page)
    if not text:
        raise InputError("the page has no text; if a script writes it, save it as it is shown")
    if date is None:
        # A date in words is left to the reader of datelines, which knows the languages.
        labelled = [words_of(line) for line in bylines if _is_labelled(line)]
        lines = [line for line in stated[:1] or labelled if re.search(r"\d{4}", line)]
        if lines and lines[0] not in text and all(line in lines[0] for line in lines):
            text = f"{lines[0]}\n\n{text}"
    return Prose(text, title, date)


def _story(page: Element) -> Element:
    """The smallest part that has most of the page's paragraphs, and a headline over them."""
    sizes: Counter[Element] = Counter()
    for paragraph in page.iter("p"):
        size = len(words_of(paragraph)) if _is_of(paragraph, page) else 0
        sizes.update(dict.fromkeys(paragraph.iterancestors(), size))
    articles = [part for part in page.iter("article") if _is_of(part, page)]
    parts = [part for part, size in sizes.items() if size * 2 > sizes[page]] or articles[:1]
    whole = [part for part in parts if part.tag == "article" or part.find(".//h1") is not None]
    return max(whole, key=lambda part: len(list(part.iterancestors())), default=page)


def _drop_masthead(page: Element, story: Element) -> None:
    """Drop the short lines above the story, one of which is often the day of the download."""
    headline = story.find(".//h1")
    top = headline if story.tag in ("html", "body") else story
    if top is not None and page.find(".//h1") is headline:
        for element in select(top, "ancestor-or-self::*/preceding-sibling::*[ancestor::body]"):
            is_layout = element.tag not in ("p", "time", "script", "meta")
            if is_layout and len(words_of(element)) <= _LONGEST_BYLINE:
                element.clear(keep_tail=True)  # type: ignore[call-arg]


def _article(page: Element) -> str:
    # It warns of what its downloader lacks, and nothing is downloaded here.
    with warnings.catch_warnings(action="ignore"):
        import trafilatura
        from trafilatura.settings import use_config

    config = use_config()
    # By default a short article counts as a failure, and the whole page is given in its place.
    config["DEFAULT"]["MIN_EXTRACTED_SIZE"] = "1"
    found: Any = trafilatura.bare_extraction(page, include_comments=False, config=config)
    return paragraphs(found.body) if found else ""


def _metadata(page: Element, story: Element) -> dict[str, str]:
    return {
        tag.get(attribute, "").lower(): tag.get("content") or tag.get("datetime") or words_of(tag)
        for tag in reversed(select(page, "//meta | //*[@itemprop]"))
        for attribute in ("property", "name", "itemprop")
        if tag.tag == "meta" or ("date" in tag.get("itemprop", "") and _is_of(tag, story))
    }


def _stated_dates(page: Element, metadata: dict[str, str]) -> Iterator[str]:
    yield metadata.get(_PUBLISHED[0], "")
    for script in select(page, "//script[@type='application/ld+json']"):
        try:
            parsed = json.loads(script.text or "", strict=False)
        except (ValueError, RecursionError):
            continue
        things = parsed.get("@graph", [parsed]) if isinstance(parsed, dict) else parsed
        for thing in things if isinstance(things, list) else ():
            is_text = isinstance(thing, dict) and re.search(
                "Article|Posting|Report|WebPage", str(thing.get("@type", "Article"))
            )
            yield str(thing.get("datePublished") or "") if is_text else ""
    yield from (metadata.get(name, "") for name in _PUBLISHED[1:])


def _iso_day(value: str) -> str | None:
    day = "-".join(found.groups()) if (found := _DAY.match(value)) else ""
    # Some publishing systems write 0001-01-01 for "no date".
    return day if day > "1" and calendar.interval(day) else None


def _names(element: Element) -> str:
    return f"{element.get('class', '')} {element.get('id', '')} {element.get('itemprop', '')}"


def _is_labelled(element: Element) -> bool:
    return bool(_BYLINE.search(_names(element))) or "pubdate" in element.attrib


def _is_of(element: Element, story: Element) -> bool:
    """Whether the element is the story's own, and not in a box or comment beside it."""
    for part in (element, *element.iterancestors()):
        if part is story:
            return True
        is_page_edge = part.tag in ("header", "footer") and not select(
            part, "ancestor::article | ancestor::main | .//h1"
        )
        names = "" if part.tag == "body" else _names(part)
        is_beside = _NOT_THE_STORY.search(names) and "publi" not in names.lower()
        if (
            is_page_edge
            or part.tag in ("nav", "aside")
            or (is_beside and not select(part, ".//h1"))
        ):
            break
    return False


def _bylines(story: Element) -> Iterator[Element]:
    """The short lines about the story, as against the sentences in it."""
    for element in story.iter("time", "p", "div", "span"):
        if (element.tag == "time" or _is_labelled(element)) and _is_of(element, story):
            whole = _line_of(element)
            is_label = _is_labelled(whole) or (whole.tag != "p" and _is_labelled(element))
            line = words_of(element if is_label else whole)
            if len(line) <= _LONGEST_BYLINE and (is_label or not _ENDS_SENTENCE.search(line)):
                yield element


def _line_of(element: Element) -> Element:
    """The paragraph, cell or item in which the element stands, if that is a single line."""
    outer = next(element.iterancestors(*_LINES), element)
    is_one_line = all(part.tag not in _LINES for part in outer.iterdescendants())
    return outer if is_one_line else element


def _marked_day(bylines: list[Element]) -> str | None:
    """The day of the <time> tags. Several days are a list of entries, unless one is in the head."""
    times = [line for line in bylines if line.tag == "time"]
    in_head = [
        time
        for time in times
        if any(_is_labelled(e) or e.tag == "header" for e in (time, *time.iterancestors()))
    ]
    unlisted = [time for time in times if not select(time, "ancestor::li")]
    for candidates in (in_head, unlisted):
        days = {_iso_day(time.get("datetime") or words_of(time)) for time in candidates} - {None}
        if len(days) == 1:
            return days.pop()
    return None
