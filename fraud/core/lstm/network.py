"""Word vectors, two LSTM layers and one output, with what they need to read a text."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from fraud.core.arrays import Array
from fraud.core.lstm.designs import BATCH, DROPOUT, LAYERS, UNITS, WIDTH, Design
from fraud.core.lstm.tokens import ORDERS, SLOTS, Tokens


class Member(nn.Module):
    """One of the LSTMs whose answers are averaged."""

    def __init__(self, design: Design) -> None:
        super().__init__()
        self.pooled = design.pooled
        self.lstm = nn.LSTM(WIDTH + ORDERS * design.leanings, UNITS, LAYERS, dropout=DROPOUT, batch_first=True)
        self.dropout = nn.Dropout(DROPOUT)
        self.out = nn.Linear(UNITS, 1)

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        # Padding comes last, so it never reaches a state that is read. Packing would forgo the fast CPU kernel.
        states, _ = self.lstm(inputs)
        if self.pooled:
            real = torch.arange(states.shape[1]) < lengths[:, None]
            # Between a mean and a sum, since a longer text holds more evidence. At 50 tokens it is the mean.
            summary = (states * real[..., None]).sum(dim=1) / (50 * lengths[:, None]).sqrt()
        else:
            summary = states[torch.arange(len(lengths)), lengths - 1]
        return self.out(self.dropout(summary))[:, 0]


class Network(nn.Module):
    leanings: Tensor

    def __init__(self, design: Design, vocabulary: dict[str, int]) -> None:
        super().__init__()
        self.design, self.vocabulary = design, vocabulary
        self.seen: set[int] = set()
        self.vectors = nn.Embedding(len(vocabulary) + 1, WIDTH)
        nn.init.uniform_(self.vectors.weight, -0.05, 0.05)
        self.register_buffer("leanings", torch.zeros(SLOTS * design.leanings))
        self.members = nn.ModuleList(Member(design) for _ in range(design.members))
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, texts: Sequence[Tokens]) -> Tensor:
        """Each member's log-odds of fake at even base rates. In training each has its own dropout."""
        lengths = torch.tensor([len(text) for text in texts])
        return torch.stack([member(self._inputs(texts), lengths) for member in self.members])

    def _inputs(self, texts: Sequence[Tokens]) -> Tensor:
        numbers = [torch.tensor([self.vocabulary.get(word, 0) for word in text.words]) for text in texts]
        inputs = self.vectors(pad_sequence(numbers, batch_first=True))
        if self.training:  # one mask for a whole text, which is also far quicker to draw
            inputs = inputs * self.dropout(torch.ones(len(texts), 1, WIDTH))
        if self.design.leanings:
            grams = pad_sequence([torch.from_numpy(text.grams) for text in texts], batch_first=True)
            inputs = torch.cat([inputs, 4 * self.leanings[grams]], dim=2)  # three inputs must be heard among 131
        return inputs * nn.functional.dropout(torch.ones(*inputs.shape[:2], 1), self.design.word_dropout, self.training)

    @torch.no_grad()
    def score(self, texts: Sequence[Tokens]) -> Array:
        self.eval()
        scores, order = np.zeros(len(texts)), np.argsort([len(text) for text in texts])
        for start in range(0, len(texts), BATCH):
            rows = order[start : start + BATCH]
            scores[rows] = self([texts[row] for row in rows]).mean(dim=0).numpy()
        return scores

    def explain(self, text: Tokens, steps: int = 16) -> Array:
        """Each token's share of the log-odds, by integrated gradients (Sundararajan, Taly and Yan, 2017)."""
        self.eval()
        inputs = self._inputs([text]).detach()
        path = (inputs * (torch.arange(steps)[:, None, None] + 0.5) / steps).requires_grad_()
        answers = torch.stack([member(path, torch.full([steps], len(text))) for member in self.members])
        (slopes,) = torch.autograd.grad(answers.mean(dim=0).sum(), path)
        return (slopes.mean(dim=0) * inputs[0]).sum(dim=1).numpy()

    def remember(self, texts: Array) -> None:
        """Note the texts whose labels shaped it."""
        self.seen = {*map(_checksum, texts)}

    def has_seen(self, text: str) -> bool:
        return _checksum(text) in self.seen

    def dump(self) -> bytes:
        """As safetensors, which unlike a pickle cannot run code when it is read."""
        about = json.dumps([asdict(self.design), list(self.vocabulary), sorted(self.seen)]).encode()
        tensors = self.state_dict() | {"about": torch.frombuffer(bytearray(about), dtype=torch.uint8)}
        return safetensors.torch.save(tensors)

    @classmethod
    def load(cls, data: bytes) -> "Network":
        tensors = safetensors.torch.load(data)
        design, words, seen = json.loads(tensors.pop("about").numpy().tobytes())
        network = cls(Design(**design), {word: number for number, word in enumerate(words, 1)})
        network.load_state_dict(tensors)
        network.seen = set(seen)
        return network


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
