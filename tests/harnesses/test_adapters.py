"""Each adapter inside its real harness, with a mock model. Run ``make test-harnesses``."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

import muc_score
from muc_score import harnesses

SCHEMA = {"properties": {"pets": {"type": "array", "items": {"type": "string"}}}}
GOLD = [{"pets": ["owl", "jay", "vole"]}, {"pets": ["newt"]}, {"pets": []}]
GIVEN = [{"pets": ["jay", "owl", "vole"]}, {"pets": ["toad"]}, {"pets": []}]
NEEDS = "needs the harness: run make test-harnesses"


@pytest.fixture
def dspy():
    return pytest.importorskip("dspy", reason=NEEDS)


def dspy_setup(dspy):
    answers = {f"text {n}": one | {"reasoning": "Hmm."} for n, one in enumerate(GIVEN)}
    dspy.configure(lm=dspy.utils.DummyLM(answers))
    examples = [
        dspy.Example(text=f"text {n}", **one).with_inputs("text") for n, one in enumerate(GOLD)
    ]
    return dspy.Predict("text -> reasoning, pets: list[str]"), examples


@pytest.mark.parametrize("schema", [None, SCHEMA, list[str]])
def test_dspy_evaluates_and_bootstraps(dspy, schema):
    program, examples = dspy_setup(dspy)
    metric = harnesses.dspy_metric(schema)
    result = dspy.Evaluate(devset=examples, metric=metric, num_threads=3)(program)
    assert [score for *_, score in result.results] == [1, 0, 1]
    assert [metric(one, program(text=one.text), trace=[]) for one in examples] == [
        True,
        False,
        True,
    ]
    compiled = dspy.BootstrapFewShot(metric, max_labeled_demos=0).compile(
        program, trainset=examples[:2]
    )
    assert [one.text for one in compiled.demos] == ["text 0"]


def test_gepa_reflects_on_the_feedback(dspy):
    program, examples = dspy_setup(dspy)
    prompts = []

    def propose(candidate, reflective_dataset, components_to_update):
        prompts.append(str(reflective_dataset))
        return dict.fromkeys(components_to_update, "List the pets.")

    gepa = dspy.GEPA(harnesses.dspy_metric(), max_metric_calls=8, instruction_proposer=propose)
    gepa.compile(program, trainset=examples, valset=examples)
    assert 'pets: expected "newt", got "toad"' in prompts[0]


@dataclass
class Home:
    pets: list[str]
    town: str


HOME = Home(["owl", "jay"], "Oslo")


@pytest.mark.parametrize("schema", [None, Home])
@pytest.mark.parametrize("labels", [{"home": HOME}, {"gold": vars(HOME)}, vars(HOME)], ids=range(3))
def test_dspy_finds_the_answer_whatever_the_module_returns(dspy, labels, schema):
    example = dspy.Example(text="text", **labels).with_inputs("text")
    given = Home(["owl", "newt", "jay"], "Lima")
    outputs = [
        given,
        vars(given),
        json.dumps(vars(given)),
        dspy.Prediction(reasoning="Hmm.", **vars(given)),
        dspy.Prediction(reasoning="Hmm.", extracted=given),
    ]
    metric = harnesses.dspy_metric(schema)
    assert [metric(example, output) for output in outputs] == [pytest.approx(4 / 7)] * 5
    assert metric(example, dspy.Prediction()) == metric(example, None) == 0


@pytest.mark.parametrize("schema", [None, SCHEMA, list[str]])
def test_a_dspy_module_may_return_a_list(dspy, schema):
    _, examples = dspy_setup(dspy)
    metric = harnesses.dspy_metric(schema)
    assert [metric(*pair) for pair in zip(examples, (["jay"], ["newt"], []), strict=True)] == [
        0.5,
        1,
        1,
    ]


def test_dspy_asks_which_of_several_outputs_is_the_answer(dspy):
    example = dspy.Example(text="text", gold=["owl"]).with_inputs("text")
    prediction = dspy.Prediction(pets=["owl"], towns=["Oslo"])
    with pytest.raises(muc_score.InputError, match="the outputs are pets, towns"):
        harnesses.dspy_metric()(example, prediction)
    assert harnesses.dspy_metric(field="pets")(example, prediction) == 1


@pytest.mark.parametrize(
    ("ours", "theirs", "demos"), [(1, None, 0), (0.5, None, 1), (1, 0.5, 1), (0.5, 0.9, 0)]
)
def test_the_optimisers_own_threshold_comes_first(dspy, ours, theirs, demos):
    program, _ = dspy_setup(dspy)
    half_right = dspy.Example(text="text 0", pets=["owl"]).with_inputs("text")
    metric = harnesses.dspy_metric(threshold=ours)
    optimiser = dspy.BootstrapFewShot(metric, metric_threshold=theirs, max_labeled_demos=0)
    assert len(optimiser.compile(program, trainset=[half_right]).demos) == demos


@pytest.fixture
def inspected(tmp_path):
    """Run Inspect on some gold, where the model gives some outputs in turn, and return the log."""
    inspect_ai = pytest.importorskip("inspect_ai", reason=NEEDS)
    from inspect_ai.dataset import Sample
    from inspect_ai.model import ModelOutput, ModelUsage, get_model
    from inspect_ai.solver import generate

    def evaluate(gold, outputs, scorer, **options):
        waiting = [list(of_sample) for of_sample in outputs]

        def reply(messages, *rest):
            output = waiting[int(messages[0].text)].pop()
            if not isinstance(output, ModelOutput):
                output = ModelOutput.from_content("mock", f"Here: {json.dumps(output)}")
            output.usage = ModelUsage()
            return output

        samples = [Sample(str(n), target=json.dumps(answer)) for n, answer in enumerate(gold)]
        task = inspect_ai.Task(samples, solver=generate("none"), scorer=scorer, **options)
        model = get_model("mockllm/model", custom_outputs=reply)
        (log,) = inspect_ai.eval(task, model=model, log_dir=str(tmp_path), display="none")
        return log

    return evaluate


def figures(log):
    return {name: found.value for name, found in log.results.scores[0].metrics.items()}


def test_inspect_gives_the_corpus_f(inspected):
    log = inspected(GOLD, [[answer] for answer in GIVEN], harnesses.inspect_scorer(SCHEMA))
    corpus = muc_score.score(GOLD, GIVEN, schema=SCHEMA).overall.f1
    assert figures(log) == pytest.approx({"corpus_f": corpus, "mean_f": 2 / 3})


@pytest.mark.parametrize("reducer", ["mean", "max", "median", "mode", "at_least_1", "pass_at_1"])
def test_no_reducer_of_epochs_changes_the_corpus_f(inspected, reducer):
    from inspect_ai import Epochs

    epochs = [{"pets": ["owl"]}, {"pets": ["owl", "jay", "newt", "toad", "mole"]}]
    log = inspected(GOLD[:1], [epochs], harnesses.inspect_scorer(), epochs=Epochs(2, reducer))
    assert figures(log)["corpus_f"] == muc_score.score(GOLD[:1] * 2, epochs).overall.f1


def test_inspect_reads_tool_calls_and_stop_reasons(inspected):
    from inspect_ai.model import ModelOutput

    outputs = [
        [ModelOutput.for_tool_call("mock", "report", GOLD[0])],
        [ModelOutput.from_content("mock", json.dumps(GOLD[0]), stop_reason="max_tokens")],
        [ModelOutput.from_content("mock", json.dumps(GOLD[0]), stop_reason="unknown")],
    ]
    log = inspected(GOLD[:1] * 3, outputs, harnesses.inspect_scorer())
    values = [sample.scores["muc_score"].value for sample in log.samples]
    assert [(value["f1"], value["unreadable"]) for value in values] == [(1, 0), (0, 1), (1, 0)]


def test_inspect_scores_a_log_again_with_the_same_settings(inspected, tmp_path):
    from inspect_ai.log import read_eval_log

    scorer = harnesses.inspect_scorer(Home, fields={"town": muc_score.Scored(kind="similar")})
    given = {"pets": HOME.pets, "town": "Osloo", "extra": 1}
    log = inspected([vars(HOME)], [[given]], scorer)
    command = Path(sys.executable).with_name("inspect"), "score", log.location
    subprocess.run([*command, "--action", "overwrite", "--overwrite"], check=True, cwd=tmp_path)
    assert figures(read_eval_log(log.location)) == figures(log)
    assert figures(log)["corpus_f"] == pytest.approx(2.5 / 3)


def test_pydantic_evals_skips_a_case_without_an_expected_output():
    evals = pytest.importorskip("pydantic_evals", reason=NEEDS)
    cases = [evals.Case(inputs=0), evals.Case(inputs=0, expected_output=GOLD[0])]
    dataset = evals.Dataset(name="pets", cases=cases, evaluators=[harnesses.pydantic_evaluator()])
    report = dataset.evaluate_sync(GIVEN.__getitem__, progress=False)
    assert (report.cases[0].scores, report.averages().scores) == ({}, {"muc_score": 1})


def test_pydantic_evals_keeps_every_case():
    evals = pytest.importorskip("pydantic_evals", reason=NEEDS)
    from pydantic_ai import Agent
    from pydantic_ai.models.test import TestModel

    outputs = [json.dumps(GIVEN[0]), "Sorry, no.", "{}"]

    async def extract(n):
        return (await Agent(TestModel(custom_output_text=outputs[n])).run("Go")).output

    cases = [evals.Case(inputs=n, expected_output=one) for n, one in enumerate(GOLD)]
    dataset = evals.Dataset(name="pets", cases=cases, evaluators=[harnesses.pydantic_evaluator()])
    report = dataset.evaluate_sync(extract, progress=False)
    assert [case.scores["muc_score"].value for case in report.cases] == [1, 0, 1]
    assert "could not be read" in report.cases[1].scores["muc_score"].reason
