"""The article in a web page, and the date that the page gives for it."""

import json
import re
import warnings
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
_NOT_THE_ARTICLE = re.compile(r"updat|modif|atualiz|comment|coment|related|sidebar|teaser", re.I)
_LONGEST_BYLINE = 120


def read_web_page(data: bytes, encoding: str) -> Prose:
    """A page's dates of change, its copyright years and the dates in its story are not its date."""
    declared = _CHARSET.search(data[:_HEAD_BYTES])
    charset = declared[1].decode() if declared else ""
    # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    is_usable = is_encoding(charset) and "16" not in charset
    page = parse_html(decode(data, charset if is_usable else encoding))
    stated = [value for value in _stated_dates(page) if value.strip()]
    bylines = list(_bylines(page))
    date = next(filter(None, map(_iso_day, stated)), None) or _marked_day(bylines)
    title = _title(page)
    text = _article(page)
    if not text:
        raise InputError("the page has no text; if a script writes it, save it as it is shown")
    if date is None:
        # A date in words is left to the reader of datelines, which knows the languages.
        lines = [*stated, *(words_of(line) for line in bylines if _is_labelled(line))]
        line = next((line for line in lines if re.search(r"\d{4}", line)), "")
        text = text if line in text else f"{line}\n\n{text}"
    return Prose(text, title, date)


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


def _metadata(page: Element) -> dict[str, str]:
    return {
        tag.get(attribute, "").lower(): tag.get("content") or tag.get("datetime") or words_of(tag)
        for tag in reversed(select(page, "//meta | //*[@itemprop]"))
        for attribute in ("property", "name", "itemprop")
        if tag.tag == "meta" or ("date" in tag.get("itemprop", "") and _is_of_the_article(tag))
    }


def _title(page: Element) -> str | None:
    titles = [
        _metadata(page).get("og:title"),
        *map(words_of, select(page, "//article//h1") + select(page, "//main//h1")),
        *map(words_of, select(page, "/html/head/title") + select(page, "//h1")),
    ]
    return next(filter(None, titles), None)


def _stated_dates(page: Element) -> Iterator[str]:
    metadata = _metadata(page)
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


def _is_of_the_article(element: Element) -> bool:
    if _NOT_THE_ARTICLE.search(_names(element)) and "publi" not in _names(element).lower():
        return False
    for outer in element.iterancestors():
        if outer.tag in ("article", "main", "body"):
            return not select(outer, "ancestor::aside | ancestor::article")
        is_page_edge = outer.tag in ("header", "footer") and not select(
            outer, "ancestor::article | ancestor::main"
        )
        if is_page_edge or outer.tag in ("nav", "aside") or _NOT_THE_ARTICLE.search(_names(outer)):
            return False
    return True


def _bylines(page: Element) -> Iterator[Element]:
    """The short lines about the article, as against the sentences in it."""
    scope = max(select(page, "//article") or [page], key=lambda part: len(words_of(part)))
    for element in scope.iter("time", "p", "div", "span"):
        if (element.tag == "time" or _is_labelled(element)) and _is_of_the_article(element):
            parent = element.getparent()
            is_inline = parent is not None and element.tag == "time" and not _is_labelled(element)
            beside = [parent.text, *(c.tail for c in parent)] if is_inline else []  # type: ignore
            rest = " ".join(filter(None, beside)).strip()
            if len(rest + words_of(element)) <= _LONGEST_BYLINE and not rest.endswith("."):
                yield element


def _marked_day(bylines: list[Element]) -> str | None:
    """The day of the <time> tags. Several days are a list of entries, unless one is in the head."""
    times = [line for line in bylines if line.tag == "time" and not select(line, "ancestor::li")]
    in_head = [
        time
        for time in times
        if any(_is_labelled(e) or e.tag == "header" for e in (time, *time.iterancestors()))
    ]
    for candidates in (in_head, times):
        days = {_iso_day(time.get("datetime") or words_of(time)) for time in candidates} - {None}
        if len(days) == 1:
            return days.pop()
    return None
