"""Word vectors from a pretrained transformer's input table. None of its layers is run."""

from collections.abc import Collection
from functools import cache
from typing import Any

import torch
from torch.nn.functional import layer_norm

from fraud.core.lstm.designs import WIDTH
from fraud.core.lstm.splits import CannotTrain


def word_vectors(model: str, words: Collection[str]) -> torch.Tensor:
    """Each word is the mean of its pieces."""
    tokenizer, table = _pieces(model)
    pieces = tokenizer(list(words), add_special_tokens=False)["input_ids"]
    return torch.stack([table[ids].sum(dim=0) / max(len(ids), 1) for ids in pieces])


@cache
def _pieces(model: str) -> tuple[Any, torch.Tensor]:
    from transformers import AutoModel, AutoTokenizer, logging  # seconds to import, and only training needs it

    logging.disable_progress_bar()
    try:
        tokenizer, network = AutoTokenizer.from_pretrained(model), AutoModel.from_pretrained(model)
    except (OSError, ValueError) as error:
        raise CannotTrain(
            f"{model} cannot be loaded. Name a folder with --vectors, or use --recipe.\n{error}"
        ) from error
    table = network.get_input_embeddings().weight.detach().float()
    if table.shape[1] < WIDTH:
        raise CannotTrain(f"the word vectors of {model} have fewer than {WIDTH} dimensions.")
    table = table - table.mean(dim=0)
    _, axes = torch.linalg.eigh(table.T @ table)
    return tokenizer, layer_norm(table @ axes[:, -WIDTH:], [WIDTH]) / 2
