"""The schema of a language's `order.toml`."""

from tempgraph.languages import Table, Words, load


class OrderWords(Table):
    markers: dict[str, Words]
    lemmas: dict[str, Words]


def load_order_words(language: str) -> OrderWords:
    return load(language, "order", OrderWords)
