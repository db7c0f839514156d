"""Each threshold of what is inferred from a key, from both sides."""

import json

import pytest

import muc_score
from tests.support.answers import graph, score


def inferred(*contents, **settings):
    key = [{"id": n, "data": one} for n, one in enumerate(contents)]
    return " ".join(muc_score.score(key, key, **settings).notes)


@pytest.mark.parametrize(
    ("repeats", "is_common"),
    [
        ([3, 3, 3, 3, 3, 3], False),
        ([4, 3, 3, 3, 2, 2, 2], False),
        ([4, 4, 3, 3, 2], True),
        ([9, 3, 3], True),
        ([9, 3, 2], False),
    ],
)
@pytest.mark.parametrize("per_object", [1, 2])
def test_a_slot_is_common_once_a_tenth_of_its_pairs_agree(repeats, is_common, per_object):
    """Twenty fills make 190 pairs. 19 must agree, and at most five fills may occur just once."""
    values = [f"same {n}" for n, count in enumerate(repeats) for _ in range(count)]
    values += [f"other {n}" for n in range(20 - len(values))]
    rows = [{"v": values[at : at + per_object]} for at in range(0, 20, per_object)]
    assert ("the common slots rows.v" in inferred({"rows": rows})) == is_common


@pytest.mark.parametrize(
    ("rows", "is_tuple"),
    [([[1, 2]] * 4 + [[1]], True), ([[1, 2]] * 3 + [[1]], False), ([[1], [2]], False)],
)
def test_lists_in_a_list_are_tuples_once_four_in_five_have_one_length(rows, is_tuple):
    assert ("the tuples v" in inferred({"v": rows})) == is_tuple


@pytest.mark.parametrize(
    ("values", "settings", "is_tuple"),
    [
        ([[1, 2, 3]] * 5, {}, True),
        ([[1, 2, 3]] * 5 + [None, []], {}, True),
        ([[1, 2, 3]] * 4, {}, False),
        ([[1, 2]] * 5, {}, True),
        ([[1, 2]] * 4 + [[1]], {}, True),
        ([[1, 2]] * 3 + [[1]] * 2, {}, False),
        ([["2026-01-02", "3 March 2026"]] * 5, {}, True),
        ([["a", "b"]] * 5, {}, False),
        ([[1, 2, 3]] * 5, {"fields": {"v": {"ordered": False}}}, False),
        (
            [[1, 2, 3]] * 5,
            {"schema": {"properties": {"v": {"items": {}, "uniqueItems": True}}}},
            False,
        ),
    ],
)
def test_five_lists_of_numbers_with_one_length_are_tuples(values, settings, is_tuple):
    assert ("the tuples v" in inferred(*({"v": one} for one in values), **settings)) == is_tuple


def test_rows_that_are_said_to_have_no_order_are_groups():
    sides = {"v": [["a", "b"]]}, {"v": [["b", "a"]]}
    assert score(*sides).overall.cor == 0
    assert score(*sides, fields={"v": {"ordered": False}}).overall.cor == 2


@pytest.mark.parametrize(("names", "is_map"), [("aabbccd", True), ("aabbccdde", False)])
def test_an_object_is_a_map_once_a_quarter_of_its_keys_come_only_once(names, is_map):
    assert ("m.*" in inferred(*({"m": {name: {"x": 1}}} for name in names))) == is_map


def test_a_field_is_a_list_if_any_record_has_one():
    key = [{"id": 1, "v": ["a"]}, {"id": 2, "v": "b"}]
    assert muc_score.score(key, [key[0], {"id": 2, "v": ["b", "c"]}]).overall.cor == 2


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["2026-03-14", None, ""], {"type": "string", "format": "date"}),
        (["2026-03-14T10:00"], {"type": "string", "format": "date-time"}),
        (["2026-03-14", "1234-A"], {"type": "string"}),
        ([{"$alternatives": [1, 2]}], {"type": "number"}),
        ([{"$alternatives": 1}], {"type": "number"}),
    ],
)
def test_the_printed_schema_has_the_type_of_the_values(values, expected, save, run):
    key = save("\n".join(json.dumps({"id": n, "v": one}) for n, one in enumerate(values)))
    found = json.loads(run("schema", "-k", key).stdout)["properties"]["v"]
    assert {name: found[name] for name in ("type", "format") if name in found} == expected


def test_a_field_whose_name_is_a_pattern_or_empty_is_quoted():
    content = {"*": 1, "": 2, "\u00e9.x": 3}
    assert {fill["slot"] for fill in score(content, content).fills()} == {'"*"', '""', '"\u00e9.x"'}


def test_a_complete_schema_has_nothing_more_inferred(save, run):
    key = save(json.dumps({"id": 1, "data": graph("ab", [(0, 1)], ["KX-447", "KX-921"])}))
    schema = json.loads(run("schema", "-k", key).stdout)
    assert "the references" in inferred(graph("ab", [(0, 1)]))
    assert "the references" not in inferred(graph("ab", [(0, 1)]), schema=schema)


@pytest.mark.parametrize(("exact", "cor"), [(False, 0), (True, 1)])
def test_an_enum_of_numbers_is_common_unless_all_is_exact(exact, cor):
    schema = {"properties": {"rows": {"items": {"properties": {"n": {}, "v": {"enum": [1, 2]}}}}}}
    sides = ({"rows": [{"n": name, "v": 1}]} for name in "ab")
    assert score(*sides, schema=schema, exact=exact).overall.cor == cor


def test_a_setting_on_the_root_of_a_schema_reaches_its_slots():
    schema = {"properties": {"v": {"type": "number"}}, "x-muc-score": {"tolerance": 1}}
    assert score({"v": 1}, {"v": 2}, schema=schema).overall.cor == 1


def test_the_notes_say_what_was_declared_and_what_was_not():
    content = {"a": 1, "more": {"b": 2}}
    said = inferred(content, schema={"properties": {"a": {}}})
    assert "the declared schema" in said
    assert "not in the schema, but scored: more" in said
    assert "the inferred schema" in inferred(content)
    assert "not in the schema" not in inferred(content)


def test_a_bare_list_is_no_answer_to_a_record_of_several_fields():
    assert muc_score.Metric()({"tags": ["a"], "n": 1}, '["a"]').score == 0
    assert muc_score.Metric()({"tags": ["a"]}, '["a"]').score == 1
