"""Where the gold doesn't settle a question, the stricter reading is taken."""

import pytest

import muc_score
from tests.support import constants
from tests.support.cases import all_cases, case, cases_in, check_case


@cases_in("defaults")
def test_case(case, tmp_path):
    check_case(case, tmp_path)


def table(*rows):
    return {"$csv": "\n".join(rows) + "\n"}


ALBA = table("id,vendor", "a,Alba")
AZURE_ITEM = {"type": "object", "valueObject": {"name": {"type": "string", "valueString": "pen"}}}


@pytest.mark.parametrize(
    "case",
    [
        case(
            "a blank as pandas writes it",
            table("id,flag", "a,0", "b,1"),
            table("id,flag", "a,0.0", "b,1.0"),
            options=["--blank", "0"],
            f=100,
        ),
        case("a column of confidences", ALBA, table("id,vendor,confidence", "a,Alba,0.9"), f=100),
        case("codes", table("id,icd9", "a,250.1"), table("id,icd9", "a,250.10"), f=0),
        case("a debit", table("id,total", "a,($45.00)"), [{"id": "a", "total": -45}], f=100),
        case("wide figures", table("id,v", "a,\uff11\uff0e\uff15"), [{"id": "a", "v": 1.5}], f=100),
        case("a footnote", table("id,total", "a,(45)"), [{"id": "a", "total": -45}], f=0),
        case(
            "ids as floats",
            table("id,n", "1,Ann", "2,Bo"),
            table("id,n", "2.0,Bo", "1.0,Ann"),
            f=100,
        ),
        case("a car's model", ALBA, [{"id": "a", "vendor": "Alba", "car_model": "T"}], f=66.67),
        case("a word like a currency", [{"id": 1, "v": 5}], [{"id": 1, "v": "try 5"}], f=0),
        case("a code in either case", [{"id": 1, "v": "USD 5"}], [{"id": 1, "v": "usd 5"}], f=100),
        case("two currencies", [{"id": 1, "v": "USD 5"}], [{"id": 1, "v": "EUR 5"}], f=0),
        case(
            "a French date",
            [{"id": 1, "v": "2025-08-01"}],
            [{"id": 1, "v": "1er ao\u00fbt 2025"}],
            options=["--locale", "fr"],
            f=100,
        ),
        case(
            "a predicted table's own dates",
            [{"id": "a", "v": "2026-03-14"}, {"id": "b", "v": "2026-04-02"}],
            table("id,v", "a,14/3/26", "b,2/4/26"),
            f=100,
        ),
        case("several answers in one column", ALBA, table("id,vendor", "a,Alba", "a,Bola"), f=0),
        case(
            "a further row of dotted columns",
            table("id,item.name,item.size", "a,pen,big"),
            table("id,item.name,item.size", "a,ink,small", "a,pen,big"),
            f=66.67,
        ),
        case(
            "a typed list of objects",
            [{"id": 1, "items": [{"name": "pen"}]}],
            [{"id": 1, "items": {"type": "array", "valueArray": [AZURE_ITEM]}}],
            f=100,
        ),
        case(
            "tags that are numbers",
            [{"id": 1, "tokens": ["a", "b"], "ner_tags": [0, 3]}],
            [{"id": 1, "ner_tags": [3, 0]}],
            options=["--text-field", "tokens"],
            asks=["--set", "ner_tags:by_position=true"],
            f=0,
        ),
    ],
)
def test_more_cases(case, tmp_path):
    check_case(case, tmp_path)


@pytest.mark.parametrize(
    "case",
    [
        case
        for case in all_cases("defaults")
        if type(case.get("key")) is list and "options" not in case
    ],
    ids=lambda case: case["name"],
)
def test_the_printed_schema_says_all_that_was_inferred(case):
    gold = case["key"]
    schema = muc_score.json_schema(gold)
    assert (
        muc_score.Scorer(gold, schema=schema).key.task.schema.slots
        == muc_score.Scorer(gold).key.task.schema.slots
    )
    if "may_ask" not in case:
        assert (
            muc_score.score(gold, case["response"], schema=schema).overall
            == muc_score.score(gold, case["response"]).overall
        )


def test_no_pair_changes_the_score_of_a_later_one():
    pairs = [
        ({"v": ["a", "b"]}, {"v": ["b", "a"]}),
        ({"v": ["2026-01-02", "2026-03-04"]}, {"v": ["2026-03-04", "2026-01-02"]}),
        ({"x_tags": ["a", "b", "c"]}, {"x_tags": ["c", "b", "a"]}),
        ({"x_tags": ["a", "a", "c"]}, {"x_tags": ["c", "a", "a"]}),
        ({"e": [{"id": "e1", "n": "owl"}]}, {"e": [{"id": "e1", "n": "jay"}]}),
        ({"e": [{"id": "e71", "n": "owl"}]}, {"e": [{"id": "e71", "n": "jay"}]}),
    ]
    alone = [muc_score.Metric()(*pair).score for pair in pairs]
    metric = muc_score.Metric()
    assert [metric(*pair).score for pair in pairs + pairs[::-1]] == alone + alone[::-1]
    assert alone == pytest.approx([1, 0.5, 1, 1 / 3, 0, 0.5])


@pytest.mark.parametrize(
    ("name", "advice"), [("german", "did you mean 'de'"), ("de_DEE", "did you mean 'de_DE'")]
)
def test_a_bad_locale_gets_the_nearest(name, advice):
    with pytest.raises(muc_score.InputError, match=advice):
        muc_score.Metric(locale=name)


def test_the_field_that_groups_the_scores_is_not_scored():
    gold = [{"id": n, "lang": "en", "name": f"n{n}"} for n in range(3)]
    prediction = [{"id": n, "name": f"n{n}"} for n in range(3)]
    assert muc_score.compare(gold, {"model": prediction}, by="lang").systems[0].f1.mean == 1


def test_the_report_names_the_fields_about_the_run():
    result = muc_score.score([{"id": 1, "v": "a"}], [{"id": 1, "v": "a", "cost_usd": 0.2}])
    assert "are not scored: cost_usd" in str(result)


def test_an_object_gives_its_values_its_confidence():
    result = muc_score.score([{"id": 1, "v": "a"}], [{"id": 1, "v": "a", "score": 0.8}])
    assert [fill["confidence"] for fill in result.fills()] == [0.8]


@pytest.mark.parametrize("name", constants.SETS)
def test_a_constant_earns_little_with_no_key_and_no_schema(nested, name):
    assert max(constants.mean_rewards(name)) < 0.15


def test_a_blank_keeps_its_confidence():
    prediction = [{"id": 1, "v": {"value": None, "confidence": 0.3}}]
    (fill,) = muc_score.score([{"id": 1, "v": "a"}], prediction).fills()
    assert (fill["verdict"], fill["confidence"]) == ("missing", 0.3)


@pytest.mark.parametrize(("beside", "credit"), [("text", 0), ("colour", 0.5)])
def test_a_label_is_a_class_only_beside_a_name(beside, credit):
    gold, output = ({"e": [{"label": "PER", beside: word}]} for word in ("red", "blue"))
    assert muc_score.Metric()(gold, output).score == credit


@pytest.mark.parametrize(("last", "count"), [(2, 2), (4711, 4)])
def test_ids_that_skip_far_ahead_are_values(last, count):
    gold = {"e": [{"id": 1, "n": "owl"}, {"id": last, "n": "jay"}]}
    assert muc_score.Metric()(gold, gold).tally.pos == count


def test_numbers_are_no_positions_among_objects_that_have_ids():
    things = [{"id": "x", "n": "owl"}, {"id": "y", "n": "jay"}]
    gold = {"things": things, "links": [{"head": 0, "tail": 1}]}
    assert muc_score.Metric()(gold, gold | {"things": things[::-1]}).score == 1


def test_no_near_miss_is_credited_at_another_position():
    metric = muc_score.Metric(fields={"v": {"by_position": True}}, accept="inflection")
    assert metric({"v": ["owl", "jay"]}, {"v": ["owls", "jays"]}).score == 1
    assert metric({"v": ["owl", "jay"]}, {"v": ["jays", "owls"]}).score == 0


@pytest.mark.parametrize(
    ("gold", "word", "settings", "credit"),
    [
        (True, "Yes", {}, 1),
        (False, "no", {}, 1),
        (True, "No", {}, 0),
        (True, "yes", {"exact": True}, 0),
        ("false", "NO", {}, 0),
    ],
)
def test_yes_and_no_in_a_field_of_flags(gold, word, settings, credit):
    assert muc_score.Metric(**settings)({"v": gold}, {"v": word}).score == credit
