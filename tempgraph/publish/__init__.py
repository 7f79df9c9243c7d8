"""Timelines and document views, as pages and in other programs' formats."""
