"""A schema of depth four, built by hand, through the engine, the tables and the reports."""

import re
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

import muc_score
from muc_score.analysis.findings import findings_of
from muc_score.analysis.method import Method
from muc_score.analysis.run import Pairing
from muc_score.engine.judge import LiteralJudge
from muc_score.engine.message import MessagePair
from muc_score.engine.rules import NESTED_CONDITIONS
from muc_score.reports.html.page import page
from muc_score.schema.kinds import Kind
from muc_score.schema.node import Fill, Message, Node
from muc_score.schema.types import ObjectType, Schema, Slot
from tests.support import ROOT, counts

LEVELS = ["school", "grade", "group", "pupil", "prize"]
SLOTS = {
    f"{level}.{field}": Slot(2 * depth + n, f"{level}.{field}", field, "exact", level, field)
    for depth, level in enumerate(LEVELS)
    for n, field in enumerate(["name", "note"])
}
SCHOOL = Schema(
    {
        level: ObjectType(level, parent, (f"{level}.name", f"{level}.note"))
        for parent, level in zip([None, *LEVELS], LEVELS, strict=False)
    },
    SLOTS,
    NESTED_CONDITIONS,
    dict.fromkeys(SLOTS, Kind()),
)


def node(tree, depth=0, label=""):
    """A tree is a name, a note and a list of trees."""
    name, note, inner = tree
    level = LEVELS[depth]
    values = {f"{level}.name": name, f"{level}.note": note}
    slots = {slot: (Fill((value,), (value,)),) for slot, value in values.items() if value}
    children = [node(one, depth + 1, f"{label}/{n}") for n, one in enumerate(inner)]
    return Node(level, label, slots, {LEVELS[depth + 1]: children} if children else {})


class OneMessage:
    messages = ("M",)

    @property
    def digests(self):
        return {}


def result_of(key, response):
    method = Method(SCHOOL, NESTED_CONDITIONS["id"], LiteralJudge())
    pair = MessagePair(Message("M", node(key)), Message("M", node(response)), method.flat_aligner)
    return muc_score.Result(Pairing("response", [pair], OneMessage(), method))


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


def test_a_prize_given_to_the_wrong_pupil():
    result = result_of(school(CHESS, []), school([], CHESS))
    assert counts(result.object_tot["prize"]) == [0, 0, 0, 2, 2]
    assert counts(result.ff_object_tot["prize"]) == [2, 0, 0, 0, 0]
    assert [tally.cor for tally in result.meta_slot.values()] == [1, 1, 1, 2, 0]
    assert result.under("free").overall.f1 == 1
    classes = muc_score.diagnose(result)
    assert [(each.name, each.cost) for each in classes] == [("wrong-parent", 4)]
    explanation = muc_score.explain(result, "M")
    assert [one.depth for one in explanation.objects] == [0, 1, 2, 3, 4, 3, 4]
    assert re.search(r"prize +2 +2 +0 +0 +0 +2 +2", str(result))
    shown = html.fromstring(
        "".join(page(result, findings_of(result), [explanation], {}))
    ).text_content()
    assert all(word in shown for word in ("wrong-parent", "chess", "prize"))


@pytest.mark.parametrize("layer", ["schema", "formats", "engine", "analysis", "reports"])
def test_a_general_layer_names_nothing_of_muc_4(layer):
    names = re.compile(
        r"incident|perpetrator|instrument|_target|hum-tgt|phys-tgt|inc-|stor(y|ies)\b", re.I
    )
    for path in (ROOT / "muc_score" / layer).rglob("*.py"):
        found = [word for word in re.findall(r"[\w-]+", path.read_text()) if names.match(word)]
        assert not found, path
