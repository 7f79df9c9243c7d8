"""Timelines of a store, and corrections to them."""

from typing import Unpack

from tempgraph.knowledge_base.questions import Questions
from tempgraph.query.events import Filters
from tempgraph.query.timeline import Timeline


class Chronology(Questions):
    """What a store says, in order."""

    def timeline(self, *, title: str = "Timeline", **filters: Unpack[Filters]) -> Timeline:
        """The matching events as a chronology."""
        return Timeline(self.events(**filters), title)
