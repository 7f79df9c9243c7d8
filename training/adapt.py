"""Fine-tune a model's event, time, subordination and order heads on your own TimeML files.

The encoder stays as it is, so this needs no corpora, takes minutes and leaves parsing alone.
"""

import argparse
import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tempgraph.document import Document
from tempgraph.errors import TempgraphError
from tempgraph.extract.distances import Indices
from tempgraph.extract.language import detect_language
from tempgraph.extract.model import SHIPPED_MODEL, Model, load_model
from tempgraph.formats.inputs import Failure, Inputs
from training.corpora.orderings import timeml_pairs
from training.export import describe, export_head
from training.network import STUDENT, WordHead, new_head, score
from training.passages import Aligned
from training.restore import restore_head
from training.tasks import WORD_HEADS

_RATE = 3e-4
_HEADS = ("mentions", "subordination", "order")


class Lesson(NamedTuple):
    """One task's labels in one document. A row of `words` is a word or a pair."""

    head: str
    task: str
    vectors: Tensor
    sentence_of: Indices
    words: Indices
    gold: Tensor


def lessons(document: Document, model: Model) -> Iterator[Lesson]:
    """A kind of tag that the document lacks is taken as not annotated, and teaches nothing."""
    aligned = Aligned(document)
    windows = model.vocabulary.windows(aligned.passage.sentences)
    vectors = torch.tensor(np.concatenate([model.encode(window) for window in windows]))
    labelled: dict[tuple[str, str], dict[Any, str]] = {}
    for task in WORD_HEADS["mentions"]:
        is_event = task.endswith("event")
        if document.events if is_event else document.times:
            labels = aligned.event_labels(document) if is_event else aligned.time_labels(document)
            labelled["mentions", task] = {(word,): label for word, label in labels.items()}
    for kind in {link.kind for link in document.links} & {"SLINK", "ALINK"}:
        labelled["subordination", kind.lower()] = aligned.directed(document, kind, aligned.events)
    labelled["order", "timeml"] = aligned.ordered(timeml_pairs(document))
    for (head, task), rows in sorted(labelled.items()):
        names = model.labels[task]
        if known := {words: names.index(label) for words, label in rows.items() if label in names}:
            gold = torch.tensor(list(known.values()))
            yield Lesson(
                head, task, vectors, np.array(aligned.sentence_of), np.array(list(known)), gold
            )


def adapt(documents: list[Document], start: Path, folder: Path, rounds: int) -> None:
    model = load_model(start)
    heads = {name: new_head(name, STUDENT.width, model.labels) for name in _HEADS}
    for name, head in heads.items():
        restore_head(head, start / f"{name}.onnx")
    # The pair heads' hidden layers also serve tasks that TimeML files have no labels for.
    parts = (head if isinstance(head, WordHead) else head.outputs for head in heads.values())
    optimizer = torch.optim.Adam([weight for part in parts for weight in part.parameters()], _RATE)
    course = [taught for document in documents if (taught := list(lessons(document, model)))]
    if not course:
        raise SystemExit("error: the files have no events, times or links to learn from")
    torch.manual_seed(0)
    for _ in range(rounds):
        for number in torch.randperm(len(course)).tolist():
            losses = [
                functional.cross_entropy(
                    score(heads[k.head], k.task, k.vectors, k.words, k.sentence_of), k.gold
                )
                for k in course[number]
            ]
            optimizer.zero_grad()
            torch.autograd.backward(losses)
            optimizer.step()
    shutil.copytree(start, folder, ignore=shutil.ignore_patterns("*.md"), dirs_exist_ok=True)
    for name, head in heads.items():
        export_head(name, head.eval(), folder)
    describe(folder, json.loads((start / "model.json").read_bytes()))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.adapt", description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="TimeML files, or folders of them")
    parser.add_argument("--output", "-o", type=Path, required=True, help="the new model's folder")
    parser.add_argument("--model", type=Path, default=SHIPPED_MODEL, help="the model to start from")
    parser.add_argument("--rounds", type=int, default=10, help="passes over the files")
    options = parser.parse_args()
    if options.output.resolve() == options.model.resolve():
        raise SystemExit("error: give a new folder for the output")
    documents = []
    try:
        for record in Inputs(options.paths):
            if isinstance(record, Failure):
                raise SystemExit(f"error: {record}")
            if record.annotated is None:
                raise SystemExit(f"error: {record.id}: not TimeML")
            if record.text.strip():
                record.annotated.language = detect_language(record.text)
                documents.append(record.annotated)
        adapt(documents, options.model, options.output, options.rounds)
    except TempgraphError as error:
        raise SystemExit(f"error: {error}") from error
    print(f"the model is in {options.output}; use it with --model {options.output}")


if __name__ == "__main__":
    main()
