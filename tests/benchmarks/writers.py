"""The detector of machine writing on unseen writers and in each language: python -m tests.benchmarks.writers FOLDER"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from rich.progress import track

from fraud.core.text.machine import MODERN, OLD, shipped_judge
from fraud.core.text.words import Text
from fraud.core.training.machine import PEOPLE, gather, learn

WRITERS = ("deepseek", "lfm", "gpt4", "gpt2")


def read(folder, split, name):
    table = pd.read_csv(folder / f"{name}.csv.gz", dtype=str, keep_default_na=False)
    return table[table.split == split]


def margins(judge, rows):
    return pd.Series([judge.margin(Text(f"\n{text}")) for text in rows.text], index=rows.index)


def without(writer, train):
    if writer == "gpt2":
        return learn(train[train.writer != writer], heads=[MODERN])
    # GPT-4 wrote only of hotels. With the guests left in, any hotel would be learned as a sign of a person.
    gone = [writer, "guest"] if writer == "gpt4" else [writer]
    return learn(train[~(train.writer.isin(gone) & (train.language == "English"))], heads=[OLD, MODERN])


def by_writer(train, test):
    test = test[test.language == "English"]
    shipped, shoppers, figures = margins(shipped_judge(), test), test.writer == "person", {}
    for writer in track(WRITERS, "Leaving each writer out"):
        unseen, own = margins(without(writer, train), test).fillna(-np.inf), test.writer == writer
        figures[writer] = {
            "texts": own.sum(),
            "caught, shipped": (shipped[own] >= 0).mean(),
            "caught, left out": (unseen[own] >= 0).mean(),
            "shoppers flagged, left out": (unseen[shoppers] >= 0).mean(),
            "caught at 1%, left out": (unseen[own] > unseen[shoppers].quantile(0.99)).mean(),
        }
    return pd.DataFrame(figures).T


def by_language(test):
    hotels = test[test.writer.isin(["guest", "gpt4"])]
    margin, person = margins(shipped_judge(), hotels), hotels.writer.isin(PEOPLE)
    columns = {
        "guests flagged": (margin >= 0)[person],
        "guests not judged": margin.isna()[person],
        "GPT-4 caught": (margin >= 0)[~person],
    }
    shares = {name: column.groupby(hotels.language).mean() for name, column in columns.items()}
    return pd.DataFrame({"guests": person.groupby(hotels.language).sum()} | shares)


if __name__ == "__main__":
    train, test = (gather(partial(read, Path(sys.argv[1]), split)) for split in ("train", "test"))
    print(by_language(test).round(3).to_string(), end="\n\n")
    print(by_writer(train, test).round(3).to_string())
