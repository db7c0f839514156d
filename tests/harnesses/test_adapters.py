"""Each adapter inside its real harness, with a mock model. Run ``make test-harnesses``."""

import json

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


def test_inspect_gives_the_corpus_f(tmp_path):
    inspect_ai = pytest.importorskip("inspect_ai", reason=NEEDS)
    from inspect_ai.dataset import Sample
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    def reply(messages, *rest):
        output = ModelOutput.from_content(
            "mock", f"Here: {json.dumps(GIVEN[int(messages[0].text)])}"
        )
        output.usage = ModelUsage()
        return output

    samples = [Sample(str(n), target=json.dumps(one)) for n, one in enumerate(GOLD)]
    task = inspect_ai.Task(samples, scorer=harnesses.inspect_scorer(SCHEMA), epochs=2)
    model = get_model("mockllm/model", custom_outputs=reply)
    (log,) = inspect_ai.eval(task, model=model, log_dir=str(tmp_path), display="none")
    figures = {name: one.value for name, one in log.results.scores[0].metrics.items()}
    corpus = muc_score.score(GOLD, GIVEN, schema=SCHEMA).overall.f1
    assert figures == pytest.approx({"corpus_f": corpus, "mean_f": 2 / 3})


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
