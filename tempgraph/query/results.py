"""What `relation`, `ask` and `context` return. `msgspec.to_builtins` gives the JSON of each."""

from typing import Any, Literal

from msgspec import Struct

from tempgraph.document import Status, Step, When
from tempgraph.query.wording import one_line

Verdict = Literal["yes", "no", "reported", "denied", "disputed", "unknown"]


class Relation(Struct, kw_only=True):
    """How one event stands to another in time: a TLINK name, or `unknown`."""

    source: str
    target: str
    relation: str
    confidence: float
    explanation: list[Step] = []

    def __str__(self) -> str:
        lines = [f"{self.source} {self.relation} {self.target} ({self.confidence:.2f})"]
        for step in self.explanation:
            lines.append(f"{step.text} [{step.rule}]")
            lines += [f'"{step.quote}"'] if step.quote else []
        return "\n  ".join(map(one_line, lines))


class Evidence(Struct, kw_only=True):
    """One mention behind an answer. `value` is what was asked for; `event` is a ref."""

    value: str | None
    event: str
    status: Status
    when: When
    quote: str
    document: str
    source: str | None = None

    def line(self) -> str:
        by = f", according to {self.source}" if self.source else ""
        return f'{self.status}{by}: "{self.quote}" ({self.event})'


class Answer(Struct, kw_only=True):
    """The answer to a question in words. `query` is how the question was read, if it was."""

    verdict: Verdict
    text: str
    answers: list[Evidence] = []
    confidence: float = 0.0
    explanation: list[str] = []
    query: dict[str, Any] | None = None

    def __str__(self) -> str:
        lines = [*(found.line() for found in self.answers), *self.explanation]
        return "\n  ".join(map(one_line, [f"[{self.verdict}] {self.text}", *lines]))
