"""How each status is drawn. The shapes differ, so that colour is never needed to tell them."""

from typing import NamedTuple


class Mark(NamedTuple):
    """`path` is SVG in a 12 by 12 box, filled or else stroked."""

    colour: str
    path: str
    is_filled: bool
    meaning: str


_CIRCLE = "M1.5 6a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0 -9 0"
MARKS = {
    "happened": Mark("#1f4e79", _CIRCLE, True, "the author says that it took place"),
    "reported": Mark("#a86400", "M6 .3L11.7 6L6 11.7L.3 6z", True, "a source says that it did"),
    "denied": Mark("#b3261e", "M2 2L10 10M10 2L2 10", False, "a source says that it did not"),
    "disputed": Mark("#7b3fa0", "M6 .8L11.6 11H.4z", True, "its sources or documents disagree"),
    "planned": Mark("#13755a", "M2.5 1.8L10.3 6L2.5 10.2z", False, "it is scheduled or predicted"),
    "possible": Mark("#5f6b76", _CIRCLE, False, "it is only guessed, wanted, tried or ordered"),
    "did_not_happen": Mark(
        "#3d3d3d", _CIRCLE + "M3 9L9 3", False, "it was negated, prevented or refused"
    ),
    "generic": Mark("#6d5f3f", "M1 3.5H11M1 8.5H11", False, "it is a habit or a rule"),
}


def mark_svg(status: str, x: float = 0, y: float = 0) -> str:
    """The status's shape as an SVG element, which may stand in HTML or in another SVG."""
    colour, path, is_filled, _ = MARKS[status]
    paint = f'fill="{colour}"' if is_filled else f'fill="none" stroke="{colour}" stroke-width="1.8"'
    return (
        f'<svg class="mark" x="{x}" y="{y}" width="12" height="12" viewBox="0 0 12 12" '
        f'aria-hidden="true"><path d="{path}" {paint}/></svg>'
    )
