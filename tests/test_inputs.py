import csv
import io
import json
import os
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import mail, pdf, word
from strategies import TEXTS

from tempgraph import InputError
from tempgraph.extract.language import detect_language, is_word
from tempgraph.formats.inputs import Failure, Inputs, unpack

STORY = "The mill closed on Monday.\n\nA fábrica fechou."
MENUS = """<nav><a href=/>Home</a> <a href=/a>Elections held</a></nav>
<header><time datetime=2024-01-01>Today</time></header>{}
<aside><time datetime=2023-02-02>2 February</time> Bridge collapsed</aside>
<div id=comments><p>I resigned.</p></div><footer>Copyright 2020</footer>"""
PARAGRAPHS = "<p>The mill <b>closed</b> on\nMonday.</p><p>A f&aacute;brica fechou.</p>"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """The records of a file with this name and content; for a failure, its message."""
    folder = tmp_path_factory.mktemp("inputs")

    def attempt(record):
        try:
            return str(record) if isinstance(record, Failure) else unpack(record, is_word)
        except InputError as error:
            return str(error)

    def records(name, content, **options):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return [attempt(record) for record in Inputs([folder / name], **options)]

    return records


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", STORY.encode("utf-16")),
        ("a.md", "The mill **closed** on\n[Monday](http://x/2020).\n\n"
         "```\nit sank\n```\n> A fábrica fechou."),
        ("a.md", "The mill closed on Monday. ~~It sank.~~\n\n    A fábrica fechou."),
        ("a.html", PARAGRAPHS),
        ("a.html", MENUS.format(f"<article>{PARAGRAPHS}</article>")),
        ("a.HTM", MENUS.format(f"<div class=story>{PARAGRAPHS}</div>")),
        ("a.html", "<meta charset=latin1><p>{}<p>{}".format(*STORY.split("\n\n")).encode("latin1")),
        ("a.pdf", pdf([(700, "The mill closed on Monday."), (600, "A fábrica fechou.")])),
        ("a.docx", word(*STORY.split("\n\n"))),
        ("a.docx", word(
            "<w:del><w:r><w:delText>It sank.</w:delText></w:r></w:del>",
            "<w:ins><w:r><w:t>The mill closed on Monday.</w:t></w:r></w:ins>",
            "A fábrica fechou.",
        )),
        ("a.eml", mail(STORY)),
        ("a.eml", mail(PARAGRAPHS + "<blockquote type=cite><p>It sank.</blockquote>", "html")),
        ("a.eml", mail(STORY + "\n\nOn 1 June 2021, Rui <r@example.org> wrote:\n> It sank.\n")),
        ("a.json", json.dumps([{"Text": STORY}], indent=2)),
        ("a.jsonl", json.dumps({"text": STORY}, indent=2)),
        ("a.jsonl", f"```json\n{json.dumps({'text': STORY})}\n```"),
        ("a.jsonl", json.dumps({"text": STORY}).encode("utf-16")),
        ("a.csv", f'sep=;\nExport, 2021\n\n\ufeff Text ;x;\n"{STORY}";1;\n;;\ntext;x;\n'),
        ("a.tsv", f'x\ttext\n1\t"{STORY}"'.encode("utf-16")),
    ],
    ids=lambda value: value if len(value) < 8 else "",
)  # fmt: skip
def test_every_format_gives_the_story_alone(read, name, content):
    (record,) = read(name, content)
    assert record.text == STORY
    assert record.date == ("2021-06-15" if name == "a.eml" else None)


@pytest.mark.parametrize(
    ("head", "byline", "date"),
    [
        ('<meta property="article:published_time" content="2021-06-15T23:30:00-03:00">', "", True),
        ('<meta name="DC.date" content="2021/06/15">', "", True),
        ('<script type="application/ld+json">{"@graph": [{"@type": "NewsArticle", '
         '"dateModified": "2022-01-01", "datePublished": "2021-06-15"}]}</script>', "", True),
        ("", "<p>By Ana, <time datetime=2021-06-15>Tuesday</time></p>", True),
        ("", "<header><time class=updated datetime=2022-01-01></time>"
         "<time datetime=2021-06-15></time></header>", True),
        ('<meta property="article:modified_time" content="2021-06-15">', "", False),
        ("", "<p>It opened on <time datetime=2021-06-15>Tuesday</time>.</p>", False),
        ("", "<div>It opened on <time datetime=2021-06-15>Tuesday</time>.</div>", False),
        ("", "<p><time>2021-06-15</time> Opened<p><time>2021-06-16</time> Shut", False),
    ],
)  # fmt: skip
def test_a_page_is_dated_only_by_its_own_date(read, head, byline, date):
    body = MENUS.format(f"<article><h1>Mill shuts</h1>{byline}{PARAGRAPHS}</article>")
    (record,) = read("a.html", f"<html><head>{head}</head><body>{body}</body></html>")
    assert (record.date, record.title) == ("2021-06-15" if date else None, "Mill shuts")


@pytest.mark.parametrize(
    "frame", ["<article>{}</article>", "<div class=with-sidebar>{}</div>", "{}"]
)
def test_a_byline_in_words_is_kept_for_the_dateline_and_a_masthead_is_not(read, frame):
    story = frame.format(f"<h1>Mill</h1><div class=byline>By Ana | 15 June 2021</div>{PARAGRAPHS}")
    (record,) = read("a.html", f"<div><span class=date>2 January 2027</span></div>{story}")
    assert re.findall(r".*\d.*", record.text) == ["By Ana | 15 June 2021"]


def test_markdown_front_matter_and_tables(read):
    source = (
        "---\ntitle: 'Mill: a life'\ndate: 2021-06-15\n---\n|When|What|\n|-|-|\n|1974|It opened|"
    )
    (record,) = read("a.md", source)
    assert (record.title, record.date) == ("Mill: a life", "2021-06-15")
    assert record.text == "When: What\n\n1974: It opened"


def test_a_sentence_crosses_the_pages_of_a_pdf(read):
    first = [(760, "Report"), (300, "The two-"), (286, "lane bridge col-"), (30, "Page 1 of 3")]
    second = [(760, "Report"), (600, "lapsed on Monday."), (30, "Page 2 of 3")]
    (record,) = read("a.pdf", pdf(first, second, []))
    assert record.text == "Report\nThe two-lane bridge collapsed on Monday."
    assert "no text layer" in record.warnings[0]


def test_forwarded_mail_and_attachments_do_not_take_the_date_of_the_message(read):
    earlier = "-----Original Message-----\nFrom: Rui\nSent: 1 June 2021\nTo: Ana\n\nIt sank today."
    own, *others = read("a.eml", mail(f"See below.\n\n{earlier}", docx=word("It fell."), png=b"x"))
    assert (own.text, own.title) == ("See below.", "A fábrica")
    assert own.warnings == ["an attached application/png was not read"]
    assert [(r.text, r.date) for r in others] == [(earlier, None), ("It fell.", None)]
    assert len({record.origin for record in (own, *others)}) == 3


def test_a_mailbox_gives_each_message(read):
    separator = b"From ana@example.org Tue Jun 15 23:30:00 2021\n"
    box = separator + mail("It sank.\n>From then on, no more.") + separator + mail("It fell.")
    assert [r.text for r in read("a.mbox", box)] == ["It sank.\nFrom then on, no more.", "It fell."]


def test_conllu_is_cut_at_each_new_document(read):
    tree = (
        "1\tIt\tit\tPRON\t_\t_\t2\tnsubj\t_\t_\r\n2\tsank\tsink\tVERB\t_\t_\t0\troot\t_\t_\r\n\r\n"
    )
    records = read("a.conllu", f"# newdoc id = one\r\n{tree}{tree}# newdoc id = two\r\n{tree}")
    assert [(r.id, r.text) for r in records] == [("one", "It sank\nIt sank"), ("two", "It sank")]
    assert records[1].conllu == tree.replace("\r", "")


@given(st.lists(TEXTS.filter(str.strip), max_size=4), st.sampled_from(",;\t|"))
def test_csv_round_trip(read, texts, delimiter):
    file = io.StringIO()
    rows = [("Day", "Body"), *(("2021", text) for text in texts)]
    csv.writer(file, delimiter=delimiter, quoting=csv.QUOTE_ALL).writerows(rows)
    records = read("a.csv", file.getvalue(), columns={"text": "body", "date": "day"})
    assert [(record.date, record.text) for record in records] == rows[1:]


@pytest.mark.parametrize(
    ("others", "date"),
    [
        (["11/23/2021"], "2021-03-04"),
        (["23.11.2021"], "2021-04-03"),
        (["11/23/2021", "23/11/2021"], "3/4/2021"),
        ([], "3/4/2021"),
    ],
)
def test_a_files_dates_are_read_in_one_order(read, others, date):
    rows = "".join(f"A fábrica fechou.,{written}\n" for written in ("3/4/2021", *others))
    assert read("a.csv", f"text,date\n{rows}")[0].date == date


def test_another_encoding_must_be_named(read):
    assert "--encoding" in read("a.txt", STORY.encode("cp1252"))[0]
    assert read("a.txt", STORY.encode("cp1252"), encoding="windows-1252")[0].text == STORY
    good, bad = read("a.csv", "text\nIt sank.\nA fábrica fechou.".encode("cp1252"))
    assert (good.text, "a.csv:3" in bad, "--encoding" in bad) == ("It sank.", True, True)


ENTITY = '<!DOCTYPE x [<!ENTITY a "sank">]>'


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", pdf([]), "OCR"),
        ("a.pdf", "The mill closed.", "not a PDF"),
        ("a.docx", "The mill closed.", "not a Word file"),
        ("a.docx", word("It &a;.", prologue=ENTITY), "entity"),
        ("a.tml", ENTITY + '<TimeML><EVENT eid="e1" stem="&a;">x</EVENT></TimeML>', "entity"),
        ("a.html", "<script>write()</script>", "no text"),
        ("a.eml", "The mill closed.", "not an e-mail"),
        ("a.conllu", "The mill closed.", "not CoNLL-U"),
        ("a.md", "---\ntitle: a: b\n---\nIt sank.", "front matter"),
        ("a.csv", "day,body\n2021,It sank.", "'day', 'body'; name the text with --text-column"),
        ("a.csv", "text,date\nIt sank, then burned.,2021", "a.csv:2: more cells"),
        ("a.csv", 'text\n"It sank.\nIt fell.', "a.csv:2: bad quoting"),
        ("a.csv", "text,Text\na,b", "two columns"),
        ("a.csv", "id,text\n1,", "empty"),
        ("a.jsonl", json.dumps({"id": "x" * 501, "text": "It sank."}), "limit"),
    ],
    ids=lambda value: value if len(value) < 9 else "",
)
def test_a_bad_file_is_named_with_its_cause(read, name, content, cause):
    (message,) = read(name, content)
    assert cause in message


def test_a_folder_is_walked_in_order_without_its_litter(tmp_path):
    for name in ("b/a.txt", "a.txt", ".git/x", "~$a.docx", "Thumbs.db", os.fsdecode(b"c\xe9.txt")):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("It sank.")
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    names = [record.id.removeprefix(f"{tmp_path}/") for record in Inputs([tmp_path])]
    assert names == ["a.txt", "b/a.txt", "c\\xe9.txt"]


@pytest.mark.parametrize(
    ("text", "language"),
    [("No caso de haver atraso, ligue.", "pt"), ("No one came.", "en"), ("Ana saiu cedo.", "pt")],
)
def test_the_language_of_one_short_sentence(text, language):
    assert detect_language(text) == language
