"""Accuracy and timings of the shipped model: `python -m benchmarks.accuracy`, `benchmarks.speed`."""
