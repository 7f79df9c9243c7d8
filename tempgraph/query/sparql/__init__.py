"""SPARQL queries: what may be asked, and the answers in each form."""
