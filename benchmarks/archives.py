"""Build large stores from copies of analysed news leads, with varied names and dates."""

import argparse
import random
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import lru_cache
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import msgspec

import tempgraph
from tempgraph.document import Document
from tempgraph.entailment import entail
from tempgraph.extract.sentences import split_sentences
from tempgraph.reason.merge import reconcile
from tempgraph.store.database import Provenance, Store
from tempgraph.store.entailed import Entailed
from training.corpora.documents import timeml_documents

ORIGINALS = 500
"""A store begins with this many documents as they were written. Each later round copies them."""

_PORTUGUESE = 50
_LEAD_WORDS = 60
_ROUNDS_PER_YEAR = 4
_YEARS = 60
_PER_TRANSACTION = 500
_NAME = re.compile(r"(?:(?<=\\n)|\b)([A-Z][a-z]{3,})\b")
_YEAR = re.compile(r"(?<![\d.])(?<!\":)(?:19|20)\d\d(?!\d)")


class _Template(NamedTuple):
    """A document's JSON, cut so that each odd piece is a capitalised word."""

    pieces: list[str]
    entailed: Entailed


def _lead(article: Document, name: str) -> Document:
    sentences = [tokens for tokens in split_sentences(article.text, article.language) if tokens]
    ends = (tokens[-1].end for tokens in sentences)
    end = next((end for end in ends if len(article.text[:end].split()) >= _LEAD_WORDS), None)
    date = article.date and article.date[:10]
    text = article.text[:end].strip()
    return tempgraph.analyze(text, date=date, language=article.language, id=name)


def _originals() -> list[Document]:
    english = timeml_documents("silver", "train")
    portuguese = timeml_documents("timebankpt", "train")
    choose = random.Random(0)
    articles = choose.sample(english, ORIGINALS - _PORTUGUESE) + portuguese[:_PORTUGUESE]
    choose.shuffle(articles)
    return [_lead(article, f"item-{number}") for number, article in enumerate(articles)]


def _template(original: Document, years: int) -> _Template:
    source = msgspec.json.encode(original).decode()
    if years:
        source = _YEAR.sub(lambda year: str(int(year[0]) - years), source)
    document = msgspec.json.decode(source.replace("-02-29", "-02-28"), type=Document)
    reconcile(document)
    return _Template(_NAME.split(msgspec.json.encode(document).decode()), entail(document))


@lru_cache(maxsize=20_000)
def renamed(word: str, round_number: int) -> str:
    """What a name is in a round after the first. It keeps its length, so that offsets hold."""
    letters = random.Random(f"{word} {round_number}")
    sounds = ("bcdfghjklmnprstvz", "aeiou")
    return "".join(letters.choice(sounds[n % 2]) for n in range(len(word))).title()


def _names(originals: list[Document]) -> set[str]:
    """The words that have a capital in mid-sentence, and are neither common words nor dates."""
    text = " ".join(document.text for document in originals)
    times = " ".join(time.text for document in originals for time in document.times)
    taken = {*re.findall(r"\w+", text), *re.findall(r"\w+", times.lower())}
    return {word for word in re.findall(r"(?<=[\w,] )[A-Z]\w+", text) if word.lower() not in taken}


def copies() -> Iterator[tuple[Document, Entailed]]:
    """Each round has names of its own, so a search by name finds as much in a store of any size."""
    originals = _originals()
    names = _names(originals)
    templates = [_template(original, 0) for original in originals]
    for round_number in count():
        if round_number % _ROUNDS_PER_YEAR == 1:
            step = round_number // _ROUNDS_PER_YEAR
            templates = [_template(o, (7 * n + step) % _YEARS) for n, o in enumerate(originals)]
        for number, (pieces, entailed) in enumerate(templates):
            pieces = pieces.copy()
            pieces[1::2] = [
                renamed(word, round_number) if round_number and word in names else word
                for word in pieces[1::2]
            ]
            document = msgspec.json.decode("".join(pieces), type=Document)
            document.id = f"item-{round_number * ORIGINALS + number}"
            yield document, entailed


def large_stores(folder: Path, sizes: Iterable[int]) -> dict[int, Path]:
    """`folder/SIZE.db` for each size, built if it is missing. Each begins as the smaller do."""
    paths = {size: folder / f"{size}.db" for size in sorted(sizes)}
    missing = [size for size, path in paths.items() if not path.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    building = folder / "building.db"
    for stale in folder.glob("building.db*") if missing else ():
        stale.unlink()
    documents, stored = copies(), 0
    for size in missing:
        with closing(Store(building, create=True, entail=entail)) as store:
            for stop in [*range(stored + _PER_TRANSACTION, size, _PER_TRANSACTION), size]:
                _write(store, islice(documents, stop - stored))
                stored = stop
        if size != missing[-1]:
            shutil.copy(building, folder / "copying.db")
        (building if size == missing[-1] else folder / "copying.db").rename(paths[size])
    return paths


def _write(store: Store, documents: Iterable[tuple[Document, Entailed]]) -> None:
    with store.transaction(writes=True) as connection:
        connection.exec_driver_sql("PRAGMA cache_size=-300000")
        for document, entailed in documents:
            provenance = Provenance(document.id, "copy")
            store.write(document, provenance, entailed=entailed, connection=connection)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.archives", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[500, 1000, 10_000, 100_000])
    arguments = parser.parse_args()
    for path in large_stores(arguments.folder, arguments.sizes).values():
        print(f"{path}: {path.stat().st_size / 1e6:,.0f} MB")


if __name__ == "__main__":
    main()
