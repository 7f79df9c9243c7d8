"""The prefixes, the names of documents, and the ontology's files."""

from pathlib import Path
from urllib.parse import quote

PREFIXES = {
    "tg": "urn:tempgraph:ontology#",
    "time": "http://www.w3.org/2006/time#",
    "sem": "http://semanticweb.cs.vu.nl/2009/11/sem/",
    "prov": "http://www.w3.org/ns/prov#",
    "oa": "http://www.w3.org/ns/oa#",
    "dct": "http://purl.org/dc/terms/",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}


def document_iri(name: str) -> str:
    """The IRI of a document, and of its graph."""
    return f"urn:tempgraph:document:{quote(name, safe='')}"


def ontology_text(*, shapes: bool = False) -> str:
    """The OWL ontology, or the SHACL shapes, as Turtle."""
    package = Path(__file__).parents[2]
    # The wheel has the folder inside the package, and a checkout beside it.
    folder = (
        package / "ontology" if (package / "ontology").is_dir() else package.parent / "ontology"
    )
    return (folder / ("shapes.ttl" if shapes else "tempgraph.ttl")).read_text(encoding="utf-8")
