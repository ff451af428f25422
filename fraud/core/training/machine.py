"""Builds the weights and thresholds that the detector of machine writing ships with."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC

from fraud.core.arrays import Array
from fraud.core.text import machine
from fraud.core.text.machine import ABROAD, BITS, COMMON, LANGUAGES, MODERN, OLD, Judge, Passage, Vocabulary
from fraud.core.text.words import Text

PEOPLE = ("person", "guest", "musician")
FOLDS = 5
# The share of people that each head may flag out of fold. English has two heads, and 1% to spend in all.
FALSE_ALARMS = {OLD: 0.0045, MODERN: 0.004, ABROAD: 0.005}
# How far the bar follows people's scores down with length: all the way suits unseen writers, and not at all known ones.
LENGTH_ALLOWANCE = 0.5
# The share of a language's texts that are too unusual to judge. The others are known only from hotel reviews.
UNUSUAL = {"English": 0.002, "Chinese": 0.002}
UNUSUAL_ELSEWHERE = 0.03


def build(read: Callable[[str], pd.DataFrame]) -> None:
    """`read` gives a data set's train rows."""
    judge = learn(gather(read))
    np.savez_compressed(
        machine.FILE,
        allow_pickle=False,
        common=judge.vocabulary.common,
        floors=judge.vocabulary.floors,
        weights=judge.weights,
        lines=judge.lines,
    )


def gather(read: Callable[[str], pd.DataFrame]) -> pd.DataFrame:
    """Every text, with its writer and language."""
    hotels = read("machine_written_languages")
    tables = [
        read("machine_written").assign(language="English"),
        hotels.assign(writer=np.where(hotels.label == "fake", "gpt4", "guest")),
        read("honest_reviews").assign(language="English", writer="musician"),
    ]
    return pd.concat(tables, ignore_index=True)[["text", "writer", "language"]]


def learn(rows: pd.DataFrame, heads: Sequence[int] = (OLD, MODERN, ABROAD)) -> Judge:
    """A head that is not among `heads` never flags."""
    rows = rows.assign(passage=np.array([Passage(Text(f"\n{text}")) for text in rows.text]))
    rows = rows[[len(passage.word_slots) >= machine.FEWEST_WORDS for passage in rows.passage]]
    vocabulary = _vocabulary(rows)
    languages = rows.language.map(LANGUAGES.index).to_numpy()
    matrix = _matrix(rows.passage, vocabulary.ranks, languages)
    sizes = np.log([len(passage.tokens) for passage in rows.passage])
    person, old = rows.writer.isin(PEOPLE).to_numpy(), (rows.writer == "gpt2").to_numpy()
    english = (rows.language == "English").to_numpy()
    # No generated text is about instruments, so those reviews are too easy to set a threshold by.
    typical = person & (rows.writer != "musician").to_numpy()

    weights = np.zeros((len(FALSE_ALARMS), matrix.shape[1]), dtype=np.int8)
    lines = np.tile([0, -np.inf, 0], (len(LANGUAGES), len(FALSE_ALARMS), 1))
    taught_by = {OLD: english & (person | old), MODERN: english & ~old, ABROAD: ~english}
    for head in heads:
        used = taught_by[head]
        exact, bias = _fit(matrix[used], ~person[used])
        step = abs(exact).max() / 127
        weights[head] = np.round(exact / step)
        scores = _out_of_fold(matrix[used], ~person[used])[typical[used]] - bias
        lines[:, head] = _lines(scores, sizes[used & typical], languages[used & typical], FALSE_ALARMS[head])
        lines[:, head, 0] *= step
    return Judge(vocabulary, weights, lines)


def _vocabulary(rows: pd.DataFrame) -> Vocabulary:
    groups = [rows.passage[rows.language == language] for language in LANGUAGES]
    counts = [np.bincount(np.concatenate([np.unique(passage.word_slots) for passage in group])) for group in groups]
    common = np.array([np.argsort(-count, kind="stable")[:COMMON] for count in counts], dtype=np.int32)
    lenient = Vocabulary(common, np.zeros(len(LANGUAGES)))
    floors = []
    for language, group in enumerate(groups):
        shares = np.array([lenient.shares(passage) for passage in group])
        own = shares[shares.argmax(axis=1) == language, language]  # some guests wrote in another language
        floors.append(np.quantile(own, UNUSUAL.get(LANGUAGES[language], UNUSUAL_ELSEWHERE)))
    return Vocabulary(common, np.array(floors))


def _matrix(passages: pd.Series, ranks: Array, languages: Array) -> csr_matrix:
    pairs = zip(passages, languages, strict=True)
    columns, values = zip(*(machine.vector(passage.grams(ranks[language])) for passage, language in pairs), strict=True)
    starts = np.cumsum([0, *map(len, columns)])
    shape = (len(columns), len(machine.SIZES) << BITS)
    return csr_matrix((np.concatenate(values), np.concatenate(columns), starts), shape=shape)


def _fit(matrix: csr_matrix, generated: Array) -> tuple[Array, float]:
    """Weights and bias of a linear SVM on features scaled by their Naive Bayes ratios (Wang and Manning, 2012)."""
    people, machines = (matrix[side].getnnz(axis=0) for side in (~generated, generated))
    ratio = np.log((machines + 1) / (machines + 1).sum() / ((people + 1) / (people + 1).sum()))
    scale = np.sqrt(abs(ratio)) * (people + machines > 1)
    scaled = csr_matrix((matrix.data * scale[matrix.indices], matrix.indices, matrix.indptr), shape=matrix.shape)
    svm = LinearSVC(dual=True, tol=0.05, random_state=0).fit(scaled, generated)
    return svm.coef_[0] * scale, svm.intercept_[0]


def _out_of_fold(matrix: csr_matrix, generated: Array) -> Array:
    scores, folds = np.zeros(len(generated)), np.arange(len(generated)) % FOLDS
    for fold in range(FOLDS):
        weights, bias = _fit(matrix[folds != fold], generated[folds != fold])
        scores[folds == fold] = matrix[folds == fold] @ weights + bias
    return scores


def _lines(scores: Array, sizes: Array, languages: Array, false_alarms: float) -> Array:
    """Each language's row of Judge.lines, from people's scores. Short texts score higher, so their bar is higher."""
    lines, standard = np.zeros((len(LANGUAGES), 3)), np.zeros(len(scores))
    for language in np.unique(languages):
        own = languages == language
        slope = LENGTH_ALLOWANCE * np.polyfit(sizes[own], scores[own], 1)[0]
        intercept = np.mean(scores[own] - slope * sizes[own])
        rest = scores[own] - intercept - slope * sizes[own]
        lines[language], standard[own] = np.array([1, -intercept, -slope]) / rest.std(), rest / rest.std()
    # One language has too few people to place so rare a quantile, so they are pooled.
    lines[:, 1] -= np.quantile(standard, 1 - false_alarms)
    return lines
