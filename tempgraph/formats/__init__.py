"""File formats, one converter each."""
