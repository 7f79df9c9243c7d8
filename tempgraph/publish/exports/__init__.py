"""A timeline in other programs' formats. Each module has one function, `write(timeline)`."""
