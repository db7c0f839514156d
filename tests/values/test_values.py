"""Kinds, and the arrangements of lists and maps."""

import pytest

import muc_score
from muc_score import Grade, Scored, Verdict
from tests.support.answers import score
from tests.support.results import counts


@pytest.mark.parametrize(
    ("scored", "key", "response", "credit"),
    [
        ({}, "It\u2019s  Caf\u00e9", "it's CAFE\u0301 ", 1),
        ({}, "caf\u00e9", "cafe", 0),
        ({}, "the bank", "bank", 0),
        ({}, "5 mg", "500 mg", 0),
        ({}, "1/2", "12", 0),
        ({}, "m\u00b2", "m2", 0),
        ({}, "15", 15.0, 1),
        ({}, 120.5, "120.50", 1),
        ({}, 1234.5, "1,234.50", 1),
        ({}, 5, -5, 0),
        ({}, 1, True, 0),
        ({}, 0, False, 0),
        ({}, 10**20, 10**20 + 1, 0),
        ({}, False, "False", 1),
        ({"tolerance": 0.01}, 1.0, 1.01, 1),
        ({"tolerance": 0.01}, 1.0, 1.02, 0),
        ({"tolerance": 0.01}, 1.0, "one", 0),
        ({"relative_tolerance": 0.1}, 200, 220, 1),
        ({}, "2026-03-14", "March 14th, 2026", 1),
        ({}, "2026-03-14", "14/03/2026", 1),
        ({}, "2026-03-04", "2026/03/04", 1),
        ({}, "2026-03-14", "2026\u5e743\u670814\u65e5", 1),
        ({}, "2026-03-14", "2026-03-14T09:30:00Z", 1),
        ({}, "2026-03-01", "March 2026", 0),
        ({}, "2026-03-04", "03/04/2026", 0),
        ({}, "2026-03-14T09:30:00Z", "2026-03-14", 0),
        ({}, "2026-03-14T09:30:00Z", "14 Mar 2026 11:30 +0200", 1),
        ({"kind": "date"}, "03/04/2026", "03/04/2026", 1),
        ({"kind": "choice"}, "bank_transfer", "Bank-Transfer", 1),
        ({"kind": "choice"}, "A-", "A", 0),
        ({"kind": "exact"}, 15, 15.0, 1),
        ({"kind": "exact"}, 15, "15", 0),
        ({"kind": "exact"}, "a", "A", 0),
        ({"kind": "similar"}, "espresso beans", "expresso beans", 0.5),
        ({"kind": "similar"}, "invoice 91000", "invoice 11000", 0),
        ({"threshold": 0.99}, "espresso beans", "expresso beans", 0),
        ({}, {"$alternatives": ["UK", "Britain"]}, "britain", 1),
        ({}, "UK", {"$alternatives": ["UK", "France"]}, 0),
        ({}, "a", ["a"], 1),
    ],
)
def test_kinds(scored, key, response, credit):
    assert score({"v": key}, {"v": response}, fields={"v": scored}).overall.credit == credit


def test_a_date_with_two_readings_gets_a_note():
    key, response = {"v": "2026-03-04"}, {"v": "03/04/2026"}
    assert "two readings" in score(key, response).notes[-1]
    with pytest.raises(muc_score.InputError, match="two readings"):
        score(key, response, strict=True)


A, B = {"name": "a", "price": 1}, {"name": "b", "price": 2}


@pytest.mark.parametrize(
    ("scored", "key", "response", "expected"),
    [
        ({}, ["a", "a", "b"], ["a", "c"], [1, 0, 1, 0, 1]),
        ({}, [A], [{"name": "x", "price": 9}], [0, 0, 0, 2, 2]),
        ({}, A, {"name": "x", "price": 9}, [0, 0, 2, 0, 0]),
        ({}, [A], A, [2, 0, 0, 0, 0]),
        ({}, A, [A, "a"], [2, 0, 0, 1, 0]),
        ({}, "a", ["b", A], [0, 0, 1, 2, 0]),
        ({"ordered": True}, [A, B], [B, A], [2, 0, 0, 2, 2]),
        ({"ordered": True}, ["a", "b", "c"], ["b", "c", "a"], [2, 0, 0, 1, 1]),
        ({}, [["A", "bought", "B"]], [["B", "bought", "A"]], [1, 0, 2, 0, 0]),
        ({}, [["A", "bought", "B"]], ["A", "bought", "B"], [3, 0, 0, 0, 0]),
        ({"ignore_keys": True}, {"m1": A, "m2": B}, {"x": B, "m2": A}, [4, 0, 0, 0, 0]),
        ({}, [A, B | {"$optional": True}], [A], [2, 0, 0, 0, 0]),
        ({}, [A, B | {"$optional": True}], [A, {"name": "b"}], [3, 0, 0, 0, 1]),
        ({}, ["a", {"$alternatives": ["b"], "$optional": True}], ["a"], [1, 0, 0, 0, 0]),
        ({}, [A], [A, B | {"$optional": True}], [2, 0, 0, 2, 0]),
        ({}, ["a", {"$alternatives": ["b", None]}], ["a"], [1, 0, 0, 0, 0]),
        ({}, ["a", {"$alternatives": ["b", ""]}], ["a"], [1, 0, 0, 0, 0]),
    ],
)
def test_arrangements(scored, key, response, expected):
    assert counts(score({"v": key}, {"v": response}, fields={"v": scored}).overall) == expected


def test_a_map_is_inferred_where_keys_vary_and_pairs_by_key():
    key = [
        {"parts": {"p1": A}, "size": {"mass": A}},
        {"parts": {"p2": B, "p3": A}, "size": {"mass": A}},
    ]
    response = [key[0], key[1] | {"parts": {"P2": B, "p4": A}}]
    result = muc_score.score(key, response)
    assert list(result.meta_slot) == ["record", "parts.*", "size", "size.mass"]
    assert counts(result.object_tot["parts.*"]) == [4, 0, 0, 2, 2]
    assert [each.name for each in muc_score.diagnose(result)] == ["wrong-parent"]


def test_a_few_keys_that_keep_coming_back_are_fields():
    key = [{"amount": {unit: {"value": n}}} for n, unit in enumerate(["mass", "volume"] * 2)]
    assert list(muc_score.score(key, key).object_slots) == [
        "amount.mass.value",
        "amount.volume.value",
    ]


def test_the_settings_of_a_field_beat_those_of_what_it_refers_to():
    schema = {
        "$defs": {"price": {"type": "number", "x-muc-score": {"tolerance": 10}}},
        "properties": {"v": {"$ref": "#/$defs/price", "x-muc-score": {"tolerance": 1}}},
    }
    assert [score({"v": 5}, {"v": v}, schema=schema).overall.cor for v in (6, 7)] == [1, 0]


def test_every_setting_of_a_field_is_in_the_signature():
    tables = [
        {},
        *({"kind": kind} for kind in ("exact", "similar", "choice", "date")),
        *({name: size} for name in ("tolerance", "relative_tolerance") for size in (0.1, 0.2)),
        *({"threshold": 0.5}, {"id": True}, {"ordered": True}, {"ignore": True}),
        *({"common": True}, {"single": True}),
    ]
    key = {"items": [A | {"name": ["a", "b"]}]}
    signatures = {score(key, key, fields={"items.name": one}).signature for one in tables}
    assert len(signatures) == len(tables)


def test_the_conditions():
    key, response = {"items": [A]}, {"items": [A | {"name": "x"}]}
    result = score(key, response, fields={"items.name": Scored(id=True)})
    assert (result.overall.cor, result.under("any").overall.cor) == (0, 1)
    assert "IDs in name" in muc_score.explain(result, "1").refusals[0].reason


def test_the_tables_form_a_ladder():
    key = {"orders": [{"no": 1, "items": [A, {"name": "c", "price": 3}]}, {"no": 2, "items": [B]}]}
    response = {
        "orders": [
            {"no": 1, "items": [B]},
            {"no": 2, "items": [A | {"price": 3}, {"name": "c", "price": 1}]},
        ]
    }
    response["orders"][0]["items"] += [{"name": "z"}]
    result = score(key, response, fields={"orders.no": Scored(id=True)})
    totals = [
        table["total"].cor for table in (result.object_tot, result.ff_object_tot, result.pseudo_tot)
    ]
    assert totals == [2, 6, 8]
    assert result.under("free").overall.cor == 6


@pytest.mark.parametrize(
    ("response", "name"),
    [
        ({"items": [A]}, "missed-object"),
        ({"items": [A, B, {"name": "z"}]}, "spurious-object"),
        ({"items": [A, B, B]}, "duplicate"),
        ({"items": [A | {"price": [1, 1]}, B]}, "duplicate"),
        ({"items": [A | {"price": 7}, B]}, "wrong-value"),
        ({"items": [{"name": "a", "cost": 1}, B]}, "wrong-field"),
        ({"items": [A | {"price": B["price"]}, B | {"price": A["price"]}]}, "wrong-parent"),
        ({"items": [{"name": "a"}, B]}, "missed-fill"),
        ({"items": [A | {"note": "new"}, B]}, "spurious-fill"),
    ],
)
def test_classes_of_error(response, name):
    assert [each.name for each in muc_score.diagnose(score({"items": [A, B]}, response))] == [name]


def test_an_object_called_total_is_not_the_total():
    rows = score(
        {"total": {"price": 1}, "a.b": 1, "a": {"b": 2}}, {"total": {"price": 1}}
    ).object_tot
    assert (rows["record.total"].pos, rows["total"].pos) == (1, 3)


def test_a_judge_gets_values_as_written():
    class Judge:
        name = "mine"

        def compare(self, slot, key, response):
            return (
                Verdict(Grade.PARTIAL, "close")
                if (slot.id, key, response) == ("v", "Big Co.", "BigCo")
                else None
            )

    assert score({"v": "Big Co."}, {"v": "BigCo"}, judge=Judge()).overall.ipa == 1


def test_a_list_of_5000():
    rows = [{"name": f"n{n}", "unit": "kg", "size": n % 7} for n in range(5000)]
    response = [row | {"name": "?"} if n % 10 == 0 else row for n, row in enumerate(rows[::-1])]
    result = score({"rows": rows}, {"rows": response})
    assert counts(result.overall) == [13_500, 0, 0, 1500, 1500]
    assert counts(result.under("any").overall) == [14_500, 0, 500, 0, 0]
    assert counts(result.whole["rows"]) == [4500, 0, 0, 500, 500]


def test_a_judge_is_asked_each_question_once():
    questions = []

    class Judge:
        name = "mine"

        def compare(self, slot, key, response):
            questions.append((slot.id, key, response))

    scorer = muc_score.Scorer([{"id": 1, "data": {"items": [A, B]}}], judge=Judge())
    for extra in ({}, {"note": "new"}, {"other": "new"}):
        str(scorer.score_message(1, {"items": [B | {"name": "c"}]} | extra).under("any"))
    assert len(questions) == len(set(questions)) > 0


def test_a_message_in_memory_is_read_as_a_file_is():
    scorer = muc_score.Scorer([{"id": 1, "day": "2026-03-04", "size": 2}], strict=True)
    with pytest.raises(muc_score.InputError, match="two readings"):
        scorer.score_message(1, {"day": "03/04/2026"})
    for completion in ('{"size": 2, "day": NaN}', '{"size": 2, "day": ""}'):
        assert counts(scorer.score_message(1, completion).overall) == [1, 0, 0, 0, 1]
    assert scorer.score_message(1, '{"day": "10\\u003a30"}').overall.inc == 1


def test_the_keys_digest_is_of_its_values_as_written():
    def digest(key, **settings):
        return score(key, key, **settings).depends_on["key"]

    values = [
        "15",
        15,
        "15.0",
        "a",
        "A",
        ["a", "a"],
        {"$alternatives": ["a", "b"]},
        [["a", "b"]],
        [["b", "a"]],
    ]
    assert len({digest({"v": value}) for value in values}) == len(values)
    assert digest({"v": ["a", 15], "w": None}) == digest({"v": [15.0, "a"]}, exact=True)
    assert digest({"v": "It_s"}) == digest({"v": ["It_s"]}, fields={"v": {"kind": "choice"}})
