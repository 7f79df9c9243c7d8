"""The training loop, with checkpoints that it resumes from."""

import logging
import random
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from training.batches import Batch, Batcher, excerpts, plan_round
from training.network import Network, score
from training.passages import NOTHING, Passage, Taught
from training.stages import Stage
from training.tasks import ARC_WEIGHT, PAIR_HEADS, SCORED, TAUGHT_WEIGHT, WORD_HEADS

log = logging.getLogger(__name__)

_WARM_UP_STEPS = 200
_CHECKPOINT_STEPS = 300
_LOSS_SCALE = 1 / 700
_DEV_EXCERPTS = 50


class Output(NamedTuple):
    task: str
    weight: float
    scores: Tensor
    gold: Tensor


def batch_vectors(network: Network, batch: Batch) -> Tensor:
    first, last = torch.tensor(batch.first), torch.tensor(batch.last)
    return network.word_vectors(torch.tensor(batch.pieces), batch.lengths, first, last)


def outputs(network: Network, batch: Batch) -> Iterator[Output]:
    """The network's scores beside the labels, for each task that the batch has labels for."""
    vectors, sentence_of = batch_vectors(network, batch), np.array(batch.sentence_of)
    for head, tasks in (WORD_HEADS | PAIR_HEADS).items():
        for task, weight in tasks.items():
            if labelled := batch.words.get(task) or batch.pairs.get(task):
                *ends, gold = zip(*labelled, strict=True)
                scores = score(network.readers[head], task, vectors, np.array(ends).T, sentence_of)
                yield Output(task, weight, scores, torch.tensor(gold))
            if taught := batch.taught.get(task):
                words, targets = Taught.joined(taught)
                scores = score(network.readers[head], task, vectors, words, sentence_of)
                yield Output(task, weight * TAUGHT_WEIGHT, scores, torch.tensor(targets).float())
    offsets = dict(batch.words.get("head", []))
    for window in batch.parsed:
        sentences = torch.tensor(sentence_of[window])
        scores = network.arcs(vectors[window.start : window.stop])
        scores = scores.masked_fill(sentences[None] != sentences[:, None], -1e4)
        heads = [word - window.start + offsets[word] for word in window]
        yield Output("head", ARC_WEIGHT, scores, torch.tensor(heads))


def _loss(output: Output) -> Tensor:
    scores = output.scores.float()
    if output.task in SCORED:
        loss = functional.mse_loss(scores[:, 0], output.gold.float().ravel(), reduction="sum")
    else:
        loss = functional.cross_entropy(scores, output.gold, reduction="sum")
    return loss * output.weight * _LOSS_SCALE


def mixed_precision() -> torch.autocast:
    # Without the instructions for it, bfloat16 is slower than float32.
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())


def batch_loss(network: Network, batch: Batch) -> Tensor:
    with mixed_precision():
        return torch.stack([_loss(output) for output in outputs(network, batch)]).sum()


def learned_weights(network: Network) -> dict[str, Tensor]:
    return {name: p for name, p in network.named_parameters() if p.requires_grad}


def fit(
    network: Network,
    batcher: Batcher,
    corpora: Mapping[str, Sequence[Passage]],
    stage: Stage,
    checkpoint: Path,
) -> Iterator[int]:
    """Train, from the checkpoint if there is one, yielding each round's number as it ends."""
    encoder = [p for p in network.encoder.parameters() if p.requires_grad]
    heads = [*network.heads.parameters(), *network.arcs.parameters()]
    optimizer = torch.optim.AdamW(
        [{"params": encoder}, {"params": heads}], betas=(0.9, 0.98), weight_decay=0.02, fused=True
    )
    done = 0
    if checkpoint.exists():
        state = torch.load(checkpoint)
        network.load_state_dict(network.state_dict() | state["network"])
        optimizer.load_state_dict(state["optimizer"])
        done = state["step"]
    plans = [plan_round(corpora, stage.shares, seed) for seed in range(stage.rounds)]
    steps = [(n, members) for n, plan in enumerate(plans, 1) for members in plan]
    started, pieces = time.monotonic(), 0
    for step, (number, members) in enumerate(steps[done:], done + 1):
        progress = min(step / _WARM_UP_STEPS, 1) * (1 - (step - 1) / len(steps))
        for group, rate in zip(optimizer.param_groups, stage.rates, strict=True):
            group["lr"] = rate * progress
        torch.manual_seed(step)
        batch = batcher.batch(members, random.Random(step))
        network.train()
        loss = batch_loss(network, batch)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_([*encoder, *heads], 2.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        pieces += len(batch.pieces)
        ends_round = step == len(steps) or steps[step][0] != number
        if step % _CHECKPOINT_STEPS == 0 or ends_round:
            state = {"network": learned_weights(network), "optimizer": optimizer.state_dict()}
            torch.save(state | {"step": step}, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
        if step % 100 == 0:
            speed = pieces / (time.monotonic() - started)
            log.info(
                "step %d of %d, loss %.2f, %.0f pieces/s", step, len(steps), loss.item(), speed
            )
        if ends_round:
            yield number


@torch.no_grad()
def dev_scores(
    network: Network,
    batcher: Batcher,
    corpora: Mapping[str, Sequence[Passage]],
    labels: Mapping[str, Sequence[str]],
) -> dict[str, float]:
    """A quick look at each output on a sample of dev: correlation, F1 beside `O`, or accuracy."""
    network.eval()
    results: dict[str, list[tuple[Tensor, Tensor]]] = defaultdict(list)
    for name, passages in corpora.items():
        chance = random.Random(0)
        members = [excerpt for passage in passages for excerpt in excerpts(passage, chance)]
        size = 1 if len(members) > len(passages) else 6
        for start in range(0, min(len(members), _DEV_EXCERPTS * size), size):
            with mixed_precision():
                for task, _, scores, gold in outputs(
                    network, batcher.batch(members[start : start + size])
                ):
                    guess = scores[:, 0].float() if task in SCORED else scores.argmax(1)
                    results[f"{name}/{task}"].append((guess, gold))
    figures = {}
    for key, parts in results.items():
        guess, gold = (torch.cat(side) for side in zip(*parts, strict=True))
        task = key.partition("/")[2]
        if task in SCORED:
            figure = torch.corrcoef(torch.stack([guess, gold.float()]))[0, 1]
        elif NOTHING in labels.get(task, ()):
            figure = (
                2 * ((guess == gold) & (gold > 0)).sum() / ((guess > 0).sum() + (gold > 0).sum())
            )
        else:
            figure = (guess == gold).float().mean()
        figures[key] = round(100 * float(figure), 1)
    return figures
