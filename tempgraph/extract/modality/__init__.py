"""Subordination, modality and factuality: who commits to each event, and how far."""
