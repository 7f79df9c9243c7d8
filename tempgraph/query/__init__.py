"""Questions put to a store: event listings, frequencies and timelines."""
