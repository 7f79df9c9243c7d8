"""Read the corpora, train on them, distil a teacher into the result and export it as int8."""

import argparse
import logging
import pickle
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from tempgraph.extract.model import Model
from tempgraph.extract.tokens import plain_form
from tempgraph.extract.windows import Vocabulary
from training.batches import Batcher, plan_round
from training.calibration import calibrate
from training.commitment import fit_commitment
from training.corpora.factuality import FACTUALITY_CORPORA, factuality
from training.corpora.sentences import treebank
from training.export import export
from training.fit import dev_scores, fit, learned_weights
from training.judge import judge
from training.network import STUDENT, Network
from training.passages import Passage, Taught, corpus_passages, scored_passages
from training.pruning import prune
from training.reframing import reframed
from training.restore import restore_network
from training.stages import (
    DISTILLING,
    GOLD,
    JUDGED_CORPORA,
    JUDGING,
    STUDENT_WINDOWS,
    TAUGHT_CORPORA,
    TEACHING,
    Stage,
)
from training.tasks import label_sets
from training.teacher import new_teacher, teach, without_syntax
from training.vocabulary import prune_vocabulary

log = logging.getLogger("training")

_PRUNING_BATCHES = 180

Corpora = Mapping[str, Sequence[Passage]]
Lessons = list[dict[str, Taught]]


class Run:
    """A folder with each finished stage's result, and a checkpoint of the stage under way."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.train, self.dev = corpus_passages("train"), corpus_passages("dev")
        self.passages = [passage for corpus in self.train.values() for passage in corpus]
        self.labels = label_sets(self.passages)

    def stage(self, stage: Stage, network: Network, batcher: Batcher, corpora: Corpora) -> None:
        weights, checkpoint = (
            self.folder / f"{stage.name}.{kind}" for kind in ("pt", "checkpoint")
        )
        if not weights.exists():
            dev = {n: p for n, p in self.dev.items() if n in corpora and stage.shares.get(n, 1)}
            for number in fit(network, batcher, corpora, stage, checkpoint):
                scores = dev_scores(network, batcher, dev, self.labels)
                log.info("%s, round %d, dev: %s", stage.name, number, scores)
            torch.save(learned_weights(network), weights)
            checkpoint.unlink()
        network.load_state_dict(network.state_dict() | torch.load(weights))

    def add_lessons(self) -> None:
        """Give the teacher's labels to the corpora that it reads."""
        sentences = reframed(treebank("ewt", "train"), factuality("commitmentbank", "train"))
        self.train["reframed"] = [Passage([list(map(plain_form, forms))]) for forms in sentences]
        self.train["spoken"] = [Passage(p.sentences) for p in self.train["modal_senses"]]
        taught = [passage for name in TAUGHT_CORPORA for passage in self.train[name]]
        judged = [p for name, step in JUDGED_CORPORA.items() for p in self.train[name][::step]]
        self._add("lessons", taught, self._teach)
        self._add("judgements", judged, self._judge)

    def _add(
        self, name: str, passages: list[Passage], make: Callable[[list[Passage]], Lessons]
    ) -> None:
        path = self.folder / f"{name}.pickle"
        if not path.exists():
            path.write_bytes(pickle.dumps(make(passages)))
        for passage, taught in zip(passages, pickle.loads(path.read_bytes()), strict=True):
            passage.taught |= taught

    def _teacher(self) -> tuple[Network, Batcher]:
        teacher, batcher = new_teacher(self.labels)
        corpora = self.train | {"ewt": list(map(without_syntax, self.train["ewt"]))}
        self.stage(TEACHING, teacher, batcher, corpora)
        return teacher, batcher

    def _teach(self, passages: list[Passage]) -> Lessons:
        teacher, batcher = self._teacher()
        log.info("the teacher reads %d passages", len(passages))
        return [teach(teacher, batcher, passage) for passage in passages]

    def _judge(self, passages: list[Passage]) -> Lessons:
        teacher, batcher = self._teacher()
        corpora = {name: scored_passages(name, "train") for name in FACTUALITY_CORPORA}
        # So few are read twice.
        corpora["commitmentbank"] *= 2
        self.stage(JUDGING, teacher, batcher, corpora)
        log.info("the teacher scores %d passages", len(passages))
        return judge(teacher, batcher, passages)


def _from_base(layers: int, run: Run) -> tuple[Network, Tokenizer]:
    forms = (form for p in run.passages for sentence in p.sentences for form in sentence)
    tokenizer, rows = prune_vocabulary(Path(hf_hub_download(STUDENT.name, "tokenizer.json")), forms)
    network = Network(STUDENT, len(rows), layers, run.labels)
    network.encoder.load_base(rows)
    return network, tokenizer


def _from_model(folder: Path, run: Run) -> tuple[Network, Tokenizer]:
    if other := [task for task, own in Model(folder).labels.items() if own != run.labels[task]]:
        raise SystemExit(f"error: {folder} has other labels than the corpora: {', '.join(other)}")
    return restore_network(folder, run.labels), Tokenizer.from_file(str(folder / "tokenizer.json"))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("run", type=Path, help="folder for the checkpoints and the model")
    parser.add_argument("--rounds", type=int, default=GOLD.rounds, help="passes before distilling")
    parser.add_argument("--layers", type=int, default=10, help="lower layers of the base to keep")
    parser.add_argument("--start", type=Path, help="a model folder to use as the gold stage's end")
    options = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s", level=logging.ERROR)
    log.setLevel(logging.INFO)

    run = Run(options.run)
    torch.manual_seed(0)
    network, tokenizer = (
        _from_model(options.start, run) if options.start else _from_base(options.layers, run)
    )
    batcher = Batcher(Vocabulary(tokenizer), run.labels, STUDENT_WINDOWS)
    if not options.start:
        run.stage(GOLD._replace(rounds=options.rounds), network, batcher, run.train)
    run.add_lessons()
    sample = plan_round(run.train, DISTILLING.shares, seed=0)[:_PRUNING_BATCHES]
    prune(network, list(map(batcher.batch, sample)))
    run.stage(DISTILLING, network, batcher, run.train)
    export(network, tokenizer, run.labels, options.run / "model")
    fit_commitment(options.run / "model")
    calibrate(options.run / "model")
    log.info("the model is in %s", options.run / "model")


if __name__ == "__main__":
    main()
