"""RDF, derived from SQL: a graph for each document, exports, and the index that SPARQL reads."""
