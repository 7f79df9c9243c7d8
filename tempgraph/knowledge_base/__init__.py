"""A store with the pipeline that fills it and the queries that read it."""

from tempgraph.knowledge_base.chronology import Chronology
from tempgraph.knowledge_base.linked_data import LinkedData


class KnowledgeBase(Chronology, LinkedData):
    """The documents of one store. `tempgraph.connect` opens it."""
