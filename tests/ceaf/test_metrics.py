import json
import random
from fractions import Fraction
from itertools import product

import pytest
from attrs import astuple
from hypothesis import given, settings
from hypothesis import strategies as st

from muc_score import InputError, ceaf
from muc_score.ceaf.gtt import best_f1_pairs
from tests.support.paths import EXAMPLES, KEY, RESPONSE, TEXTS

ROLES = ["PerpInd", "PerpOrg", "Target", "Victim", "Weapon"]
ATTACK = {role: [] for role in ROLES} | {
    "incident_type": "attack",
    "Target": [["the red bus", "bus"]],
    "Victim": [["ana"], ["eva"]],
}
GOLD = {"TST3-MUC4-0001": [ATTACK], "TST3-MUC4-0002": [ATTACK | {"incident_type": "arson"}]}
GUESS = {"incident_type": "attack", "Target": [["Red bus!"]], "Victim": [["ana"], ["luis"]]}


def micro(predicted, metric, gold=(ATTACK,)):
    return astuple(ceaf.score_document(gold, predicted, metric))


@pytest.mark.parametrize(
    ("metric", "expected"),
    [
        ("ree", (2, 3, 2, 3)),
        ("gtt", (3, 4, 3, 4)),
        ("rme-phi3", (2, 3, 2, 4)),
        ("rme-subset", (2, 3, 2, 3)),
        ("grit", (2, 3, 2, 3)),
    ],
)
def test_each_metric(metric, expected):
    assert micro([GUESS], metric) == expected
    assert ceaf.score_document([ATTACK], [ATTACK], metric).f1 == 1
    assert ceaf.score_document([], [], metric).reward == 1


_ENTITIES = st.lists(st.lists(st.sampled_from(["ana", "eva", "the ana"]), max_size=2), max_size=3)
_TEMPLATES = st.fixed_dictionaries(
    {"incident_type": st.sampled_from(["attack", "arson"]), "Victim": _ENTITIES}
)


@pytest.mark.parametrize("metric", ceaf.METRICS)
@given(st.lists(_TEMPLATES, min_size=1, max_size=3), st.lists(_TEMPLATES, max_size=3))
def test_one_document_scores_as_it_does_in_a_file(metric, gold, predicted):
    in_file = ceaf.score({"doc": gold}, {"doc": predicted}, metric).micro
    assert ceaf.score_document(gold, predicted, metric) == in_file


def test_grit_pools_a_single_template_but_not_its_own_extracts():
    extracts = {"Victim": ["ana", "ana"]}
    assert micro([extracts | {"incident_type": "attack"}], "grit") == (1, 1, 1, 3)
    assert micro([extracts], "grit") == (1, 2, 1, 3)


def test_a_compound_type():
    gold = [ATTACK | {"incident_type": "arson / attack"}]
    assert micro([GUESS], "ree", gold) == (2, 3, 2, 3)
    assert micro([GUESS], "rme-phi3", gold) == (2, 3, 2, 8)


@pytest.mark.parametrize("metric", ceaf.METRICS)
def test_200_predicted_against_14_gold_templates(metric):
    rng = random.Random(0)

    def entities(mentions):
        return [rng.sample("bcdefghijklm", mentions) for _ in range(rng.randint(0, 3))]

    gold, predicted = (
        [
            {"incident_type": "attack"} | {role: entities(size) for role in ROLES}
            for _ in range(count)
        ]
        for count, size in ((14, 3), (200, 1))
    )
    assert 0 < ceaf.score_document(gold, predicted, metric).recall <= 1
    assert ceaf.score_document(gold[:8], gold[7::-1], metric).precision > 0.5


@pytest.mark.parametrize("metric", ceaf.METRICS)
def test_empty_entities_and_repeated_mentions_earn_nothing(metric):
    padded = {role: [[]] for role in ROLES} | GUESS | {"Victim": [["ana", "ana"], ["luis"], []]}
    assert micro([padded], metric) == micro([GUESS], metric)


def test_respelling_a_mention_does_not_earn_it_twice():
    assert micro([GUESS | {"Victim": [["ana", "Ana", "the ana"]]}], "rme-phi3")[2] == 2


@pytest.mark.parametrize("metric", ["ree", "gtt", "rme-phi3", "rme-subset"])
@pytest.mark.parametrize("label", ["", "a", "*", "attack / arson"])
def test_an_empty_unknown_or_hedged_type_matches_nothing(metric, label):
    assert micro([GUESS | {"incident_type": label}], metric)[0] == 0


def lines(*records):
    return "\n".join(map(json.dumps, records))


LOOSE = {"incident_type": "ATTACK", "target": "red bus", "VICTIM": ["ana", "luis"], "Weapon": None}
FORMATS = {
    "gtt": json.dumps({"30001": {"pred_templates": [GUESS], "gold_templates": [ATTACK]}}, indent=2),
    "iterx": lines(
        {"TST3-MUC4-0001": []}, {"TST3-MUC4-0001": [GUESS | {"score": 0.5, "type": "x"}]}
    ),
    "language model": lines({"docid": 30001, "templates": [LOOSE]}),
    "array": json.dumps([{"docid": "tst3-muc4-0001", "templates": [LOOSE]}]),
}


@pytest.mark.parametrize("name", FORMATS)
def test_formats_are_read_as_meant_and_a_missing_document_is_counted(name, save):
    result = ceaf.score(GOLD, save(FORMATS[name]))
    assert astuple(result.micro) == (2, 3, 2, 6)
    assert result.missing_messages == 1
    assert "1 message (TST3-MUC4-0002)" in result.notes[-1]


def test_grits_format_gets_grits_metric(save):
    file = save(json.dumps({"30001": {"pred_extracts": {"Victim": [["ana"]]}}}))
    assert ceaf.score(GOLD, file).metric == "grit"
    with pytest.raises(InputError, match="no templates"):
        ceaf.score(GOLD, file, "ree")


FIRST = {"docid": "30001", "templates": []}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (lines(FIRST, {"docid": "30009", "templates": []}), r"not in the key: 1 message \(30009\)"),
        (lines(FIRST, FIRST), "repeated document id"),
        (lines(FIRST, {"docid": "30002", "template": []}), "did you mean 'templates'"),
        (lines(FIRST, {"docid": "30002", "templates": [{"Victims": []}]}), "did you mean 'Victim'"),
        (
            lines(FIRST, {"docid": "30002", "templates": [{"Victim": [{"a": 1}]}]}),
            "must be a string",
        ),
        ('{"30001": [],\n"30002": [{"Victim": ["a"], "Victim": []}]}', "given twice"),
        ('{"30001": [],\n"30001": [], "30002": []}', "given twice"),
        ('\n{"docid": "30001", "templates": [{"Victim": ["a"]}], "templates": []}', "given twice"),
        ('{"30001": {"pred_templates": []},\n"30001": {"pred_templates": []}}', "given twice"),
    ],
)
def test_bad_predictions_are_refused_with_their_line(text, cause, save):
    with pytest.raises(InputError, match=cause) as raised:
        ceaf.score(GOLD, save(text), strict=True)
    assert raised.value.line == 2


def test_templates_with_none_of_the_roles_are_no_silent_zero():
    with pytest.raises(InputError, match="none of the roles"):
        ceaf.score(GOLD, {"30001": [{"incident_type": "attack", "who": ["ana"]}]})


def test_an_unknown_type_is_noted():
    result = ceaf.score(GOLD, {"30001": [GUESS | {"incident_type": "*"}], "30002": []})
    assert result.notes == ("1 template(s) have the unknown type '*', which matches nothing",)


def test_roles_come_from_the_gold():
    gold = {"doc": [{"Disease": [["flu"]], "Country": [["peru"]]}]}
    result = ceaf.score(gold, {"doc": [{"disease": "the flu"}]})
    assert {role: ratios.recall for role, ratios in result.rows.items()} == {
        "Disease": 1,
        "Country": 0,
        "micro": 0.5,
    }


def test_gold_from_a_key_and_a_flat_response():
    assert ceaf.gold_from_key(KEY, TEXTS)["DEMO-0001"][0]["Target"] == [
        ["coastal savings bank", "bank"],
        ["kiosk"],
    ]
    assert astuple(ceaf.score(KEY, RESPONSE, texts=TEXTS).micro) == (4, 9, 4, 12)
    with pytest.raises(InputError, match="--texts"):
        ceaf.score(KEY, EXAMPLES / "model-roles.jsonl")


def test_spaces_at_the_end_of_every_line_of_the_texts_change_nothing(save):
    padded = save(TEXTS.read_text().replace("\n", "  \n"))
    assert ceaf.gold_from_key(KEY, padded) == ceaf.gold_from_key(KEY, TEXTS)


GAINS = st.one_of(st.just((0, 0)), st.tuples(st.integers(1, 4), st.integers(1, 4)))


@settings(max_examples=300)
@given(st.data(), st.integers(1, 5), st.integers(1, 3), st.integers(20, 60), st.integers(12, 60))
def test_the_f1_search_against_brute_force(data, rows, columns, p_den, r_den):
    table = [[data.draw(GAINS) for _ in range(columns)] for _ in range(rows)]

    def pairs_of(choice):
        return [(row, column) for row, column in enumerate(choice) if column < columns]

    def f1(choice):
        p, r = (
            sum(table[row][column][side] for row, column in pairs_of(choice)) for side in (0, 1)
        )
        return p and Fraction(p * r, p * r_den + r * p_den)

    choices = product(range(columns + 1), repeat=rows)
    one_to_one = (c for c in choices if len({j for _, j in pairs_of(c)}) == len(pairs_of(c)))
    # max keeps the first of equals, and the choices come in the order of the tie rule.
    assert best_f1_pairs(table, p_den, r_den) == pairs_of(max(one_to_one, key=f1))


def outcome(function):
    try:
        return function()
    except InputError as error:
        return error.cause


@pytest.mark.parametrize("metric", ceaf.METRICS)
@pytest.mark.parametrize("gold", [[], [ATTACK], [{"Target": ["bus"]}], [{"Task": ["parsing"]}]])
@pytest.mark.parametrize(
    "extra",
    [{"reasoning": "none"}, {"Victims": ["ana"]}, {"Weapon": ["gun"]}, {"hum_tgt_name": ["ana"]}],
)
def test_files_and_single_documents_are_read_alike(metric, gold, extra):
    predicted = [{"incident_type": "attack", "Target": ["bus"]} | extra]
    in_file = outcome(lambda: ceaf.score({"doc": gold}, {"doc": predicted}, metric).micro)
    assert outcome(lambda: ceaf.score_document(gold, predicted, metric)) == in_file


def test_roles_of_the_predictions_count_where_the_gold_lists_none():
    assert micro([{"Task": ["parsing"]}], "ree", gold=[]) == (0, 1, 0, 0)


@pytest.mark.parametrize(
    ("records", "cause"),
    [
        ([FIRST | {"extracts": {}}], "both 'templates' and 'extracts' could be"),
        ([FIRST | {"output": [GUESS]}], "both 'templates' and 'output' could be"),
        ([{"docid": "30001", "pred_a": [GUESS], "pred_b": [GUESS]}], "both 'pred_a' and 'pred_b'"),
        ([FIRST | {"pred": []}, {"docid": "30002", "templates": [ATTACK]}], "has no 'pred'"),
    ],
)
def test_a_response_is_never_guessed_among_candidates(records, cause, save):
    with pytest.raises(InputError, match=cause):
        ceaf.score(GOLD, save(lines(*records)))


def test_both_sides_in_memory():
    both = {"doc": {"gold_templates": [ATTACK], "pred_templates": [GUESS]}}
    assert astuple(ceaf.score(both, both).micro) == (2, 3, 2, 3)


@pytest.mark.parametrize("role", ["PerpOrg", "perp_organization_id"])
@pytest.mark.parametrize("wrap", [dict, lambda roles: {"pred_extracts": roles}, lambda one: [one]])
def test_grit_counts_repeats_whatever_the_roles_and_their_field_are_called(role, wrap):
    gold = [{"docid": "D", "extracts": {"PerpOrg": [["red front"]]}}]
    result = ceaf.score(gold, {"D": wrap({role: ["red front", "red front"]})}, "grit")
    assert (result.micro.p_num, result.micro.p_den) == (1, 2)
