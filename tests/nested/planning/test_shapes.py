"""Optional parts, alternatives and odd shapes, wherever they stand."""

import pytest

from muc_score import Grade, InputError, Scored, Verdict
from muc_score.analysis.reasons import refusals
from tests.support.answers import score
from tests.support.results import counts

MAP = {"properties": {"m": {"additionalProperties": {"type": "object"}}}}
X = {"x": 1}


def either(*options):
    return {"$alternatives": list(options)}


def spare(value):
    return either(value, None)


def sure(value):
    return {"value": value, "confidence": 0.5}


@pytest.mark.parametrize(
    ("key", "response", "settings", "expected"),
    [
        ({"a": {"$alternatives": "owl"}}, {"a": "owl"}, {}, [1, 0, 0, 0, 0]),
        ({"a": 1, "b": either(None, "")}, {"a": 1}, {}, [1, 0, 0, 0, 0]),
        ({"a": either(1, 2)}, {"a": either(2, 1)}, {"exact": True}, [1, 0, 0, 0, 0]),
        ({"a": either(1, 2)}, {"a": 2}, {"exact": True}, [1, 0, 0, 0, 0]),
        ({"a": 1}, {"a": either(1, [1], X)}, {}, [0, 0, 1, 0, 0]),
        ({"a": [spare(1), 2]}, {"b": 1, "a": 2}, {}, [1, 0, 0, 1, 0]),
        ({"a": [1, 2]}, {"a": [sure(1), sure(2)]}, {}, [2, 0, 0, 0, 0]),
        ({"a": 1, **X}, {"a": sure(1) | {"why": "?"}, **X}, {}, [1, 0, 0, 2, 1]),
        ({"a": sure(1)}, {"a": sure(1)}, {}, [1, 0, 0, 0, 0]),
        ({"a": [1, X], **X}, {"a": [sure(1)], **X}, {}, [2, 0, 0, 0, 1]),
        ({"a": [X]}, {"a": ["N/A", X]}, {"accept": ["placeholders"]}, [1, 0, 0, 0, 0]),
        ({"a": [X]}, {"a": ["N/A", X]}, {}, [1, 0, 0, 1, 0]),
        ({"m": {"Oak": X}}, {"m": {"oak": X}}, {"schema": MAP}, [1, 0, 0, 0, 0]),
        ({"m": {"Oak": X}}, {"m": {"oak": X}}, {"schema": MAP, "exact": True}, [0, 0, 0, 1, 1]),
        ({"m": {"a": X, "$optional": True}}, {}, {"schema": MAP}, [0, 0, 0, 0, 0]),
        ({"m": {"a": X | {"$optional": True}}}, {}, {"schema": MAP}, [0, 0, 0, 0, 0]),
        (
            {"m": {"a": X, "b": X}},
            {"m": [{"a": X, "b": X}, {"a": {"x": 2}}]},
            {"schema": MAP},
            [1, 0, 1, 1, 0],
        ),
        (
            {"m": {"a": X, "b": {"x": 2}}},
            {"m": [{"c": X}, {"d": {"x": 2}}]},
            {"schema": MAP, "fields": {"m": Scored(ignore_keys=True)}},
            [2, 0, 0, 0, 0],
        ),
    ],
)
def test_counts(key, response, settings, expected):
    assert counts(score(key, response, **settings).overall) == expected


def test_an_object_with_nothing_required_at_any_depth_is_not_missing():
    key = {"a": 1, "b": [{"c": {"d": spare(1)}}, {"c": {"d": spare(2)}}], "e": either(1, 2)}
    assert not any(row.mis for row in score(key, {"a": 1, "e": 1}).meta_slot.values())


def test_an_answer_to_an_empty_key_is_a_spurious_record():
    key = {"a": None, "b": spare(1)}
    assert counts(score({"a": None}, {"a": 1}).meta_slot["record"]) == [0, 0, 0, 1, 0]
    assert counts(score(key, {"b": 1}).overall) == [1, 0, 0, 0, 0]


def test_each_object_is_named_by_its_path():
    key = {"a": {"b": [{"c": X}, {"c": [X, {"x": 2}]}]}, "m": {"k": X}}
    paths = {fill["key_id"] for fill in score(key, key, schema=MAP).fills()}
    assert paths == {"a.b[0].c", "a.b[1].c[0]", "a.b[1].c[1]", "m.k"}


@pytest.mark.parametrize(("given", "cor"), [({}, 1), ({"no": 1}, 2), ({"no": 2}, 0)])
def test_an_optional_id_may_be_left_out_but_not_be_wrong(given, cor):
    key, response = {"rows": [{"no": spare(1), **X}]}, {"rows": [given | X]}
    assert score(key, response, fields={"rows.no": Scored(id=True)}).overall.cor == cor


def test_a_key_without_the_id_aligns_with_an_object_that_has_one():
    key, response = {"rows": [X, {"no": 5}]}, {"rows": [{"no": 1, **X}]}
    assert score(key, response, fields={"rows.no": Scored(id=True)}).overall.cor == 1


@pytest.mark.parametrize("shared", ["codes", "name"])
def test_one_shared_value_among_many_identifies_an_object(shared):
    wanted = {"codes": [*range(20, 30)], "name": "a", "unit": "kg"}
    given = {"codes": [*range(10, 20)], "name": "b", "unit": "kg"}
    given[shared] = {"codes": [*range(11, 21)], "name": "a"}[shared]
    fields = {"rows.unit": Scored(common=True)}
    assert score({"rows": [wanted]}, {"rows": [given]}, fields=fields).overall.cor == 2


def test_a_judge_reaches_long_lists_and_each_pair_counts_as_judged():
    class Plurals:
        name = "plurals"

        def compare(self, slot, key, response):
            return Verdict(Grade.CORRECT, "plural") if response == f"{key}s" else None

    key = [f"{n} owl" for n in range(120)]
    overall = score({"v": key}, {"v": [f"{one}s" for one in key[::-1]]}, judge=Plurals()).overall
    assert (overall.cor, overall.icr) == (120, 120)


def test_the_total_of_whole_has_the_record_and_the_objects_directly_under_it():
    key = {"a": 1, "rows": [{"in": [X, {"x": 2}]}]}
    result = score(key, key)
    assert [result.whole[row].cor for row in ("record", "rows", "rows.in", "total")] == [1, 1, 2, 2]


def test_a_moved_object_is_whole_with_or_without_what_is_optional_inside_it():
    def rows(no, inner):
        return {"rows": [{"no": no, "in": [{"deep": [inner]}]}]}

    fields = {"rows.no": Scored(id=True)}
    for given in (X, X | {"y": 2}):
        result = score(rows(1, X | {"y": spare(2)}), rows(2, given), fields=fields)
        assert result.whole["rows.in"].cor == 1


@pytest.mark.parametrize(
    ("key", "response"), [(either("5 kg", "6 kg"), "6"), ("6 kg", either("6", "6 kg"))]
)
def test_an_accepted_group_reaches_each_alternative(key, response):
    assert score({"v": key}, {"v": response}, accept=["units"]).overall.cor == 1


def test_the_best_alternative_of_the_key_counts_wherever_it_stands():
    fields = {"v": Scored(kind="similar")}
    for options in (["walnut table", "oak"], ["oak", "walnut table"]):
        assert score({"v": either(*options)}, {"v": "walnut cable"}, fields=fields).overall.par == 1


@pytest.mark.parametrize(
    ("kind", "fitting"),
    [
        ("date", {"day", "spelt"}),
        ("boolean", {"flag"}),
        ("similar", {"word", "spelt"}),
        ("exact", {"day", "spelt", "flag", "word", "size"}),
    ],
)
def test_a_kind_on_an_object_is_for_the_slots_that_it_fits(kind, fitting):
    inner = {"day": "2026-03-14", "spelt": "14 March 2026", "flag": True, "word": "a", "size": 1}
    kinds = score({"o": inner}, {"o": inner}, fields={"o": {"kind": kind}}).task.schema.kinds
    assert {slot[2:] for slot, one in kinds.items() if one.name == kind} == fitting


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"threshold": 1.5}, "from 0 to 1"),
        ({"tolerance": -1}, "from 0 up"),
        ({"tolerance": "1"}, "from 0 up"),
    ],
)
def test_a_setting_out_of_range_is_refused(setting, cause):
    with pytest.raises(InputError, match=cause):
        score({"v": 1}, {"v": 1}, fields={"v": setting})


def test_a_particular_kind_drops_what_set_up_a_general_one():
    fields = {"o": {"tolerance": 1}, "o.a": {"kind": "exact"}, "o.b": {"kind": "number"}}
    result = score({"o": {"a": 1, "b": 1}}, {"o": {"a": 2, "b": 2}}, fields=fields)
    assert [result.object_slots[slot].cor for slot in ("o.a", "o.b")] == [0, 1]


@pytest.mark.parametrize(
    ("one", "other", "fields", "is_same"),
    [
        (either("a", "b"), either("b", "a"), {}, True),
        ("a", spare("a"), {}, False),
        (["a", "b"], ["b", "a"], {}, True),
        (["a", "b"], ["b", "a"], {"v": {"ordered": True}}, False),
    ],
)
def test_a_keys_digest_changes_only_with_what_can_change_a_score(one, other, fields, is_same):
    first, second = (score({"v": key}, {"v": "a"}, fields=fields) for key in (one, other))
    assert (first.signature == second.signature) == is_same


CLOSE = {"type": "number", "x-muc-score": {"tolerance": 1}}


@pytest.mark.parametrize(
    ("schema", "key", "response"),
    [
        ({"anyOf": [{"$ref": "#close"}, CLOSE | {"$anchor": "close"}]}, 1, 2),
        ({"$ref": "urn:close", "$defs": {"a": CLOSE | {"$id": "urn:close#"}}}, 1, 2),
        ({"type": "array", "prefixItems": [CLOSE]}, [1, "a"], [2, "a"]),
    ],
)
def test_a_declaration_is_found_wherever_it_stands(schema, key, response):
    assert score({"v": key}, {"v": response}, schema={"properties": {"v": schema}}).overall.f1 == 1


def test_a_value_that_may_also_be_a_list_keeps_its_own_type():
    schema = {"properties": {"v": {"anyOf": [{"type": "number"}, {"type": "array", "items": {}}]}}}
    assert score({"v": "3.10"}, {"v": "3.1"}, schema=schema).overall.f1 == 1


def test_objects_that_only_hold_others_align_once_those_float():
    key = {"rows": [{"no": n, "box": [{"in": [{"x": n}]}]} for n in (1, 2)]}
    response = {"rows": [{"no": n, "box": [{"in": [{"x": 3 - n}]}]} for n in (1, 2)]}
    result = score(key, response, condition="free")
    assert (result.overall.f1, result.meta_slot["rows.box"].cor) == (1, 2)
    response["rows"][0]["box"][0]["size"] = 5
    assert score(key, response, condition="free").meta_slot["rows.box"].cor == 1


def test_an_ordered_list_floats_free_of_its_order():
    key, response = ({"rows": [{"in": [{"x": n} for n in each]}]} for each in ([1, 2], [2, 1]))
    result = score(key, response, fields={"rows.in": Scored(ordered=True)})
    assert (result.object_tot["total"].cor, result.ff_object_tot["total"].cor) == (1, 2)


def test_the_reason_that_two_objects_stay_apart_is_their_own():
    def reasons(key, response, **settings):
        return " ".join(one.reason for one in refusals(score(key, response, **settings).message(1)))

    assert "keys differ" in reasons({"m": {"a": X}}, {"m": {"b": X}}, schema=MAP)
    rows = ({"rows": [{"a": 1, "b": b}]} for b in (1, 2))
    ids = dict.fromkeys(["rows.a", "rows.b"], Scored(id=True))
    assert "IDs in b don't match" in reasons(*rows, fields=ids)


def test_a_string_of_json_stays_text_where_the_key_has_text():
    assert score({"v": "[1, 2]"}, {"v": "[1,  2]"}).overall.cor == 1
