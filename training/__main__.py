"""Read the corpora, prune the vocabulary, train every head and export the int8 model."""

import argparse
import logging
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

from tempgraph.extract.windows import Vocabulary
from training.batches import Batcher
from training.export import export
from training.fit import dev_scores, fit
from training.network import Network
from training.passages import corpus_passages
from training.tasks import label_sets
from training.vocabulary import prune_vocabulary

BASE_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

log = logging.getLogger("training")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("run", type=Path, help="folder for the checkpoint and the model")
    parser.add_argument("--rounds", type=int, default=12, help="passes over the corpus mixture")
    parser.add_argument("--layers", type=int, default=10, help="lower layers of the base to keep")
    options = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s", level=logging.ERROR)
    log.setLevel(logging.INFO)

    train, dev = corpus_passages("train"), corpus_passages("dev")
    passages = [passage for corpus in train.values() for passage in corpus]
    labels = label_sets(passages)
    forms = (form for passage in passages for sentence in passage.sentences for form in sentence)
    tokenizer, rows = prune_vocabulary(Path(hf_hub_download(BASE_MODEL, "tokenizer.json")), forms)
    torch.manual_seed(0)
    network = Network(len(rows), options.layers, labels)
    network.encoder.load_base(load_file(hf_hub_download(BASE_MODEL, "model.safetensors")), rows)

    batcher = Batcher(Vocabulary(tokenizer), labels)
    options.run.mkdir(parents=True, exist_ok=True)
    checkpoint = options.run / "checkpoint.pt"
    for number in fit(network, batcher, train, rounds=options.rounds, checkpoint=checkpoint):
        log.info("round %d, dev: %s", number, dev_scores(network, batcher, dev, labels))
        export(network, tokenizer, labels, options.run / "model")
    export(network, tokenizer, labels, options.run / "model")
    log.info("the model is in %s", options.run / "model")


if __name__ == "__main__":
    main()
