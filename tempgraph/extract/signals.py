"""The function words that say how two things relate in time."""

from tempgraph.document import Signal
from tempgraph.tree import Word


class Signals:
    """Gives each signal of a text one id."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._found: dict[int, Signal] = {}

    def mark(self, words: list[Word]) -> str | None:
        if not words:
            return None
        start, end = words[0].start, words[-1].end
        name = f"s{len(self._found) + 1}"
        signal = Signal(id=name, start=start, end=end, text=self._text[start:end])
        return self._found.setdefault(start, signal).id

    def in_order(self) -> list[Signal]:
        return sorted(self._found.values(), key=lambda signal: signal.start)
