"""The relevancy classifiers: trained on DEV, and tested on TST1 to TST3 together.

Usage: python -m benchmarks.relevancy [--plot FILE]
"""

import sys
import time
from pathlib import Path
from statistics import mean

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from tabulate import tabulate

import muc_score
from muc_score import relevancy
from muc_score.relevancy.labels import read_labels
from muc_score.relevancy.occurrences import folds
from muc_score.relevancy.reports import sweep_plot
from muc_score.relevancy.search import Point, best_point
from tests.support import data

TESTS = ["tst1", "tst2", "tst3"]
# The paper's test sets, and the precisions at which it reports recall.
PAPER = {"0401-0500": [("augmented", 0.96, 77), ("plain", 0.98, 67)],
         "0801-0900": [("augmented", 0.90, 23), ("augmented", 1.0, 8)]}  # fmt: skip


def figures(tally):
    return [100 * (ratio or 0) for ratio in (tally.precision, tally.recall, tally.f1)]


def tf_idf(precision):
    """The usual baseline, with its cut-off chosen on the same folds as ours."""
    train, test = muc_score.read_texts("dev"), muc_score.read_texts(TESTS)
    labels, texts = read_labels("dev", train), np.array(list(train.values()), object)
    model = make_pipeline(TfidfVectorizer(sublinear_tf=True), LogisticRegression(C=10))
    margins = np.zeros(len(texts))
    for held_out in folds(labels.relevant):
        model.fit(texts[~held_out], labels.relevant[~held_out])
        margins[held_out] = model.decision_function(texts[held_out])
    points = [Point("weighted", cut, labels.tally(margins >= cut)) for cut in sorted(margins)]
    cut_off = best_point(points, precision).setting
    model.fit(texts, labels.relevant)
    return read_labels(TESTS, test).tally(model.decision_function(list(test.values())) >= cut_off)


def classifiers():
    rows, models = [], {}
    for method in ("plain", "augmented", "weighted"):
        for precision in (None, 0.9):
            aim = f"{method}, for {'F1' if precision is None else 'precision 0.9'}"
            start = time.perf_counter()
            try:
                models[aim] = relevancy.train("dev", "dev", method=method, precision=precision)
            except muc_score.InputError as error:
                print(f"{aim}: {error}")
                continue
            seconds = time.perf_counter() - start
            rows.append([aim, *figures(relevancy.evaluate(models[aim], TESTS, TESTS)), seconds])
    rows += [["TF-IDF, for F1", *figures(tf_idf(None))]]
    rows += [["TF-IDF, for precision 0.9", *figures(tf_idf(0.9))]]
    print(tabulate(rows, ["Model", "P", "R", "F1", "Training (s)"], floatfmt=".1f"))
    return models


def beside_the_paper():
    rows, corpus = [], ["dev", "tst1", "tst2"]
    for numbers, reported in PAPER.items():
        test = data.require() / f"muc34/TASK/CORPORA/dev/dev-muc3-{numbers}"
        points = relevancy.sweep(corpus, corpus, test_texts=test)
        for method, precision, recall in reported:
            own = [point for point in points if point.method == method]
            best = best_point(own, precision).tally
            rows.append([f"DEV {numbers}", method, 100 * precision, recall, *figures(best)[1::-1]])
    print(
        tabulate(rows, ["Test set", "Method", "At P", "Paper R", "Our R", "Our P"], floatfmt=".0f")
    )
    if "--plot" in sys.argv:
        Path(sys.argv[-1]).write_bytes(sweep_plot(points, "png"))


def filtering(models):
    aims = ["augmented, for F1", "weighted, for precision 0.9"]
    decisions = [relevancy.classify(models[aim], "tst3") for aim in aims]
    scorer = muc_score.Scorer("tst3", history="tst3", config=False)
    rows = []
    for system in data.systems():
        response = muc_score.read(system.response)
        before = 100 * scorer.score(response).overall.f1
        after = [scorer.score(relevancy.filter_response(response, each)) for each in decisions]
        rows.append([system.site, before, *(100 * one.overall.f1 - before for one in after)])
    rows.sort(key=lambda row: -row[1])
    rows.append(["mean", *map(mean, list(zip(*rows, strict=True))[1:])])
    print(tabulate(rows, ["System", "F", *aims], floatfmt=["", ".1f", "+.1f", "+.1f"]))


def main():
    data.require()
    texts = muc_score.read_texts("dev")
    start = time.perf_counter()
    relevancy.Analyser().analyse_all(texts)
    print(f"Analysis, from cold: {len(texts) / (time.perf_counter() - start):.0f} texts a second\n")
    models = classifiers()
    print("\nPicked on the test set, as the paper's points were:")
    beside_the_paper()
    print("\nChange in overall F on TST3 after filtering:")
    filtering(models)


if __name__ == "__main__":
    main()
