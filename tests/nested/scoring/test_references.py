"""References are judged by what they name."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import muc_score
from muc_score import Scored
from tests.support.answers import graph, score
from tests.support.results import counts, tables

FIELDS = {"links.head": Scored(refers_to="things.id"), "links.tail": Scored(refers_to="things.id")}


KEY = graph(["owl", "vole"], [(0, 1)])


def notes(result):
    return " ".join(map(str, result.notes))


@given(st.integers(0, 10**6), st.sampled_from(["id", "any", "free"]))
def test_renaming_labels_and_shuffling_change_no_count(seed, condition):
    rng = random.Random(seed)

    def sides():
        names = rng.choices("abcd", k=rng.randint(1, 5))
        links = [rng.choices(range(len(names)), k=2) for _ in range(rng.randint(1, 4))]
        renamed = graph(names, links, [f"x{n}" for n in rng.sample(range(9), len(names))])
        return graph(names, links), {
            name: rng.sample(one, len(one)) for name, one in renamed.items()
        }

    first, second = (
        score(*pair, fields=FIELDS, condition=condition)
        for pair in zip(sides(), sides(), strict=True)
    )
    assert (tables(first), first.whole) == (tables(second), second.whole)


def test_labels_are_no_fills_and_reports_show_what_is_named(run, save):
    response = graph(["vole", "owl"], [(0, 1)], ["n7", "n3"])
    result = score(KEY, response)
    assert "the references links.head to things.id" in notes(result)
    shown = {(one["slot"], one["key"], one["response"]) for one in result.fills()}
    assert {slot for slot, *_ in shown} == {"things.name", "links.head", "links.tail"}
    assert {"e2 (vole)", "n3 (owl)"} <= {value for row in shown for value in row}
    key, given_ = (
        save(json.dumps({"id": 1, "data": one}), f"{n}.jsonl")
        for n, one in enumerate((KEY, response))
    )
    assert "e2 (vole)" in run("explain", "-k", key, given_, "--message", "1").stdout
    assert '"refers_to": "things.id"' in run("schema", "-k", key).stdout


def test_a_reference_to_nothing_is_wrong_even_with_the_keys_label():
    response = KEY | {"things": KEY["things"][:1]}
    result = score(KEY, response)
    assert counts(result.object_tot["links"]) == [1, 0, 1, 0, 0]
    assert "links.tail e2' names nothing, so it is wrong" in notes(result)


@pytest.mark.parametrize(("twin", "cor"), [("jay", 1), ("vole", 2)])
def test_a_label_that_is_used_twice_is_as_good_as_the_worse(twin, cor):
    result = score(KEY, graph(["owl", "vole", twin], [(0, 1)], ["a", "b", "b"]))
    assert result.object_tot["links"].cor == cor
    assert "names 2 objects" in notes(result)


@pytest.mark.parametrize(("label", "cor"), [("e9", 2), ("e8", 1)])
def test_a_keys_reference_to_nothing_is_compared_as_text(label, cor):
    key, response = (graph(["owl"], [(0, 1)], ["e1", one]) for one in ("e9", label))
    result = score(key, response, fields=FIELDS)
    assert result.object_tot["links"].cor == cor
    assert "so it is compared as text" in notes(result)


@pytest.mark.parametrize("labels", [["KX-4471", "KX-4502"], ["owl", "vole"]])
def test_codes_and_names_are_values(labels):
    key = graph(["owl", "vole"], [(0, 1)], labels)
    assert score(key, key).overall.pos == 6


@pytest.mark.parametrize(("strays", "is_inferred"), [(1, True), (2, False)])
def test_nearly_all_of_a_slots_values_must_be_labels(strays, is_inferred):
    key = graph(["owl"], []) | {"seen": ["e1"] * (20 - strays) + ["e7"] * strays}
    assert ("the references seen" in notes(score(key, key))) == is_inferred


@pytest.mark.parametrize(
    ("field", "refers"),
    [("parent_id", True), ("part", True), ("count", False), ("part_count", False)],
)
def test_bare_integers_need_a_telling_name(field, refers):
    key = {"parts": [{"id": 1, "name": "a"}, {"id": 2, "name": "b", field: 1}]}
    assert ("the references" in notes(score(key, key))) == refers


def test_a_reference_may_be_a_position_or_the_key_of_a_map():
    fields = {"best": Scored(refers_to="pets")}
    owl, vole = {"name": "owl"}, {"name": "vole"}
    key = {"pets": [owl, vole], "best": 1}
    assert score(key, {"pets": [vole, owl], "best": 0}, fields=fields).overall.f1 == 1
    assert score(key, {"pets": [vole, owl], "best": 1}, fields=fields).overall.inc == 1
    schema = {"properties": {"pets": {"additionalProperties": {"type": "object"}}, "best": {}}}
    key, response = ({"pets": {a: owl, b: vole}, "best": b} for a, b in ("ab", "ba"))
    assert score(key, response, schema=schema, fields=fields).overall.f1 == 1


def test_5000_rows_with_references():
    names, links = [f"n{n}" for n in range(5000)], [(n, (7 * n + 1) % 5000) for n in range(5000)]
    response = graph(names, [(b, a) if a % 10 == 0 else (a, b) for a, b in links], names[::-1])
    result = score(graph(names, links), response)
    assert result.whole["links"].cor == 4500
    assert muc_score.diagnose(result)
