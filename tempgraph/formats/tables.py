"""Files of many texts, one to a row: JSON Lines, a JSON array, CSV."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from io import StringIO
from itertools import chain, islice

from tempgraph.errors import InputError
from tempgraph.formats.records import MAX_FILE_BYTES, Failure, Origins, Record, check_text

_FIELDS = ("text", "id", "date", "language", "title")
_DELIMITERS = ",;\t|"
_LINES_ABOVE_HEADER = 20
_LONGEST_ID = 500
_NOT_DATA = ("//", "```")
_IN_FIGURES = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-](\d{4})\b")


def _key(column: str) -> str:
    return " ".join(column.replace("\ufeff", "").casefold().split())


@dataclass(frozen=True)
class Table:
    """One file's rows as records. `named` maps fields to the columns that the user chose."""

    name: str
    origins: Origins
    named: Mapping[str, str]

    def _column(self, field: str) -> str:
        return _key(self.named.get(field, field))

    def json(self, lines: Iterator[str]) -> Iterator[Record | Failure]:
        """An object a line; or else one array of objects, or one object, over many lines."""
        is_first = True
        for number, line in enumerate(lines, 1):
            line = line.strip().lstrip("\ufeff")
            if not line or line.startswith(_NOT_DATA):
                continue
            if is_first and (line == "{" or re.match(r"\[\s*(?:$|[{\]])", line)):
                yield from self._json_value(line, lines)
                return
            is_first = False
            try:
                yield self._record(json.loads(line), number)
            except (ValueError, RecursionError) as error:
                yield self._failure(number, f"not one JSON object on one line: {error}")

    def _json_value(self, first: str, lines: Iterator[str]) -> Iterator[Record | Failure]:
        text = StringIO()
        for line in chain([first + "\n"], lines):
            if text.write(line) and text.tell() > MAX_FILE_BYTES:
                raise InputError(f"over the limit of {MAX_FILE_BYTES:,} bytes; use JSON Lines")
        try:
            parsed = json.loads(text.getvalue())
        except (ValueError, RecursionError) as error:
            raise InputError(f"neither JSON Lines nor one JSON value: {error}") from error
        for number, item in enumerate(parsed if isinstance(parsed, list) else [parsed], 1):
            yield self._record(item, number)

    def csv(self, lines: Iterator[str]) -> Iterator[Record | Failure]:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
        head = list(islice(lines, _LINES_ABOVE_HEADER))
        above, delimiter = self._find_header(head)
        rows = csv.reader(
            chain(head[above:], lines), delimiter=delimiter, skipinitialspace=True, strict=True
        )
        header = self._checked_header(next(rows))
        while True:
            number = above + rows.line_num + 1
            try:
                cells = next(rows)
            except StopIteration:
                return
            except csv.Error as error:
                # After a stray quote, nothing tells where the next row begins.
                remedy = 'write a quote inside a quoted cell as ""; later rows were not read'
                yield self._failure(number, f"bad quoting ({error}); {remedy}")
                return
            if "".join(cells[len(header) :]).strip():
                cause = f"more cells than the header's {len(header)}"
                yield self._failure(number, f"{cause}; put quotes round a cell with {delimiter!r}")
            elif "".join(cells).strip() and not all(map(_is_named, cells, header)):
                row = dict(zip(header, chain(cells, [""] * len(header)), strict=False))
                if row[self._column("text")].strip():
                    yield self._record(row, number)
                else:
                    yield self._failure(number, f"its {self._column('text')!r} cell is empty")

    def _find_header(self, head: list[str]) -> tuple[int, str]:
        """How many lines lie above the row that names the text column, and its delimiter."""
        splits = [
            (-len(cells), above, delimiter, cells)
            for above, line in enumerate(head)
            for delimiter in _DELIMITERS
            for cells in csv.reader([line], delimiter=delimiter, skipinitialspace=True)
        ]
        for _, above, delimiter, cells in sorted(splits, key=lambda s: (s[1], s[0])):
            if self._column("text") in map(_key, cells):
                return above, delimiter
        first = min((s for s in splits if any(s[3])), key=lambda s: (s[1], s[0]), default=None)
        if first is None:
            raise InputError("the file is empty")
        check_text(head[first[1]])
        raise self._no_column("text", first[3])

    def _checked_header(self, cells: list[str]) -> list[str]:
        header = list(map(_key, cells))
        while not header[-1]:
            header.pop()
        for field in _FIELDS:
            column = self._column(field)
            if header.count(column) > 1:
                raise InputError(f"two columns are named {column!r}; rename one")
            if field in self.named and column not in header:
                raise self._no_column(field, cells)
        return header

    def _no_column(self, field: str, columns: Iterable[str]) -> InputError:
        listed = ", ".join(repr(column[:30]) for column in islice(columns, 20))
        return InputError(
            f"no {self._column(field)!r} among {listed or 'its fields'}; "
            f"name the {field} with --{field}-column"
        )

    def _failure(self, number: int, cause: str) -> Failure:
        return Failure(f"{self.name}:{number}", cause)

    def _record(self, row: object, number: int) -> Record | Failure:
        try:
            text, fields = self._fields(row)
        except InputError as error:
            return self._failure(number, str(error))
        name = fields["id"]
        return Record(
            name or f"{self.name}:{number}",
            text,
            self.origins.of(name),
            date=fields["date"],
            language=fields["language"],
            title=" ".join((fields["title"] or "").split()) or None,
        )

    def _fields(self, row: object) -> tuple[str, dict[str, str | None]]:
        if not isinstance(row, dict):
            raise InputError('each record must be a JSON object with a string under "text"')
        values = {_key(column): value for column, value in row.items()}
        if self._column("text") not in values:
            raise self._no_column("text", row)
        text = values[self._column("text")]
        check_text(text)
        fields = {}
        for field in _FIELDS[1:]:
            value = values.get(self._column(field))
            if not isinstance(value, str | int | None):
                raise InputError(f'"{field}" must be a string, not {json.dumps(value)[:40]}')
            fields[field] = None if value is None else str(value).strip() or None
            check_text(fields[field] or "")
        if len(fields["id"] or "") > _LONGEST_ID:
            raise InputError(f"its id is over the limit of {_LONGEST_ID} characters; shorten it")
        return text, fields


def _is_named(cell: str, column: str) -> bool:
    """Whether the cell repeats its header, as where two exports were joined."""
    return _key(cell) == column


def in_one_order(
    rows: Iterable[Record | Failure], again: Callable[[], Iterable[Record | Failure]]
) -> Iterator[Record | Failure]:
    """Read a date such as 4/3/2021 as the file's other dates, such as 4/30/2021, are written."""

    @cache
    def day_first() -> set[bool]:
        pairs = filter(None, map(_figures, again()))
        return {first > second for first, second, _ in pairs if max(first, second) > 12}

    for row in rows:
        figures = _figures(row)
        if isinstance(row, Record) and figures and max(figures[:2]) <= 12 and len(day_first()) == 1:
            day, month = figures[:2] if True in day_first() else figures[1::-1]
            row.date = f"{figures[2]}-{month:02}-{day:02}"
        yield row


def _figures(row: Record | Failure) -> tuple[int, int, int] | None:
    found = _IN_FIGURES.match(row.date or "") if isinstance(row, Record) else None
    return (int(found[1]), int(found[2]), int(found[3])) if found else None
