"""What the public functions return is exported, and shows itself well."""

import pickle
import re

import pytest
from lxml import html

import muc_score
from tests.support.paths import KEY, RESPONSE, TEXTS

GOLD = [{"id": "a", "vendor": "<b>Alba</b>", "total": "5 kg", "tax (%)": 2, "tax [%]": 3}]
PREDICTION = [{"id": "a", "vendor": "<i>Bola</i>", "total": "5", "tax (%)": 2, "tax [%]": 3}]
EMPTY = {"id": "b"}


def scored(prediction=PREDICTION):
    return muc_score.score(GOLD, prediction)


# For each, the call and something that its report says.
RESULTS = {
    "score": (scored, "OBJECT-TOT"),
    "diagnose": (lambda: muc_score.diagnose(scored()), "ERROR CLASS"),
    "loss_by_slot": (lambda: muc_score.loss_by_slot(muc_score.diagnose(scored())), "vendor"),
    "confusions": (lambda: muc_score.confusions(muc_score.diagnose(scored())), "<i>Bola</i>"),
    "near_misses": (lambda: muc_score.near_misses(scored()), "units"),
    "changes": (lambda: muc_score.changes(scored(), scored(GOLD)), "<i>Bola</i>"),
    "explain": (lambda: muc_score.explain(scored(), "a"), "<b>Alba</b>"),
    "compare": (
        lambda: muc_score.compare([*GOLD, EMPTY], {"first": [*PREDICTION, EMPTY]}),
        "first",
    ),
    "check": (lambda: muc_score.check(GOLD, PREDICTION, fail_under=90), "FAILED"),
    "Metric": (lambda: muc_score.Metric()(GOLD[0], PREDICTION[0]), "<i>Bola</i>"),
    "ceaf": (lambda: muc_score.ceaf.score(KEY, RESPONSE, texts=TEXTS), "Victim"),
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_is_exported_and_shows_its_report(name):
    call, expected = RESULTS[name]
    result = call()
    assert type(result).__name__ in (*muc_score.__all__, *muc_score.ceaf.__all__)
    assert len(repr(result)) < 100 + len(str(RESPONSE))
    assert expected in str(result)
    assert expected in html.fromstring(result._repr_html_()).text_content()
    assert str(pickle.loads(pickle.dumps(result))) == str(result)


@pytest.mark.parametrize("name", ["score", "explain", "compare", "check"])
def test_the_repr_has_the_headline_figure(name):
    assert "F1 50.0>" in repr(RESULTS[name][0]())


def test_metrics_are_flat_floats_with_names_that_trackers_take():
    metrics = scored().metrics()
    assert list(metrics.items())[:3] == [("f1", 0.5), ("precision", 0.5), ("recall", 0.5)]
    assert metrics["f1/vendor"] == 0
    assert len(metrics) == 3 + 4
    assert all(re.fullmatch(r"[\w ./-]+", name) for name in metrics)
    assert all(type(figure) is float for figure in metrics.values())


def test_an_undefined_metric_is_left_out():
    assert "precision" not in scored([{"id": "a", "vendor": None}]).metrics()
