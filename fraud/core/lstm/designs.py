"""The two ways to build the network. docs/lstm.md compares them."""

from dataclasses import dataclass

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
VOCABULARY = 20_000  # words
LONGEST = 400  # tokens
WIDTH = 128  # of a word's vector
UNITS = 64
LAYERS = 2
DROPOUT = 0.4
BATCH = 32


@dataclass(frozen=True)
class Design:
    name: str
    rate: float  # Adam's step
    epochs: int  # at most
    patience: int  # epochs without a better validation figure
    watches: str  # that figure: "f1" or "loss"
    earliest: int = 1  # epoch that may be kept; a small validation set can flatter an unfinished network
    pretrained: str = ""  # the model, by name or folder, whose word vectors are used and not trained further
    leanings: bool = False  # each token also says how its n-grams lean in the training labels
    pooled: bool = False  # the verdict reads all states, not the last
    members: int = 1  # LSTMs, trained side by side from different starts
    word_dropout: float = 0.0
    averaged: float = 0.0  # the decay of a running average of the weights, which is what is validated and kept


RECIPE = Design("recipe", rate=0.001, epochs=30, patience=5, watches="f1")
IMPROVED = Design(
    "improved",
    rate=0.003,
    epochs=12,
    patience=3,
    watches="loss",
    earliest=6,
    pretrained=PRETRAINED,
    leanings=True,
    pooled=True,
    members=3,
    word_dropout=0.05,
    averaged=0.97,
)
