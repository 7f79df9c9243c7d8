"""Accuracy and timings of the shipped model. docs/benchmarks.md has the commands."""
