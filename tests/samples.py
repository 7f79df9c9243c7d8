"""The smallest PDF, Word and e-mail files that hold a given text."""

import zipfile
from email.message import EmailMessage
from io import BytesIO

_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def pdf(*pages):
    """Each page is a list of (height, line)."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for lines in pages:
        drawn = "".join(f"BT /F 12 Tf 72 {height} Td ({line}) Tj ET\n" for height, line in lines)
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(drawn)}>>\nstream\n{drawn}endstream",
        ]
    body = "".join(f"{n} 0 obj\n{content}\nendobj\n" for n, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n".encode("cp1252")


def word(*paragraphs, prologue=""):
    """Each paragraph is a text, or the XML of its runs."""
    runs = [p if p.startswith("<") else f"<w:r><w:t>{p}</w:t></w:r>" for p in paragraphs]
    body = "".join(f"<w:p>{run}</w:p>" for run in runs)
    file = BytesIO()
    with zipfile.ZipFile(file, "w") as package:
        xml = f'{prologue}<w:document xmlns:w="{_WORD}"><w:body>{body}</w:body></w:document>'
        package.writestr("word/document.xml", xml)
    return file.getvalue()


def mail(text, subtype="plain", **attachments):
    message = EmailMessage()
    message["From"], message["Subject"] = "ana@example.org", "A fábrica"
    message["Date"] = "Tue, 15 Jun 2021 23:30:00 -0300"
    message.set_content(text, subtype, charset="iso-8859-1", cte="quoted-printable")
    for suffix, data in attachments.items():
        message.add_attachment(data, "application", suffix, filename=f"file.{suffix}")
    return bytes(message)
