"""What the network learns: each head's outputs, their weights in the loss, and their labels."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from training.corpora.factuality import FACTUALITY_CORPORA
from training.passages import NOTHING, Passage

# Corpora that follow different conventions get an output each.
WORD_HEADS = {
    "tags": {"tag": 0.5, "features": 0.5, "lemma": 0.5},
    "mentions": {
        "timebank_event": 2.0,
        "aquaint_event": 2.0,
        "timebankpt_event": 2.0,
        "silver_event": 1.5,
        "time": 2.0,
        "silver_time": 0.7,
    },
    "modality": {"sense": 3.0, "fine_sense": 2.0} | dict.fromkeys(FACTUALITY_CORPORA, 0.6),
}
PAIR_HEADS = {
    "relations": {"relation": 1.0},
    "subordination": {"slink": 1.5, "alink": 1.5, "clink": 1.0},
    "order": {
        "start": 1.5,
        "dense": 0.7,
        "timeml": 1.0,
        "tempeval": 1.0,
        "linked": 0.3,
        "silver_timeml": 0.3,
        "silver_linked": 0.3,
    },
}
ARC_WEIGHT = 1.5
TAUGHT_WEIGHT = 0.6
"""What a teacher's label counts for beside a gold one."""
SCORED = FACTUALITY_CORPORA
"""Tasks that give a number, not a label."""
_RAREST = {"features": 3, "lemma": 2}


def label_sets(passages: Iterable[Passage]) -> dict[str, list[str]]:
    """Each task's labels in the training data. `O`, where a task has it, comes first."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for passage in passages:
        for task, labels in passage.pairs.items():
            counts[task].update(labels.values())
        for task, values in passage.words.items():
            if task != "head" and task not in SCORED:
                counts[task].update(values.values())
    sets = {
        task: sorted(
            (label for label, count in seen.items() if count >= _RAREST.get(task, 1)),
            key=lambda label: (label != NOTHING, label),
        )
        for task, seen in counts.items()
    }
    return sets | {task: ["score"] for task in SCORED}
