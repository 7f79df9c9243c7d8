"""The TimeDecorator, the interval algebra, bounds and proofs. No I/O and no model."""
