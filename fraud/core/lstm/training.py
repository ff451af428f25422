"""Training with Adam, stopping early and keeping the best checkpoint."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.optim.swa_utils import get_ema_multi_avg_fn

from fraud.core.arrays import Array
from fraud.core.evaluation.metrics import Confusion
from fraud.core.lstm.designs import BATCH, Design
from fraud.core.lstm.leanings import leanings_of
from fraud.core.lstm.network import Network
from fraud.core.lstm.pretrained import word_vectors
from fraud.core.lstm.tokens import Tokens, vocabulary_of
from fraud.core.progress import Advance

PARTS = 6  # of the training rows, each read with the leanings of the others


@dataclass(frozen=True)
class Epoch:
    training_loss: float
    loss: float  # this and the rest are on the validation rows
    accuracy: float
    f1: float


@dataclass(frozen=True)
class Trained:
    network: Network
    epochs: list[Epoch]
    kept: int  # the epoch, from 1


def train(
    design: Design,
    texts: Sequence[Tokens],
    fake: Array,
    training: Array,
    validation: Array,
    *,
    seed: int,
    on_epoch: Advance,
) -> Trained:
    """`training` and `validation` are row numbers. No other row is looked at."""
    torch.manual_seed(seed)
    random, taught = np.random.default_rng(seed), [texts[row] for row in training]
    network = Network(design, vocabulary_of(taught))
    if design.pretrained:
        network.vectors.requires_grad_(False).weight[1:] = word_vectors(design.pretrained, network.vocabulary)
    if design.leanings:
        network.leanings = torch.from_numpy(leanings_of(taught, fake[training]))
    average, follow = deepcopy(network), get_ema_multi_avg_fn(design.averaged)
    weights, averages = ([*each.parameters()][bool(design.pretrained) :] for each in (network, average))
    optimiser = torch.optim.Adam(weights, design.rate, fused=True)
    balance = torch.tensor(0.5 * len(training) / np.bincount(fake[training]), dtype=torch.float32)

    def loss_of(scores: torch.Tensor, rows: Array) -> torch.Tensor:
        return cross_entropy(scores, torch.tensor(fake[rows], dtype=scores.dtype), balance[fake[rows]])

    epochs: list[Epoch] = []
    best, best_merit, kept = average, -np.inf, design.earliest
    while len(epochs) < min(design.epochs, kept + design.patience):
        losses = []
        for rows in _batches(network, texts, fake, training, random):
            loss = torch.stack([loss_of(scores, rows) for scores in network([texts[row] for row in rows])]).mean()
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights, 1)
            optimiser.step()
            follow(averages, weights, 0)
            losses.append(loss.item())
        scores = average.score([texts[row] for row in validation])
        counts, lost = Confusion.of(fake[validation], scores >= 0), loss_of(torch.tensor(scores), validation).item()
        epochs.append(Epoch(float(np.mean(losses)), lost, counts.accuracy, counts.f1))
        merit = counts.f1 if design.watches == "f1" else -lost
        if len(epochs) >= design.earliest and merit > best_merit:
            best, best_merit, kept = deepcopy(average), merit, len(epochs)
        on_epoch(len(epochs), design.epochs)
    if design.leanings:  # the checkpoint is chosen, so the validation rows may be counted too
        known = np.concatenate([training, validation])
        best.leanings = torch.from_numpy(leanings_of([texts[row] for row in known], fake[known]))
    return Trained(best, epochs, kept)


def _batches(
    network: Network, texts: Sequence[Tokens], fake: Array, training: Array, random: np.random.Generator
) -> Iterator[Array]:
    """One epoch, with texts of like length together so that little time goes on padding."""
    for part in np.array_split(random.permutation(training), PARTS):
        if network.design.leanings:
            # Leanings that had counted these texts would give their labels away, as they never do for a new review.
            others = np.setdiff1d(training, part)
            network.leanings = torch.from_numpy(leanings_of([texts[row] for row in others], fake[others]))
        batches = np.array_split(part[np.argsort([len(texts[row]) for row in part])], -(-len(part) // BATCH))
        yield from (batches[place] for place in random.permutation(len(batches)))
