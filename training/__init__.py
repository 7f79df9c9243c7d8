"""Corpus readers, multi-task training and export. Run `python -m training --help`."""
