"""Every error that tempgraph raises on purpose. Each message names the bad value and the remedy."""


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


class NotFoundError(TempgraphError):
    """No event, time or document has the given id."""
