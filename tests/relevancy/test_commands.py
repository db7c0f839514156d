import json
import subprocess
import sys

import pytest

import muc_score
from muc_score import relevancy
from tests.support import generate
from tests.support.paths import EXAMPLES, KEY, RESPONSE, TEXTS


@pytest.fixture
def corpus(save):
    key, _ = generate.run(40, seed=0)
    return (
        "--texts",
        save(generate.texts(key, 0), "texts"),
        "--keys",
        save(generate.flat(key), "key"),
    )


@pytest.fixture
def model(tmp_path):
    return tmp_path / "model.json"


@pytest.mark.parametrize("method", ["plain", "augmented", "weighted"])
def test_train_classify_and_evaluate(method, run, corpus, model):
    run("relevancy", "train", *corpus, "--method", method, "--precision", 0.9, "-o", model)
    assert relevancy.read_model(model) == relevancy.train(
        *corpus[1::2], method=method, precision=0.9
    )
    report = json.loads(
        run("relevancy", "evaluate", "--model", model, *corpus, "--format", "json").stdout
    )
    assert report["f1"] > 0.9
    output = run("relevancy", "classify", "--model", model, *corpus[:2]).stdout
    assert "  irrelevant" in output
    assert "signature  bombed, bombing" in output
    assert "sentence   THE" in output


def test_a_folder_gives_the_files_of_each_kind(run, corpus, model, tmp_path):
    thresholds = "--r", 0.9, "--m", 2, "--r-slot", 0.8, "--m-slot", 3
    run("relevancy", "train", "--texts", tmp_path, "--keys", tmp_path, *thresholds, "-o", model)
    assert relevancy.read_model(model).thresholds == relevancy.Thresholds(0.9, 2, 0.8, 3, True)


def test_nodes_can_come_from_a_file(run, corpus, model, tmp_path):
    nodes = tmp_path / "nodes.jsonl"
    run("relevancy", "analyse", *corpus[:2], "-o", nodes)
    assert relevancy.read_nodes(nodes) == relevancy.Analyser().analyse_all(
        muc_score.read_texts(corpus[1])
    )
    run("relevancy", "train", "--nodes", nodes, *corpus[2:], "-o", model)
    run("relevancy", "classify", "--model", model, "--nodes", nodes)
    assert "--nodes" in run("relevancy", "classify", "--model", model, *corpus[:2], status=2).stderr


def test_sweep_prints_a_table_and_draws_both_figures(run, corpus, tmp_path):
    output = run(
        "relevancy", "sweep", *corpus, TEXTS.with_name("key.txt"), "--plot", tmp_path / "plot.svg"
    ).stdout
    assert "Rslot=" in output
    assert "Figure 1" in (tmp_path / "plot.svg").read_text()
    assert "Figure 2" in (tmp_path / "plot.svg").read_text()
    tested = run("relevancy", "sweep", *corpus, KEY, "--test-texts", TEXTS).stdout
    assert "Picked on the test set" in " ".join(tested.split())


@pytest.mark.parametrize("name", ["response.txt", "model-objects.jsonl", "model-roles.jsonl"])
def test_filter_empties_irrelevant_texts_and_keeps_the_rest(name, run, model, tmp_path):
    analyser = relevancy.Analyser()
    only_kidnappings = relevancy.Model(
        "plain", {("kidnapped", "kidnapping"): 1}, vocabulary=analyser.vocabulary
    )
    relevancy.write_model(only_kidnappings, model)
    run(
        "relevancy",
        "filter",
        "--model",
        model,
        "--texts",
        TEXTS,
        EXAMPLES / name,
        "-o",
        tmp_path / "out",
    )
    before, after = (muc_score.score(KEY, path) for path in (EXAMPLES / name, tmp_path / "out"))
    assert [message.overall.act > 0 for message in after.messages] == [False, True, False, False]
    assert after.messages[1].overall == before.messages[1].overall
    assert (after.signature, after.missing_messages) == (before.signature, 0)


def test_bad_input(run, corpus, model, save):
    def error(*arguments):
        return run("relevancy", *arguments, status=2).stderr

    assert "texts without keys" in error("train", *corpus[:2], "--keys", KEY, "-o", model)
    one_class = save(TEXTS.read_text().partition("DEMO-0003")[0])
    assert "one class only" in error("train", "--texts", one_class, "--keys", KEY, "-o", model)
    assert "templates, not texts" in error("train", "--texts", RESPONSE, "--keys", KEY, "-o", model)
    assert "a fraction" in error("train", *corpus, "--precision", 90, "-o", model)
    assert "format_version '7'" in error(
        "classify", "--model", save('{"format_version": 7}'), *corpus[:2]
    )
    assert not model.exists()


def test_without_the_extra_the_command_says_what_to_install():
    code = "import sys; sys.modules['sklearn'] = None; from muc_score.cli import main; main()"
    arguments = [sys.executable, "-c", code, "relevancy", "train", "--texts", "x"]
    done = subprocess.run(arguments, capture_output=True, text=True)
    assert done.returncode == 2
    assert "muc-score[relevancy]" in done.stderr
