"""Why a document's events have their order and their dates."""

from functools import cached_property

from tempgraph.document import Step
from tempgraph.reason.algebra import Verdict
from tempgraph.reason.graph import Bounds, TemporalGraph, reasons

__all__ = ["Reasoner", "Verdict"]


class Reasoner(TemporalGraph):
    """Answers about one document's events and times, by their ids."""

    @cached_property
    def _bounds(self) -> tuple[Bounds, Bounds]:
        return self.bounds(later=True), self.bounds(later=False)

    def why_when(self, event: str) -> list[Step]:
        """The steps behind the event's `when`, from the event to the calendar."""
        links = {
            id(link): link
            for bounds in self._bounds
            for point in self.ends(event)
            if point in bounds
            for link in reversed(reasons(bounds, point))
        }
        return list(map(self.step, links.values()))
