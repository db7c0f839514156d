"""``compare`` as the maker of a paper's table."""

import csv
import json
import shutil
import subprocess
from statistics import mean, stdev

import pytest
from attrs import astuple

import muc_score
from tests.support.paths import EXAMPLES, KEY, RESPONSE, TEXTS

MODEL = EXAMPLES / "model-objects.jsonl"
SYSTEMS = f"rules_1 50% & co={RESPONSE}", f"model={MODEL}", f"model={KEY}"
METRICS = "--metric", "overall", "--metric", "flat", "--metric", "ree", "--texts", TEXTS


@pytest.fixture
def compare(run):
    return lambda *arguments: run("compare", "-k", KEY, *arguments).stdout


def test_a_repeated_name_is_a_systems_seeds(compare):
    model, rules = json.loads(compare(*SYSTEMS, "--format", "json"))["systems"]
    scores = [muc_score.score(KEY, one).overall for one in (MODEL, KEY)]
    assert (model["response"], rules["f1_sd"]) == ("model", None)
    assert model["p_den"] == mean(one.act for one in scores)
    assert model["f1_mean"] == pytest.approx(mean(one.f1 for one in scores))
    assert model["f1_sd"] == pytest.approx(stdev(one.f1 for one in scores))
    assert "87.89 \u00b1 17.12" in compare(*SYSTEMS)
    assert muc_score.compare(KEY, {"model": [MODEL, KEY]}).systems[0].f1.sd == model["f1_sd"]


def test_a_path_that_exists_is_a_path_and_one_system_is_enough(compare, save):
    path = save(RESPONSE.read_text(), "lr=0.1")
    for argument, name in ((path, str(path)), (f"k=2={path}", "k=2")):
        (system,) = json.loads(compare(argument, "--format", "json"))["systems"]
        assert system["response"] == name
        assert system["low"] < system["f1"] < system["high"]


def test_only_the_gaps_to_a_baseline_are_tested():
    comparison = muc_score.compare(KEY, {"a": KEY, "b": RESPONSE, "c": MODEL}, against="b")
    assert [(test.better, test.worse) for test in comparison.tests] == [("a", "b"), ("c", "b")]
    assert all(test.low <= test.difference <= test.high for test in comparison.tests)


def assert_adds_up(comparison):
    for one in comparison.metrics.values():
        for system in one.systems:
            total = sum(figures.score for figures in system.breakdown.values())
            assert astuple(total) == pytest.approx(astuple(system.score))


@pytest.mark.parametrize("condition", ["muc4", "free"])
@pytest.mark.parametrize("by", ["slot", "object", "type", "count"])
def test_breakdowns_add_up(by, condition):
    metrics = ["overall", "flat", *muc_score.ceaf.METRICS]
    systems = {"rules": RESPONSE, "model": [MODEL, KEY]}
    assert_adds_up(
        muc_score.compare(
            KEY, systems, metric=metrics, by=by, texts=TEXTS, condition=condition, shuffles=9
        )
    )


@pytest.mark.parametrize("by", ["slot", "type", "count"])
def test_breakdowns_of_real_systems_add_up(by, real_responses):
    assert_adds_up(
        muc_score.compare("tst3", real_responses[:4], metric=["overall", "gtt"], by=by, shuffles=9)
    )


def test_groups():
    def groups(key, response, by, **settings):
        (system,) = muc_score.compare(key, [response], by=by, **settings).systems
        return {name: round(figures.f1.mean, 2) for name, figures in system.breakdown.items()}

    assert list(groups(KEY, RESPONSE, "type")) == ["arson", "attack", "bombing", "kidnapping"]
    assert list(groups(KEY, RESPONSE, "count")) == ["1", "2"]
    key = [{"id": n, "lang": lang, "v": 1} for n, lang in enumerate(["es", "en", "es"])]
    response = [{"id": n, "v": n} for n in range(3)]
    assert groups(key, response, "lang", ignore=["lang"]) == {"en": 1, "es": 0}
    gold = [{"docid": "D", "lang": "es", "templates": [{"Target": ["bus"]}]}]
    assert groups(gold, gold, "lang", metric="ree") == groups(gold, gold, "lang") == {"es": 1}
    with pytest.raises(muc_score.InputError, match="no record of the key has the field"):
        groups(key, response, "language")


def test_markdown_and_latex_are_one_table_with_the_same_marks(save, run):
    key = {f"D-{n}": [{"Target": ["bus"]}] for n in range(30)}
    files = save(json.dumps(key), "good"), save(json.dumps({"D-0": key["D-0"]}), "bad")
    arguments = "compare", "-k", files[0], *files, "--metric", "ree", "--metric", "grit", "--format"
    markdown, latex = (run(*arguments, name).stdout for name in ("markdown", "latex"))
    assert latex.count(r"\begin{tabular}") == 1
    assert markdown.count("**") == 2 * latex.count(r"\textbf") == 16
    assert markdown.count("\u2020 (") == latex.count(r"\dag}") == 2
    assert latex.splitlines()[-1].startswith("% muc-score")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize("by", [[], ["--by", "slot"]])
def test_the_latex_compiles(by, compare, save, tmp_path):
    table = compare(*SYSTEMS, f"[x] #{{$^~\\={KEY}", *METRICS, *by, "--format", "latex")
    save(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{table}\end{{document}}",
        "t.tex",
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "t.tex"],
        cwd=tmp_path,
        capture_output=True,
        stdin=subprocess.DEVNULL,
    )
    assert done.returncode == 0, done.stdout[-600:]


def test_csv_keeps_its_columns_first(compare):
    header, *rows = csv.reader(compare(*SYSTEMS, *METRICS, "--format", "csv").splitlines())
    assert " ".join(header).startswith(
        "better worse difference p_value p_holm is_exact is_significant signature"
    )
    assert [row[header.index("metric")] for row in rows] == ["overall", "flat", "ree"]


def test_the_plot(compare, run, tmp_path):
    compare(*SYSTEMS, f"$\\frac{{$={KEY}", *METRICS, "--plot", tmp_path / "plot.png")
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    run("compare", "-k", KEY, KEY, "--plot", tmp_path / "plot.bmp", status=2)
