"""Consistency, closure and date bounds over a document's TLINKs. No I/O and no model."""
