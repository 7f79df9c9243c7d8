"""Time expressions: phrases parse to expressions, which are evaluated against an anchor."""
