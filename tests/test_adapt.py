import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import tempgraph

SENTENCE = "The {} has a red {}."
OWNERS = ["baker", "judge", "nurse", "farmer", "driver", "teacher"]


def found(text, **options):
    return [event.text for event in tempgraph.analyze(text, **options).events]


@pytest.mark.skipif(
    not (find_spec("onnx") or os.environ.get("TEMPGRAPH_TEST_ALL")),
    reason="the train extra is not installed",
)
def test_a_model_learns_the_users_own_events(tmp_path):
    for number, owner in enumerate(OWNERS):
        tagged = SENTENCE.format(owner, '<EVENT eid="e1" class="STATE">chair</EVENT>')
        (tmp_path / f"{number}.tml").write_text(f"<TimeML>{tagged}</TimeML>")
    command = [sys.executable, "-m", "training.adapt", *tmp_path.glob("*.tml"), "--rounds", "30"]
    subprocess.run([*command, "-o", tmp_path / "mine"], cwd=Path(__file__).parents[1], check=True)
    unseen = SENTENCE.format("pilot", "chair")
    assert "chair" not in found(unseen)
    assert "chair" in found(unseen, model=tmp_path / "mine")
    assert tempgraph.analyze("", model=tmp_path / "mine").model != tempgraph.analyze("").model


def test_a_provider_that_is_not_installed_is_named(run, monkeypatch):
    monkeypatch.setenv("TEMPGRAPH_PROVIDER", "NoSuchProvider")
    assert "onnxruntime-gpu" in run("analyze", "-", stdin="It sank.").stderr


def test_a_restored_network_reads_as_its_model_does():
    import torch

    from tempgraph.extract.model import SHIPPED_MODEL, load_model
    from training.restore import restore_network

    model = load_model()
    network = restore_network(SHIPPED_MODEL, model.labels).eval()
    (window,) = model.vocabulary.windows(["The ferry left Porto before the storm".split()])
    pieces, first, last = map(torch.tensor, (window.pieces, window.first, window.last))
    vectors = network.word_vectors(pieces, [len(pieces)], first, last).detach()
    exported = model.encode(window)
    assert torch.cosine_similarity(vectors, torch.tensor(exported)).min() > 0.98
    (tags,) = model.score_words("tags", ["tag"], exported)
    assert network.readers["tags"](vectors)[0].argmax(1).tolist() == tags.argmax(1).tolist()


def test_a_pruned_encoder_is_exported_as_it_was_trained(tmp_path, monkeypatch):
    import torch
    from tokenizers import Tokenizer

    from tempgraph.extract.model import SHIPPED_MODEL, Model, load_model
    from training import pruning
    from training.batches import Batcher, Excerpt
    from training.export import export
    from training.fit import batch_vectors
    from training.passages import Passage
    from training.restore import restore_network

    model, words = load_model(), "The ferry left Porto".split()
    network = restore_network(SHIPPED_MODEL, model.labels)
    passage = Passage([words], {"tag": dict(enumerate(["DET", "NOUN", "VERB", "PROPN"]))})
    batch = Batcher(model.vocabulary, model.labels, [110]).batch([Excerpt(passage, 0, 1, 0, 4)])
    monkeypatch.setattr(pruning, "KEPT_HEADS", 5)
    monkeypatch.setattr(pruning, "KEPT_UNITS", 640)
    pruning.prune(network, [batch] * 3)
    assert sum(len(layer.widen.bias) for layer in network.encoder.blocks) < 7000
    tokenizer = Tokenizer.from_file(str(SHIPPED_MODEL / "tokenizer.json"))
    export(network, tokenizer, model.labels, tmp_path)
    exported = Model(tmp_path).encode(next(model.vocabulary.windows([words])))
    trained = batch_vectors(network, batch)
    assert torch.cosine_similarity(trained, torch.tensor(exported)).min() > 0.98
