"""A store as RDF."""

from tempgraph.knowledge_base.archive import Archive


class LinkedData(Archive):
    """SPARQL and RDF exports."""
