import csv
import json
import random
from dataclasses import replace
from io import StringIO

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from fraud import learning, tasks
from fraud.core.learning import refit
from fraud.core.lstm.designs import IMPROVED, RECIPE
from fraud.core.lstm.splits import Corpus
from fraud.core.naive_bayes import Labelled
from fraud.core.shipping import dump_model, shipped_model
from fraud.core.text.words import Text
from fraud.deep import has_deep
from fraud.lab.lstm import _network, keep_lstm, lstm_reading
from fraud.models import ModelVersion
from fraud.models.lstm import Lstm
from fraud.policy import use_version
from fraud.scoring.reviews import score_pending
from fraud.slow_tasks.lstm import train_on_decisions
from tests.factories import approve_review, make_moderator, make_product, post_review, reject_review

pytestmark = [pytest.mark.deep, pytest.mark.skipif(not has_deep(), reason="needs the deep extra")]

COMMAND = "fraud.management.commands.train_lstm"
PLAIN = "the kettle lid spout handle boils water in a few minutes".split()
FAKE, GENUINE = ("the kettle boils water" + word * 4 for word in (" luxurious", " limescale"))


def examples(count):
    rng = random.Random(0)
    return [(" ".join(rng.sample(PLAIN, 4) + [("limescale", "luxurious")[n % 2]] * 5), n % 2) for n in range(count)]


def corpus_of(count, authors=None):
    texts, fake = zip(*examples(count), strict=True)
    return Corpus.of(np.array(texts, dtype=object), np.array(fake), np.full(count, -1) if authors is None else authors)


def as_file(folder, rows):
    with (folder / "reviews.csv").open("w", newline="") as file:
        lines = [(text, ("genuine", "fake")[fake], *rest) for text, fake, *rest in rows]
        csv.writer(file).writerows([("text", "label", "fold")[: len(lines[0])], *lines])
    return folder / "reviews.csv"


def train_lstm(*arguments):
    call_command("train_lstm", *arguments, stdout=StringIO(), stderr=StringIO())


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    import torch

    torch.set_num_threads(1)
    monkeypatch.setattr(f"{COMMAND}.RECIPE", replace(RECIPE, rate=0.01, epochs=3))
    monkeypatch.setattr(f"{COMMAND}.IMPROVED", replace(IMPROVED, rate=0.01, epochs=8, averaged=0.5))
    _network.cache_clear()  # tests reuse ids


@pytest.fixture
def vectors(monkeypatch):
    """In place of the download."""
    import torch

    def tokenizer(words, **_):
        return {"input_ids": [[*word.encode()] for word in words]}

    table = torch.randn(256, 128, generator=torch.Generator().manual_seed(0))
    monkeypatch.setattr("fraud.core.lstm.pretrained._pieces", lambda model: (tokenizer, table))


def test_the_split_is_80_10_10_with_even_labels_and_each_author_on_one_side():
    corpus = corpus_of(400, authors=np.arange(400) % 200)
    sides = vars(corpus.held_out(seed=1)[0]).values()
    assert [np.bincount(corpus.fake[rows]).tolist() for rows in sides] == [[160, 160], [20, 20], [20, 20]]
    assert sum(len(set(corpus.group[rows])) for rows in sides) == 200


def test_cross_validation_tests_each_fold_without_its_labels_and_needs_no_database(tmp_path, vectors):
    # The two folds disagree on what the telling words mean, so a model that saw only the other does worse than chance.
    rows = [(text, fake ^ (n >= 60), n >= 60) for n, (text, fake) in enumerate(examples(120))]
    train_lstm(as_file(tmp_path, rows), "--cross-validate", "--report", tmp_path / "report.json")
    report = json.loads((tmp_path / "report.json").read_text())
    wrong = {"accuracy": 0, "precision": 0, "recall": 0, "f1": 0, "confusion_matrix": [[0, 60], [60, 0]]}
    assert report["baseline"] == wrong
    assert report["lstm"].keys() == wrong.keys()
    assert report["lstm"]["accuracy"] < 0.3


def test_the_recipe_learns_and_its_page_has_curves_and_matrices(tmp_path):
    train_lstm(as_file(tmp_path, examples(100)), "--recipe", "--report", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert '<th scope="row">LSTM</th><td>1.000</td>' in page
    assert (page.count('<figure class="chart">'), page.count(": confusion matrix</h2>")) == (4, 2)


@pytest.mark.parametrize("pooled", [False, True])
def test_a_score_depends_on_word_order_and_not_on_padding_or_storage(pooled):
    from fraud.core.lstm.network import Network
    from fraud.core.lstm.tokens import Tokens

    network = Network(replace(RECIPE, pooled=pooled), {"not": 1, "best": 2})
    network.vectors.weight.data.normal_()
    one, other, long = (Tokens.of(Text(text)) for text in ("not the best", "the best not", "best " * 900))
    together = Network.load(network.dump()).score([one, other, long])
    assert together[0] == pytest.approx(network.score([one])[0], abs=1e-6)
    assert together[0] != together[1]
    assert len(long) == 400


@pytest.mark.parametrize(
    ("rows", "flags", "cause"),
    [
        (examples(30), [], "15 fake and 15 genuine"),
        ([(*row, 1) for row in examples(60)], ["--cross-validate"], "it names 1"),
        ([(*row, "") for row in examples(60)], ["--cross-validate"], "empty in 60"),
        ([(FAKE, 1), (GENUINE, 0)] * 30, [], "10 different authors or texts"),
        (examples(60), ["--report", "report.pdf"], "must end in .json or .html"),
    ],
)
def test_bad_input_is_refused_with_its_cause(tmp_path, rows, flags, cause):
    with pytest.raises(CommandError, match=cause):
        train_lstm(as_file(tmp_path, rows), *flags)


def test_a_file_whose_texts_are_under_another_name_is_told_how_to_map_them(tmp_path):
    (path := tmp_path / "reviews.csv").write_text("review,label\nThe lid is stiff,genuine\n")
    with pytest.raises(CommandError, match=r"no row has a text.*--map text="):
        train_lstm(path)


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setattr("fraud.deep.find_spec", lambda name: None)
    with pytest.raises(CommandError, match=r"pip install '.\[deep\]'"):
        train_lstm()


@pytest.mark.django_db
def test_an_lstm_trained_on_decisions_reads_in_the_lab_and_in_verdicts_that_use_it(vectors, monkeypatch):
    moderator, product = make_moderator(), make_product()
    reviews = [(post_review(product, text=text), fake) for text, fake in examples(40)]
    score_pending()
    for review, fake in reviews:
        if fake:
            reject_review(review=review, moderator=moderator, reason="fake")
        else:
            approve_review(review=review, moderator=moderator)
    assert lstm_reading(FAKE) is None
    train_on_decisions()

    assert lstm_reading(FAKE)["probability"] > 0.5 > lstm_reading(GENUINE)["probability"]
    start, end, _ = max(lstm_reading(FAKE)["highlights"], key=lambda mark: mark[2])
    assert FAKE[start:end] == "luxurious"
    assert [lstm_reading(text) for text in ("", "luxurious", "ganz andere Worte hier")] == [None] * 3
    lstm = Lstm.objects.get()
    unseen = ~np.isnan(learning.lstm_evidence(lstm.pk, learning.decided_texts()[0]))
    assert unseen.sum() == lstm.report["tested"] == 4

    def measured():
        tasks.score_review((review := post_review(product, text=FAKE)).pk)
        return review.verdicts.get().measurements

    assert "lstm_score" not in measured()
    data = dump_model(shipped_model()) | {"lstm": lstm.pk}
    use_version(version=ModelVersion.objects.create(data=data, decisions=0, last_decision=0, trial={}, passed=True))
    later = [keep_lstm(weights=b"", source="", report={}) for _ in range(3)]
    assert list(Lstm.objects.order_by("pk")) == [lstm, *later[1:]]
    assert measured()["lstm_score"] > 0
    monkeypatch.setattr("fraud.deep.find_spec", lambda name: None)
    assert "lstm_score" not in measured()
    assert lstm_reading(FAKE) is None


@pytest.mark.parametrize(("on_held_out", "is_used"), [(1, True), (-1, False), (np.nan, False)])
def test_a_refit_uses_the_lstm_only_where_it_helps_on_held_out_decisions(on_held_out, is_used):
    authors = np.arange(280)
    labelled = Labelled.of([{"stars": 5}] * 280, authors % 2, np.ones(280), authors)
    scores = (2.0 * labelled.fake - 1) * np.where(authors % 7 < 2, on_held_out, 1)

    def lstm(texts):
        return scores[texts.astype(int)]

    result = refit(shipped_model(), shipped_model(), labelled, authors.astype(str).astype(object), 0.5, lstm)
    assert (result.model.taught.lstm is lstm) == is_used
