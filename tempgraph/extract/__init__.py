"""Text to tokens, trees, events, times, participants and scored links."""
