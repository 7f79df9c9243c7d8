"""Every error that tempgraph raises on purpose. Each message names the bad value and the remedy."""

from tempgraph.document import Step


class TempgraphError(Exception):
    """Base of all of tempgraph's errors."""


class InputError(TempgraphError):
    """A text, file or argument cannot be read."""


class LanguageError(InputError):
    """A text is in a language that tempgraph does not read."""


class ModelError(TempgraphError):
    """A model folder is missing or incomplete."""


class StoreError(TempgraphError):
    """A store cannot be opened, read or written."""


class ContradictionError(InputError):
    """A link cannot be true together with the steps of `chain`."""

    def __init__(self, link: Step, chain: list[Step]) -> None:
        super().__init__(link, chain)
        self.link, self.chain = link, chain

    def __str__(self) -> str:
        against = "; ".join(step.text for step in self.chain) or "itself"
        return f"{self.link.text} contradicts: {against}"


class LimitError(TempgraphError):
    """A query needs more time, rows or memory than it is allowed."""


class NotFoundError(TempgraphError):
    """No event, time or document has the given id."""
