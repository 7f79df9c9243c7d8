"""Print every accuracy figure of the shipped model."""

import argparse
import sys
import tomllib
from pathlib import Path

from benchmarks.algebra import cavat_figures
from benchmarks.asking import qa_tempeval_figures, question_figures
from benchmarks.coreference import grouping_figures, referent_figures
from benchmarks.events import event_figures, participant_figures
from benchmarks.graphs import graph_figures
from benchmarks.heads import factuality_figures, syntax_figures
from benchmarks.modality import sense_figures, status_figures, subordination_figures
from benchmarks.pairs import pair_figures
from benchmarks.times import coverage_figures, time_figures

_GROUPS = {
    "events": event_figures,
    "participants": participant_figures,
    "times": time_figures,
    "coverage": coverage_figures,
    "status": status_figures,
    "syntax": syntax_figures,
    "subordination": subordination_figures,
    "factuality": factuality_figures,
    "senses": sense_figures,
    "pairs": pair_figures,
    "graphs": graph_figures,
    "cavat": cavat_figures,
    "questions": question_figures,
    "worded": qa_tempeval_figures,
    "referents": referent_figures,
    "grouping": grouping_figures,
}
_TOO_SLOW_TO_CHECK = ("grouping", "worded")
_FLOORS = Path(__file__).with_name("floors.toml")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--only", nargs="+", choices=_GROUPS, default=list(_GROUPS))
    parser.add_argument("--check", action="store_true", help="score dev; fail below floors.toml")
    parser.add_argument("--unquantised", type=Path, help="use this distilled.pt in place of int8")
    options = parser.parse_args()
    if options.unquantised:
        # Nothing else here needs PyTorch's encoder.
        from benchmarks.unquantised import use_weights

        use_weights(options.unquantised)
    figures = {}
    checked = [group for group in _GROUPS if group not in _TOO_SLOW_TO_CHECK]
    for group in checked if options.check else options.only:
        for name, figure in _GROUPS[group]("dev" if options.check else options.split):
            print(f"{figure:5.1f}  {name}", flush=True)
            figures[name] = figure
    if options.check:
        floors = tomllib.loads(_FLOORS.read_text(encoding="utf-8"))
        if below := [
            f"{name} is below {floor}"
            for name, floor in floors.items()
            if not figures[name] >= floor
        ]:
            sys.exit("\n".join(below))


if __name__ == "__main__":
    main()
