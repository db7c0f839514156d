"""A schema of depth four through the engine, the tables and the reports."""

import json
import re
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

import muc_score
from tests.support.paths import ROOT
from tests.support.results import counts

LEVELS = ["school", "grade", "group", "pupil", "prize"]


def data(tree, depth=0):
    """A tree is a name, a note and a list of trees."""
    name, note, inner = tree
    below = {LEVELS[depth + 1]: [data(one, depth + 1) for one in inner]} if inner else {}
    return {"name": name, "note": note, **below}


def records(tree):
    return [{"id": "M", "data": data(tree)}]


def result_of(key, response):
    return muc_score.score(records(key), records(response), exact=True)


def trees(depth=0):
    inner = st.lists(trees(depth + 1), max_size=2) if depth < 4 else st.just([])
    return st.tuples(st.sampled_from("abc"), st.sampled_from(["", "x", "y"]), inner)


def most_credit(key, response):
    own = (key[0] == response[0]) + (key[1] == response[1] != "")
    options = permutations(response[2] + [None] * len(key[2]), len(key[2]))
    return own + max(
        sum(most_credit(one, other) for one, other in zip(key[2], partners, strict=True) if other)
        for partners in options
    )


@given(trees(), trees())
def test_the_alignment_equals_brute_force_and_every_loss_has_a_class(key, response):
    result = result_of(key, response)
    assert result.overall.cor == most_credit(key, response)
    ladder = [
        table["total"] for table in (result.object_tot, result.ff_object_tot, result.pseudo_tot)
    ]
    assert ladder[0].cor <= ladder[1].cor <= ladder[2].cor
    assert len({(tally.pos, tally.act) for tally in ladder}) == 1
    lost = sum((each.tally for each in muc_score.diagnose(result)), muc_score.Tally())
    assert counts(lost)[1:] == counts(result.overall)[1:]


def school(first, second):
    return "s", "", [("1", "", [("1a", "", [("ana", "", first), ("eva", "", second)])])]


CHESS = [("chess", "gold", [])]


def test_a_prize_given_to_the_wrong_pupil(run, save):
    prize = ".".join(LEVELS[1:])
    result = result_of(school(CHESS, []), school([], CHESS))
    assert counts(result.object_tot[prize]) == [0, 0, 0, 2, 2]
    assert counts(result.ff_object_tot[prize]) == [2, 0, 0, 0, 0]
    assert [tally.cor for tally in result.meta_slot.values()] == [1, 1, 1, 2, 0]
    assert result.under("free").overall.f1 == 1
    classes = muc_score.diagnose(result)
    assert [(each.name, each.cost) for each in classes] == [("wrong-parent", 4)]
    explanation = muc_score.explain(result, "M")
    assert [one.depth for one in explanation.objects] == [0, 1, 2, 3, 4, 3, 4]
    assert re.search(r"prize +2 +2 +0 +0 +0 +2 +2", str(result))
    key, response = (
        save(json.dumps(records(side)), name)
        for name, side in (("key", school(CHESS, [])), ("response", school([], CHESS)))
    )
    shown = html.fromstring(
        run("explain", "-k", key, response, "--html", "-").stdout
    ).text_content()
    assert all(word in shown for word in ("wrong-parent", "chess", "prize"))


@pytest.mark.parametrize("layer", ["schema", "formats", "engine", "scoring", "analysis", "reports"])
def test_a_general_layer_names_nothing_of_muc_4(layer):
    names = re.compile(
        r"incident|perpetrator|instrument|_target|hum-tgt|phys-tgt|inc-|stor(y|ies)\b", re.I
    )
    for path in (ROOT / "muc_score" / layer).rglob("*.py"):
        found = [word for word in re.findall(r"[\w-]+", path.read_text()) if names.match(word)]
        assert not found, path
