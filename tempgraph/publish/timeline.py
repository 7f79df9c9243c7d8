"""A chronology: its entries in order, and the files that it can be saved as."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from html import escape
from importlib import import_module
from pathlib import Path

from tempgraph.document import Document
from tempgraph.errors import InputError
from tempgraph.publish.entries import Entry
from tempgraph.publish.files import write_file
from tempgraph.publish.sequences import find_sequences
from tempgraph.query.wording import one_line

_WRITERS = {
    "html": "page",
    "json": "exports.timelinejs",
    "csv": "exports.spreadsheet",
    "ics": "exports.ics",
    "svg": "exports.svg",
    "mmd": "exports.mermaid",
    "md": "exports.markdown",
    "graphml": "exports.graphml",
}


def format_of(name: str | Path) -> str:
    """The format that a file's name stands for."""
    suffix = Path(name).suffix[1:].lower()
    if suffix not in (*_WRITERS, "htm"):
        suffixes = ", ".join(f".{each}" for each in _WRITERS)
        raise InputError(f"cannot write a timeline as {str(name)!r}; end the name in {suffixes}")
    return "html" if suffix == "htm" else suffix


class Timeline:
    """Iterating gives the `placed` entries, then those in `sequences`, then the `loose` rest.

    `left_out` counts the entries of other statuses. `optional` are those of them that the page
    offers to show.
    """

    def __init__(
        self,
        title: str,
        entries: Sequence[Entry],
        documents: Mapping[str, Document],
        *,
        offer_all: bool,
    ) -> None:
        self.title = one_line(title)
        self.documents = documents
        self.placed = [(e, e.placement) for e in entries if e.is_shown and e.placement]
        self.unplaced = [e for e in entries if e.is_shown and not e.placement]
        self.left_out = Counter(entry.status for entry in entries if not entry.is_shown)
        self.optional = [entry for entry in entries if offer_all and not entry.is_shown]

    @cached_property
    def sequences(self) -> list[list[Entry]]:
        """Lists of entries that each start before the next: the unplaced, and placed neighbours."""
        by_document = defaultdict(list)
        for entry in self.unplaced:
            by_document[entry.mentions[0].document].append(entry)
        for entry, _ in self.placed:
            for name in by_document.keys() & entry.documents:
                by_document[name].append(entry)
        return [
            sequence
            for name, entries in by_document.items()
            for sequence in find_sequences(self.documents[name], entries)
        ]

    @cached_property
    def loose(self) -> list[Entry]:
        """The entries with neither a place nor an order."""
        ordered = {entry.ref for sequence in self.sequences for entry in sequence}
        return [entry for entry in self.unplaced if entry.ref not in ordered]

    def __len__(self) -> int:
        return len(self.placed) + len(self.unplaced)

    def __iter__(self) -> Iterator[Entry]:
        yield from (entry for entry, _ in self.placed)
        yield from (e for sequence in self.sequences for e in sequence if not e.placement)
        yield from self.loose

    def summary(self) -> str:
        """How many events there are, how many could not be placed, and how many were left out."""
        counts = ", ".join(f"{n} {status}" for status, n in self.left_out.most_common())
        return (
            f"{len(self)} event{'' if len(self) == 1 else 's'}: {len(self.placed)} dated, "
            f"{len(self.unplaced)} could not be placed."
        ) + (f" {self.left_out.total()} left out by status ({counts})." if counts else "")

    def render(self, suffix: str) -> str:
        """The content of a file with this suffix."""
        writer = _WRITERS[format_of(f"timeline.{suffix.lstrip('.')}")]
        text: str = import_module(f"{__package__}.{writer}").write(self)
        return text

    def html(self) -> str:
        return self.render("html")

    def save(self, path: str | Path) -> None:
        """Write the format that the suffix names."""
        write_file(path, self.render(format_of(path)))

    def __repr__(self) -> str:
        return f"<Timeline {self.title!r}: {self.summary()}>"

    def _repr_html_(self) -> str:
        return (
            f'<iframe title="{escape(self.title)}" sandbox="allow-scripts allow-modals" '
            f'style="width:100%;height:720px;border:0" srcdoc="{escape(self.html())}"></iframe>'
        )
