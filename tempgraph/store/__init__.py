"""SQL, the record of what was read."""
