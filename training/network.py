"""The encoder and its heads, in PyTorch."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from tempgraph.extract.distances import DISTANCES, Indices, pair_distances
from tempgraph.extract.windows import MAX_PIECES
from training.encoder_graph import NORM_EPSILON
from training.tasks import PAIR_HEADS, SCORED, WORD_HEADS

_ATTENTION_HEADS = 12
_HIDDEN = {"tags": 192, "mentions": 256, "modality": 192, "relations": 128}
_PAIR_HIDDEN = 192
_ARC_HIDDEN = 256
_FARTHEST_ARC = 16
_SHAPE_STEP = 32
_DROPOUT = 0.1
_MASK_POOL = 1 << 23


class Base(NamedTuple):
    """A published BERT-like encoder, and how its file names and numbers things."""

    name: str
    width: int
    prefix: str = ""
    first_position: int = 0
    epsilon: float = NORM_EPSILON

    @property
    def head_size(self) -> int:
        return self.width // _ATTENTION_HEADS


STUDENT = Base("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 384)
TEACHER = Base("FacebookAI/roberta-base", 768, "roberta.", first_position=2, epsilon=1e-5)


@cache
def _mask_pool(dtype: torch.dtype) -> Tensor:
    noise = torch.rand(_MASK_POOL, generator=torch.Generator().manual_seed(0))
    return ((noise > _DROPOUT) / (1 - _DROPOUT)).to(dtype)


def _drop(values: Tensor, training: bool) -> Tensor:
    """Dropout with masks cut from a pool, since drawing them anew is slow on a CPU."""
    if not training:
        return values
    start = int(torch.randint(_MASK_POOL - values.numel(), ()))
    return values * _mask_pool(values.dtype)[start : start + values.numel()].view(values.shape)


class _Layer(nn.Module):
    def __init__(self, base: Base) -> None:
        super().__init__()
        width, epsilon = base.width, base.epsilon
        self.head_size = base.head_size
        self.attention = nn.Linear(width, 3 * width)
        self.mix = nn.Linear(width, width)
        self.mix_norm = nn.LayerNorm(width, eps=epsilon)
        self.widen = nn.Linear(width, 4 * width)
        self.narrow = nn.Linear(4 * width, width)
        self.norm = nn.LayerNorm(width, eps=epsilon)

    def forward(self, hidden: Tensor, lengths: list[int]) -> Tensor:
        attended = []
        windows = self.attention(hidden).float().split(lengths)
        # On matrices this small, float32 attention is faster than bfloat16.
        with torch.autocast("cpu", enabled=False):
            for window in windows:
                parts = window.view(1, len(window), 3, -1, self.head_size).permute(2, 0, 3, 1, 4)
                heads = functional.scaled_dot_product_attention(*parts.unbind())
                attended.append(heads.transpose(1, 2).reshape(len(window), -1))
        hidden = self.mix_norm(hidden + _drop(self.mix(torch.cat(attended)), self.training))
        change = self.narrow(functional.gelu(self.widen(hidden)))
        output: Tensor = self.norm(hidden + _drop(change, self.training))
        return output


class Encoder(nn.Module):
    """A BERT encoder over windows laid end to end, so that no time goes on padding."""

    def __init__(self, base: Base, pieces: int, layers: int) -> None:
        super().__init__()
        self.base = base
        width, epsilon = base.width, base.epsilon
        self.pieces = nn.Embedding(pieces, width).requires_grad_(False)
        self.positions = nn.Embedding(MAX_PIECES, width)
        self.norm = nn.LayerNorm(width, eps=epsilon)
        self.blocks = [_Layer(base) for _ in range(layers)]
        self.layers = nn.ModuleList(self.blocks)

    def forward(self, pieces: Tensor, lengths: list[int]) -> Tensor:
        # A filler window keeps the matrix shapes few, so that their kernels are compiled once.
        filler = _SHAPE_STEP - len(pieces) % _SHAPE_STEP
        pieces, lengths = functional.pad(pieces, (0, filler)), [*lengths, filler]
        positions = torch.cat([torch.arange(length) for length in lengths])
        hidden = _drop(self.norm(self.pieces(pieces) + self.positions(positions)), self.training)
        for layer in self.layers:
            hidden = layer(hidden, lengths)
        return hidden

    def load_base(self, rows: Sequence[int]) -> None:
        """Take the lower layers, and the kept pieces, of the published model."""
        published = load_file(hf_hub_download(self.base.name, "model.safetensors"))
        base = {name.removeprefix(self.base.prefix): value for name, value in published.items()}
        state = {
            "pieces.weight": base["embeddings.word_embeddings.weight"][list(rows)],
            "positions.weight": base["embeddings.position_embeddings.weight"][
                self.base.first_position :
            ]
            + base["embeddings.token_type_embeddings.weight"][0],
        }
        names = {
            "attention": [f"attention.self.{part}" for part in ("query", "key", "value")],
            "mix": ["attention.output.dense"],
            "mix_norm": ["attention.output.LayerNorm"],
            "widen": ["intermediate.dense"],
            "narrow": ["output.dense"],
            "norm": ["output.LayerNorm"],
        }
        for kind in ("weight", "bias"):
            state[f"norm.{kind}"] = base[f"embeddings.LayerNorm.{kind}"]
            for index in range(len(self.layers)):
                for ours, theirs in names.items():
                    parts = [base[f"encoder.layer.{index}.{part}.{kind}"] for part in theirs]
                    state[f"layers.{index}.{ours}.{kind}"] = torch.cat(parts)
        self.load_state_dict(state)


class WordHead(nn.Module):
    """Scores for each word, one output for each task."""

    def __init__(self, width: int, hidden: int, sizes: Mapping[str, int]) -> None:
        super().__init__()
        self.hidden = nn.Linear(width, hidden)
        self.outputs = nn.ModuleDict({task: nn.Linear(hidden, n) for task, n in sizes.items()})

    def features(self, vectors: Tensor) -> Tensor:
        return _drop(functional.relu(self.hidden(vectors)), self.training)

    def forward(self, vectors: Tensor) -> tuple[Tensor, ...]:
        features = self.features(vectors)
        return tuple(output(features) for output in self.outputs.values())


class PairHead(nn.Module):
    """Scores for pairs of words, one output for each task."""

    def __init__(self, width: int, hidden: int, sizes: Mapping[str, int]) -> None:
        super().__init__()
        self.left = nn.Linear(width, hidden)
        self.right = nn.Linear(width, hidden)
        self.joint = nn.Linear(3 * hidden, hidden)
        self.distances = nn.Embedding(DISTANCES, hidden)
        nn.init.normal_(self.distances.weight, std=0.1)
        self.outputs = nn.ModuleDict({task: nn.Linear(hidden, n) for task, n in sizes.items()})

    def features(self, vectors: Tensor, left: Tensor, right: Tensor, distances: Tensor) -> Tensor:
        first = _drop(functional.leaky_relu(self.left(vectors), 0.1)[left], self.training)
        second = _drop(functional.leaky_relu(self.right(vectors), 0.1)[right], self.training)
        joint = self.joint(torch.cat([first, second, first * second], dim=1))
        return functional.relu(joint + self.distances(distances))

    def forward(
        self, vectors: Tensor, left: Tensor, right: Tensor, distances: Tensor
    ) -> tuple[Tensor, ...]:
        features = self.features(vectors, left, right, distances)
        return tuple(output(features) for output in self.outputs.values())


class ArcHead(nn.Module):
    """For each word, a score for each word as its head. A root is its own head."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.dependent = nn.Linear(width, _ARC_HIDDEN)
        self.head = nn.Linear(width, _ARC_HIDDEN)
        self.bilinear = nn.Linear(_ARC_HIDDEN, _ARC_HIDDEN)
        self.offsets = nn.Linear(_ARC_HIDDEN, 2 * _FARTHEST_ARC + 1)

    def forward(self, vectors: Tensor) -> Tensor:
        dependents = _drop(functional.leaky_relu(self.dependent(vectors), 0.1), self.training)
        heads = _drop(functional.leaky_relu(self.head(vectors), 0.1), self.training)
        positions = torch.arange(vectors.shape[0])
        offsets = (positions[None] - positions[:, None]).clamp(-_FARTHEST_ARC, _FARTHEST_ARC)
        by_offset: Tensor = self.offsets(dependents).gather(1, offsets + _FARTHEST_ARC)
        scores: Tensor = self.bilinear(dependents) @ heads.T
        return scores * 0.25 + by_offset


class Network(nn.Module):
    """One encoder, read by every head."""

    def __init__(
        self, base: Base, pieces: int, layers: int, labels: Mapping[str, Sequence[str]]
    ) -> None:
        super().__init__()
        self.encoder = Encoder(base, pieces, layers)
        self.arcs = ArcHead(base.width)
        self.readers = {
            name: new_head(name, base.width, labels) for name in WORD_HEADS | PAIR_HEADS
        }
        self.heads = nn.ModuleDict(self.readers)

    def word_vectors(
        self, pieces: Tensor, lengths: list[int], first: Tensor, last: Tensor
    ) -> Tensor:
        """A word's first piece carries its stem and its last piece its inflection."""
        hidden: Tensor = self.encoder(pieces, lengths)
        return _drop(hidden[first] + hidden[last], self.training)


def new_head(name: str, width: int, labels: Mapping[str, Sequence[str]]) -> WordHead | PairHead:
    kind = WordHead if name in WORD_HEADS else PairHead
    sizes = {task: len(labels[task]) for task in (WORD_HEADS | PAIR_HEADS)[name]}
    return kind(width, _HIDDEN.get(name, _PAIR_HIDDEN), sizes)


def commitment_head() -> WordHead:
    return WordHead(2 * STUDENT.width, _PAIR_HIDDEN, dict.fromkeys(SCORED, 1))


def score(
    head: WordHead | PairHead, task: str, vectors: Tensor, words: Indices, sentence_of: Indices
) -> Tensor:
    """One task's scores for each row of `words`, which is a word or a pair."""
    if isinstance(head, WordHead):
        features = head.features(vectors[words[:, 0]])
    else:
        used, ends = np.unique(words.T, return_inverse=True)
        distances = torch.tensor(pair_distances(words[:, 0], words[:, 1], sentence_of))
        rows = torch.tensor(ends)
        features = head.features(vectors[used], rows[0], rows[1], distances)
    scores: Tensor = head.outputs[task](features)
    return scores
