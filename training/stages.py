"""The stages of a training run: what each reads, for how long and how fast."""

from collections.abc import Mapping
from typing import NamedTuple

from tempgraph.extract.windows import WINDOW_PIECES

STUDENT_WINDOWS = (WINDOW_PIECES, WINDOW_PIECES, WINDOW_PIECES, 20, 60, 130)
TEACHER_WINDOWS = (450, 450, 130)


class Stage(NamedTuple):
    """`shares` is how much of each corpus a round reads: all of any that is not listed.

    `rates` are the peak learning rates of the encoder and of the heads.
    """

    name: str
    rounds: int
    rates: tuple[float, float]
    shares: Mapping[str, float]


GOLD = Stage("gold", 12, (2e-4, 1e-3), {
    "silver": 0.35, "wikiwars": 0.2, "uw": 0.4, "ross_pavlick": 0.5, "megaveridicality": 0.4,
    "modal_senses": 0.25, "moverb": 0.2,
})  # fmt: skip
TEACHING = Stage("teacher", 4, (6e-5, 6e-4), {
    "ewt": 0.14, "uw": 0.3, "commitmentbank": 0.7, "ross_pavlick": 0.3, "megaveridicality": 0.3,
    "modal_senses": 0.12, "moverb": 0.05, "silver": 0, "wikiwars": 0, "bosque": 0, "timebankpt": 0,
    "portuguese_senses": 0, "reframed": 0, "spoken": 0,
})  # fmt: skip
JUDGING = Stage("judge", 1, (3e-5, 3e-4), {"uw": 0.6, "megaveridicality": 0.4})
"""The teacher's last stage, on the factuality corpora alone."""
DISTILLING = Stage("distilled", 3, (1.1e-4, 5e-4), {
    "silver": 0.6, "ewt": 0.8, "bosque": 0.7, "wikiwars": 0.2, "modal_senses": 0.2, "moverb": 0.1,
    "megaveridicality": 0.4, "reframed": 0.7, "spoken": 0.7,
})  # fmt: skip
TAUGHT_CORPORA = ("silver", "ewt")
JUDGED_CORPORA = {
    "reframed": 1, "spoken": 1, "uw": 1, "commitmentbank": 1, "ross_pavlick": 1, "silver": 2,
}  # fmt: skip
"""The teacher scores the factuality of every passage of these, or of every second one."""
