"""Ways to profile a seller, compared: python -m tests.benchmarks.sellers FOLDER

FOLDER holds sneakers/ and wardrobes/, each with its photos.csv. Encodings are kept beside them for the next run.
"""

import sys
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from PIL import Image
from rich.progress import track
from sklearn.cluster import KMeans
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold
from transformers import AutoModelForImageClassification

from fraud.core.photos import encode
from fraud.core.photos.codes import unit, vectors_in
from fraud.core.photos.encoder import pixels_of
from fraud.core.photos.profiles import averager, goods_profiles, owners_of, setting_profiles
from fraud.core.photos.sellers import counterfeit_chances, nearest

SIZES = (30, 100, 300, 1000)


@cache
def resnet():
    return AutoModelForImageClassification.from_pretrained("microsoft/resnet-50").eval()


def read(folder, name):
    """The photos, with the ImageNet label of each, and their vectors."""
    table, kept = pd.read_csv(folder / name / "photos.csv", dtype=str), folder / f"{name}.npz"
    if not kept.exists():
        codes, objects = [], []
        for file in track(table.file, f"Encoding {name}"):
            with Image.open(folder / name / file) as image, torch.inference_mode():
                codes += encode([image])
                objects.append(int(resnet()(torch.from_numpy(pixels_of([image.resize((224, 224))]))).logits.argmax()))
        np.savez(kept, vectors=vectors_in(codes), objects=objects)
    encoded = np.load(kept)
    return table.assign(object=encoded["objects"]), encoded["vectors"]


def histograms(labels, owner):
    return unit(pd.crosstab(owner, labels).to_numpy(dtype=float))


def clustered(vectors, owner, size):
    return histograms(KMeans(size, init="random", n_init=1, max_iter=20, random_state=0).fit_predict(vectors), owner)


def tuned(vectors, owner, known):
    """Vectors through a head, over the frozen network, that draws photos of one class of seller together."""
    torch.manual_seed(0)
    rows, everything = np.isin(owner, list(known)), torch.from_numpy(unit(vectors - vectors.mean(axis=0)))
    photos, kinds = everything[rows], torch.tensor([known[seller] for seller in owner[rows]])
    head = torch.nn.Sequential(torch.nn.Linear(photos.shape[1], 128), torch.nn.ReLU(), torch.nn.Linear(128, 32))
    optimiser = torch.optim.Adam(head.parameters())
    for _ in range(200):
        one, other = torch.randint(len(photos), (2, 128))
        related = torch.where(kinds[one] == kinds[other], 1, -1)
        optimiser.zero_grad()
        torch.nn.functional.cosine_embedding_loss(head(photos[one]), head(photos[other]), related).backward()
        optimiser.step()
    return unit(head(everything).detach().numpy())


def unsupervised(table, vectors, owner):
    return {
        "Object labels": histograms(table.object.to_numpy(), owner),
        **{f"Clusters, K = {size}": clustered(vectors, owner, size) for size in SIZES},
        "Mean vector": unit(averager(owner) @ vectors - vectors.mean(axis=0)),
        "Whitened mean": setting_profiles(vectors, owner),
        **{f"Kernel mean, K = {size}": goods_profiles(vectors, owner, size) for size in SIZES},
    }


def classifying(table, vectors):
    """Five-fold cross-validation among the training sellers."""
    table = table[table.split == "train"]
    vectors, owner = vectors[table.index], owners_of(table.seller_id)
    fake = (table.label == "fake").groupby(owner).first().to_numpy()
    plain, chances = unsupervised(table, vectors, owner), {}
    for taught, hidden in track(list(StratifiedKFold(5, shuffle=True, random_state=0).split(fake, fake)), "Folds"):
        known = {seller: fake[seller] for seller in taught}
        drawn = tuned(vectors, owner, known)
        profiles = plain | {f"Fine-tuned clusters, K = {size}": clustered(drawn, owner, size) for size in SIZES}
        for name, profile in profiles.items():
            chances.setdefault(name, np.zeros(len(fake)))[hidden] = counterfeit_chances(profile, known)[hidden]
    return {
        name: {"AUC": roc_auc_score(fake, p), "accuracy": np.mean((p > 0.5) == fake)} for name, p in chances.items()
    }


def linking(table, vectors):
    """Each person's photos are dealt to two accounts. How often is the nearest account the other one?"""
    table = table[table.groupby("seller_id").file.transform("size") >= 10].sample(frac=1, random_state=11)
    owner = owners_of(list(zip(table.seller_id, table.groupby("seller_id").cumcount() % 2, strict=True)))
    person = table.seller_id.groupby(owner).first().to_numpy()
    profiles = unsupervised(table, vectors[table.index], owner)
    return {name: np.mean(person[[like for like, _ in nearest(rows)]] == person) for name, rows in profiles.items()}


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    results = pd.DataFrame(classifying(*read(folder, "sneakers"))).T
    print(results.assign(linked=pd.Series(linking(*read(folder, "wardrobes")))).round(3).to_string(na_rep=""))
