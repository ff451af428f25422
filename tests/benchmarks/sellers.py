"""Ways to profile a seller, compared: python -m tests.benchmarks.sellers FOLDER

FOLDER holds sneakers/ and wardrobes/, each with its photos.csv. Encodings are kept beside them for the next run.
"""

import random
import sys
from functools import cache
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from PIL import Image, ImageDraw, ImageOps
from rich.progress import track
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold
from transformers import AutoModelForImageClassification

from fraud.core.photos import assess, encode, reused
from fraud.core.photos.codes import SCENE, code_of, unit, vectors_in
from fraud.core.photos.counterfeits import counterfeit_chances
from fraud.core.photos.encoder import as_seen, pixels_of
from fraud.core.photos.profiles import averager, owners_of, profiles_of
from fraud.core.photos.sellers import nearest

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
                objects.append(int(resnet()(torch.from_numpy(pixels_of([as_seen(image)]))).logits.argmax()))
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
        "Whitened mean": profiles_of(vectors, owner),
    }


def classifying(table, vectors, *, apart=False):
    """Five-fold cross-validation among the training sellers. `apart` keeps sellers who look alike in one fold."""
    table = table[table.split == "train"]
    vectors, owner = vectors[table.index], owners_of(table.seller_id)
    fake = (table.label == "fake").groupby(owner).first().to_numpy()
    plain, chances = unsupervised(table, vectors[:, :SCENE], owner), {}
    folds = StratifiedKFold(5, shuffle=True, random_state=0).split(fake, fake)
    if apart:
        looks = AgglomerativeClustering(30).fit_predict(plain["Whitened mean"])
        folds = StratifiedGroupKFold(5, shuffle=True, random_state=0).split(fake, fake, looks)
    for taught, hidden in track(list(folds), "Folds"):
        known = {seller: fake[seller] for seller in taught}
        drawn = tuned(vectors[:, :SCENE], owner, known)
        profiles = plain | {f"Fine-tuned clusters, K = {size}": clustered(drawn, owner, size) for size in SIZES}
        for name, profile in profiles.items():
            model = LogisticRegression(C=30, max_iter=1000).fit(profile[taught], fake[taught])
            chances.setdefault(name, np.zeros(len(fake)))[hidden] = model.predict_proba(profile[hidden])[:, 1]
        for name, rows in {"Photo by photo": vectors[:, :SCENE], "The same, with textures": vectors}.items():
            chances.setdefault(name, np.zeros(len(fake)))[hidden] = counterfeit_chances(rows, owner, known)[hidden]
    return {
        name: {"AUC": roc_auc_score(fake, p), "accuracy": np.mean((p > 0.5) == fake)} for name, p in chances.items()
    }


def linking(table, vectors):
    """Each person's photos are dealt to two accounts. How often is the nearest account the other one?"""
    table = table[table.groupby("seller_id").file.transform("size") >= 10].sample(frac=1, random_state=11)
    owner = owners_of(list(zip(table.seller_id, table.groupby("seller_id").cumcount() % 2, strict=True)))
    person = table.seller_id.groupby(owner).first().to_numpy()
    profiles = unsupervised(table, vectors[table.index, :SCENE], owner)
    return {name: np.mean(person[[like for like, _ in nearest(rows)]] == person) for name, rows in profiles.items()}


def held_out(table, codes):
    """The product itself, taught by the training sellers, on the others."""
    sellers = table.groupby("seller_id").first()
    fake, train = sellers.label == "fake", sellers.split == "train"
    findings = assess(codes, list(table.seller_id), fake[train].to_dict())
    chances = np.array([findings[seller].probability for seller in fake[~train].index])
    return {"AUC": roc_auc_score(fake[~train], chances), "accuracy": np.mean((chances > 0.5) == fake[~train])}


def edited(image, edits, rng):
    if "flip" in edits:
        image = ImageOps.mirror(image)
    if "rotate" in edits:
        image = image.rotate(rng.choice([-1, 1]) * rng.uniform(3, 22))
    if "crop" in edits:
        image = ImageOps.crop(image, tuple(int(side * rng.uniform(0, 0.2)) for side in image.size * 2))
    if "watermark" in edits:
        place, colour = (rng.randint(0, 30), rng.randint(10, image.height - 40)), rng.choice(["white", "red", "black"])
        ImageDraw.Draw(image).text(place, "cheap-kicks.example", font_size=rng.randint(14, 30), fill=colour)
    image.save(saved := BytesIO(), "JPEG", quality=rng.randint(35, 85))
    return Image.open(saved)


def reusing(folder, table, codes):
    """The share of edited copies traced to their original, and of contributors said to share with another."""
    rng, sellers, shares = random.Random(2024), list(table.seller_id), {}
    for edits in track(["flip", "rotate", "crop", "watermark", "flip rotate crop watermark"], "Edits"):
        originals = rng.sample(range(len(table)), 60)
        copies = encode([edited(Image.open(folder / table.file[photo]), edits, rng) for photo in originals])
        found = reused(codes + copies, sellers + ["copier"] * 60, only=range(len(codes), len(codes) + 60))
        shares[edits] = sum(originals[copy - len(codes)] == other for copy, other, _ in found) / 60
    accused = {sellers[photo] for match in reused(codes, sellers) for photo in match[:2]}
    return shares | {"strangers accused": len(accused) / len(set(sellers))}


def codes_of(folder, table, vectors):
    return [code_of(row, as_seen(Image.open(folder / file))) for row, file in zip(vectors, table.file, strict=True)]


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    sneakers, wardrobes = read(folder, "sneakers"), read(folder, "wardrobes")
    apart = pd.DataFrame(classifying(*sneakers, apart=True)).T.AUC
    results = pd.DataFrame(classifying(*sneakers)).T.assign(apart=apart, linked=pd.Series(linking(*wardrobes)))
    print(results.round(3).to_string(na_rep=""))
    print("Held-out sellers:", held_out(sneakers[0], codes_of(folder / "sneakers", *sneakers)))
    print("Reuse:", reusing(folder / "wardrobes", wardrobes[0], codes_of(folder / "wardrobes", *wardrobes)))
