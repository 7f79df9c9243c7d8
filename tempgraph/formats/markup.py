"""Marked-up text as paragraphs of prose: Markdown, Word, and HTML that has no menus."""

import re
import zipfile
from io import BytesIO
from typing import NamedTuple, cast

import lxml.html
from lxml import etree

from tempgraph.errors import InputError
from tempgraph.formats.records import MAX_FILE_BYTES
from tempgraph.formats.timeml_in import parse_xml

Element = etree._Element

# HTML's names, and those that trafilatura gives to the same things.
_BLOCKS = frozenset(
    """p div h1 h2 h3 h4 h5 h6 li dt dd tr pre blockquote section article header footer caption
    figcaption hr table ul ol address head item row list""".split()
)
_CELLS = ("td", "th", "cell")
_LINE_BREAKS = ("br", "lb")
_UNSAID = ("script", "style", "template", "title", "del", "s", "strike")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*[\r\n]+(\w[\w-]*:.*?)[\r\n]+(?:---|\.\.\.)[ \t]*", re.S)
_OLE_FILE = b"\xd0\xcf\x11\xe0"


class Prose(NamedTuple):
    """The text of a file, and what the file says of it."""

    text: str
    title: str | None = None
    date: str | None = None
    language: str | None = None
    warnings: tuple[str, ...] = ()


def parse_html(source: str) -> Element:
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    root = etree.fromstring(source.encode(errors="replace") + b"<p>", parser)
    # The parser stops without complaint where it cannot go on.
    for error in parser.error_log:
        if error.level_name == "FATAL":
            raise InputError(f"the HTML cannot be read: {error.message.split(',')[0]}")
    return root


def select(root: Element, path: str) -> list[Element]:
    return cast(list[Element], root.xpath(path))


def paragraphs(root: Element) -> str:
    """The text of a tree, with a blank line between its blocks. A table's row is one block."""
    etree.strip_elements(root, *_UNSAID, with_tail=False)
    parts: list[str] = []
    cell_depth = 0
    for event, element in etree.iterwalk(root, events=("start", "end")):
        is_start = event == "start"
        if element.tag in _CELLS and _is_data_cell(element):
            cell_depth += 1 if is_start else -1
            parts.append("\t")
        elif element.tag in _BLOCKS or element.tag in _CELLS:
            parts.append(" " if cell_depth else "\f")
        elif is_start and element.tag in _LINE_BREAKS:
            parts.append(" " if cell_depth else "\n")
        text = element.text if is_start else None if element is root else element.tail
        parts.append(re.sub(r"\s+", " ", text or ""))
    blocks = (_tidy(block) for block in "".join(parts).split("\f"))
    return "\n\n".join(filter(None, blocks))


def _is_data_cell(cell: Element) -> bool:
    """Whether the cell holds one value, rather than a page that is laid out in a table."""
    blocks = cell.iterdescendants("p", "div", "table", "li", "item", *_LINE_BREAKS)
    return next(blocks, None) is None or next(blocks, None) is None


def _tidy(block: str) -> str:
    row = ": ".join(cell.strip(" ") for cell in block.split("\t") if cell.strip())
    return "\n".join(" ".join(line.split()) for line in row.split("\n")).strip()


def words_of(element: Element) -> str:
    return " ".join("".join(map(str, element.itertext())).split())


def _prose(html: str) -> Prose:
    root = parse_html(html)
    heading = root.find(".//h1")
    return Prose(paragraphs(root), None if heading is None else words_of(heading))


def read_markdown(source: str) -> Prose:
    """The prose without marks or code. Front matter may give `title`, `date` and `language`."""
    from markdown_it import MarkdownIt

    fields: dict[str, str] = {}
    if front := _FRONT_MATTER.match(source):
        fields, source = _front_matter(front[1]), source[front.end() :]
    # People indent prose more often than they mean it as code.
    markdown = MarkdownIt("commonmark", {"maxNesting": 100}).disable("code")
    markdown.enable(["table", "strikethrough"]).add_render_rule("fence", lambda *_: "")
    prose = _prose(markdown.render(source))
    language = fields.get("language") or fields.get("lang")
    return Prose(prose.text, fields.get("title") or prose.title, fields.get("date"), language)


def _front_matter(source: str) -> dict[str, str]:
    import yaml

    try:
        fields = yaml.load(source, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        cause = getattr(error, "problem", error)
        raise InputError(f"its front matter is not YAML ({cause}); quote the value") from error
    pairs = fields.items() if isinstance(fields, dict) else ()
    return {key.lower(): value for key, value in pairs if value and isinstance(value, str)}


def read_word(data: bytes) -> Prose:
    """The body and notes of a .docx, with tracked changes accepted. Its save date is not used."""
    import mammoth

    if data.startswith(_OLE_FILE):
        raise InputError("it is an old Word file, or has a password; save it as a plain .docx")
    try:
        _check_parts(zipfile.ZipFile(BytesIO(data)))
        html = mammoth.convert_to_html(
            BytesIO(data), style_map="p[style-name='Title'] => h1", convert_image=lambda _: []
        ).value
    except (zipfile.BadZipFile, OSError, KeyError, ValueError) as error:
        raise InputError(f"not a Word file that can be read: {error}") from error
    return _prose(re.sub(r'<a href="#(?:foot|end)note-[^>]*>[^<]*</a>', "", html))


def _check_parts(package: zipfile.ZipFile) -> None:
    parts = [part for part in package.infolist() if part.filename.endswith((".xml", ".rels"))]
    if sum(part.file_size for part in parts) > MAX_FILE_BYTES:
        raise InputError(f"unpacked, it is over the limit of {MAX_FILE_BYTES:,} bytes; split it")
    # mammoth's own parser would resolve entities.
    for part in parts:
        if part.file_size:
            parse_xml(package.read(part))
