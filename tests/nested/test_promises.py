"""What holds for any schema, tried on generated ones."""

import copy
from collections import Counter
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import muc_score
from muc_score.engine import bulk
from tests.support.answers import places, shuffled
from tests.support.paths import KEY, RESPONSE
from tests.support.random_answers import cases, conditions, score
from tests.support.results import counts, tables, treat_lists_as_long


@given(cases(), conditions)
def test_order_changes_no_count(case, condition):
    rng, key, response = case
    first = score(key, response, condition=condition)
    key, response = ([shuffled(one, rng) for one in side] for side in (key, response))
    second = score(key, response, condition=condition)
    assert (tables(first), first.signature) == (tables(second), second.signature)
    assert {c.name: c.cost for c in muc_score.diagnose(first)} == {
        c.name: c.cost for c in muc_score.diagnose(second)
    }


@given(cases(), conditions)
def test_a_key_scores_100_against_itself(case, condition):
    _, key, _ = case
    result = score(key, key, condition=condition)
    assert result.overall.pos == len(list(places(key)))
    assert all(row.f1 in (1, None) for table in tables(result).values() for row in table.values())


@given(cases())
def test_null_empty_and_absent_score_alike(case):
    rng, key, response = case

    def padded(value):
        blanks = [None, "", [], {}, [None], {"x": None}]
        if isinstance(value, dict):
            return {name: rng.choice(blanks) for name in "wxyz"} | {
                name: padded(one) for name, one in value.items()
            }
        return (
            [*map(padded, value), rng.choice([None, "", {}])] if isinstance(value, list) else value
        )

    expected = counts(score(key, response).overall)
    assert counts(score(key, list(map(padded, response))).overall) == expected
    assert counts(score(list(map(padded, key)), response).overall) == expected


@given(cases())
def test_spoiling_or_adding_a_value_never_raises_f(case):
    rng, key, response = case
    before = score(key, response).overall.f1
    spoilt, longer = copy.deepcopy(response), copy.deepcopy(response)
    holder, at = rng.choice(list(places(spoilt)))
    holder[at] = "junk"
    holder, at = rng.choice(list(places(longer)))
    holder[at] = [holder[at], "junk"]
    if isinstance(holder, list):
        holder[at : at + 1] = holder[at]
    assert score(key, spoilt).overall.f1 <= before + 1e-12
    assert score(key, longer).overall.f1 < before


def most_correct(key, response):
    total = 0
    for name in key.keys() & response.keys():
        wanted, given_ = (
            one if isinstance(one, list) else [one] for one in (key[name], response[name])
        )
        if wanted and isinstance(wanted[0], dict):
            options = permutations(given_ + [{}] * len(wanted), len(wanted))
            total += max(sum(map(most_correct, wanted, partners)) for partners in options)
        elif wanted:
            total += (Counter(wanted) & Counter(given_)).total()
    return total


@settings(max_examples=60)
@given(cases())
def test_the_alignment_equals_brute_force(case):
    _, key, response = case
    assert score(key, response, exact=True).overall.cor == sum(map(most_correct, key, response))


@given(cases(), conditions)
def test_every_lost_point_has_a_path_and_a_class(case, condition):
    _, key, response = case
    result = score(key, response, condition=condition)
    lost = [fill for fill in result.fills() if fill["verdict"] != "correct"]
    assert len(lost) == sum(counts(result.overall)[1:])
    assert all(fill["slot"] in result.object_slots and fill["error_class"] for fill in lost)
    assert sum(each.f1_cost for each in muc_score.diagnose(result)) == pytest.approx(
        1 - result.overall.f1
    )


def fits(key, fields):
    try:
        score(key, key, fields=fields)
    except muc_score.InputError as error:
        return "would do nothing" not in str(error)
    return True


@pytest.mark.slow
@given(cases(), conditions, st.sampled_from(["plain", "id", "tolerance", "ordered", "optional"]))
def test_long_lists_are_aligned_as_short_ones_are(case, condition, twist):
    rng, key, response = case
    slots = list(score(key, response).task.schema.slots)
    known = [slot for slot in slots if slot in score(key, key).object_slots]
    setting = {"id": {"id": True}, "tolerance": {"tolerance": 1}, "ordered": {"ordered": True}}.get(
        twist
    )
    chosen = (
        {rng.choice([slot, slot.rpartition(".")[0] or slot]) for slot in known}
        if twist == "ordered"
        else rng.sample(known, 1)
    )
    fields = dict.fromkeys(chosen, setting) if setting else {}
    for holder, at in list(places(key)) if twist == "optional" else ():
        holder[at] = {"$alternatives": [holder[at], "b"], "$optional": rng.random() < 0.4}

    def totals():
        result = score(key, response, condition=condition, fields=fields)
        return [
            (table["total"].credit, table["total"].act)
            for table in [*list(tables(result).values())[1:], result.whole]
        ]

    fields = {path: one for path, one in fields.items() if fits(key, {path: one})}
    expected = totals()
    with pytest.MonkeyPatch.context() as patch:
        treat_lists_as_long(patch)
        assert totals() == expected
        patch.setattr(bulk, "_MOST_KEPT", 3)
        assert totals() == expected


def test_schemas_in_one_process_have_no_effect_on_each_other():
    def own():
        return tables(
            muc_score.score([{"inc-type": "5 mg aspirin"}], [{"inc-type": "500 mg aspirin"}])
        )

    first, muc4 = own(), tables(muc_score.score(KEY, RESPONSE))
    assert first["object_tot"]["total"].inc == 1
    assert (own(), tables(muc_score.score(KEY, RESPONSE))) == (first, muc4)


def test_one_response_does_not_change_the_next():
    scorer = muc_score.Scorer([{"a": 1}])
    before = tables(scorer.score([{"a": 1}]))
    assert scorer.score([{"a": [1, {"b": 2}], "c": [{"d": 3}]}]).overall.spu == 2
    assert tables(scorer.score([{"a": 1}])) == before
