"""A larger English model, trained on the gold data, that labels text for the shipped one."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, permutations

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer
from tokenizers.pre_tokenizers import ByteLevel

from tempgraph.extract.distances import near_pairs
from tempgraph.extract.windows import Vocabulary
from training.batches import Batcher, Excerpt, excerpts
from training.fit import batch_vectors, mixed_precision
from training.network import TEACHER, Network, score
from training.passages import Passage, Taught
from training.stages import TEACHER_WINDOWS

_LAYERS = 12
EVENT_CHANCE = 0.3
_MODALS = {"can", "ca", "could", "may", "might", "must", "shall", "should"}


def new_teacher(labels: Mapping[str, Sequence[str]]) -> tuple[Network, Batcher]:
    tokenizer = Tokenizer.from_file(hf_hub_download(TEACHER.name, "tokenizer.json"))
    tokenizer.pre_tokenizer = ByteLevel(add_prefix_space=True)
    network = Network(TEACHER, tokenizer.get_vocab_size(), _LAYERS, labels)
    network.encoder.load_base(range(tokenizer.get_vocab_size()))
    return network, Batcher(Vocabulary(tokenizer), labels, TEACHER_WINDOWS)


def without_syntax(passage: Passage) -> Passage:
    """A treebank passage with its factuality alone, since the teacher teaches no parsing."""
    return Passage(passage.sentences, {"uds_ih2": passage.words["uds_ih2"]})


@torch.no_grad()
def teach(network: Network, batcher: Batcher, passage: Passage) -> dict[str, Taught]:
    """The teacher's view of a passage, for the tasks on which it has no labels."""
    network.eval()
    parts = defaultdict(list)
    for excerpt in excerpts(Passage(passage.sentences), random.Random(0)):
        with mixed_precision():
            for task, (words, targets) in _lessons(network, batcher, excerpt):
                if task not in passage.words:
                    parts[task].append((words + excerpt.offset, targets))
    return {task: Taught.joined(rows) for task, rows in parts.items()}


def _lessons(network: Network, batcher: Batcher, excerpt: Excerpt) -> Iterator[tuple[str, Taught]]:
    batch = batcher.batch([excerpt])
    vectors, sentence_of = batch_vectors(network, batch), batch.sentence_of

    def ask(head: str, task: str, rows: Sequence[Sequence[int]]) -> Taught:
        words = np.array(rows)
        scores = score(network.readers[head], task, vectors, words, np.array(sentence_of)).float()
        return Taught(words, scores.softmax(1).half().numpy())

    everything = [[word] for word in range(excerpt.size)]
    mentions = {
        t: ask("mentions", t, everything) for t in ("timebank_event", "aquaint_event", "time")
    }
    # The student finds times better than its teacher does.
    yield from ((task, lesson) for task, lesson in mentions.items() if task != "time")
    events = np.flatnonzero(mentions["timebank_event"].targets[:, 0] < 1 - EVENT_CHANCE).tolist()
    in_time = np.append(mentions["time"].targets[:, 0] < 0.5, False)
    times = np.flatnonzero(in_time[:-1] & ~in_time[1:]).tolist()
    forms = [
        f for sentence in excerpt.passage.sentences[excerpt.start : excerpt.stop] for f in sentence
    ]
    near = list(near_pairs(sorted({*events, *times}), set(events), sentence_of))
    directed = [
        pair
        for _, group in groupby(events, key=sentence_of.__getitem__)
        for pair in permutations(group, 2)
    ]
    questions: list[tuple[str, str, Sequence[Sequence[int]]]] = [
        ("modality", "sense", [[i] for i, form in enumerate(forms) if form.lower() in _MODALS]),
        # The student is also the better at SLINKs and ALINKs.
        ("subordination", "clink", directed),
        ("order", "start", [(a, b) for a, b in near if a != b and {a, b}.isdisjoint(times)]),
        ("order", "dense timeml", near),
    ]
    for head, tasks, rows in questions:
        if rows:
            yield from ((task, ask(head, task, rows)) for task in tasks.split())
