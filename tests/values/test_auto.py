"""The default rules for values."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import muc_score
from tests.support.cases import cases_in, check_case, is_correct


@cases_in("values")
def test_cases(case, tmp_path):
    check_case(case, tmp_path)


RANGES = [
    ("14 March 2026, 9:00-17:00", "14 March 2026, 10:00-16:00"),
    ("2026-03-14 08:00-11:00", "2026-03-14 09:00-10:00"),
    ("2026-03-14T09:00-17:00", "2026-03-14T10:00-16:00"),
    ("14 March 2026 22:00\u201306:00", "14 March 2026 22:00"),
    ("14 March 2026 10:00 -12:00", "14 March 2026 10:00"),
    ("March 14, 2026, 9am-11", "March 14, 2026, 9am"),
    ("March 10 - 12", "2012-03-10"),
    ("March 10th-12th", "2012-03-10"),
    ("10-12 March", "2012-03-10"),
    ("10th\u201312th of March", "2012-03-10"),
    ("March 10/11", "2011-03-10"),
    ("March 2010-12", "2010-03-12"),
]


@pytest.mark.parametrize("kind", ["auto", "date"])
@pytest.mark.parametrize(("span", "other"), RANGES)
def test_a_range_is_no_single_moment(span, other, kind):
    fields = {"v": muc_score.Scored(kind=kind)}
    assert not is_correct(span, other, fields=fields)
    assert not is_correct(other, span, fields=fields)
    assert is_correct(span, span.upper(), fields=fields)


@pytest.mark.parametrize("cents", ["50\u00a2", "\u00a250", "50 \u20a5"])
def test_cents_are_not_whole_units(cents):
    assert not is_correct(50, cents)
    assert not is_correct("50", cents, fields={"v": muc_score.Scored(kind="number")})
    assert is_correct(50, cents, accept=["units"])


@pytest.mark.parametrize(
    "address", ["john_doe@x.com", "@john_doe", "x.com/a_b", "Scan_March.PDF", "C:\\my_files"]
)
def test_an_underscore_in_an_address_is_no_space(address):
    assert not is_correct(address, address.replace("_", " "))
    assert is_correct(f"see_also {address}", f"See also {address.lower()}.")


SAME = [
    ("Sat, 14 Mar 2026 09:30 -0500", "2026-03-14T14:30Z"),
    ("2026-03-14 09:30:00-05:00", "2026-03-14T14:30Z"),
    ("2026-03-14T09:30-05:00", "14 March 2026, 9:30 GMT-5"),
    ("2026-03-14 09:30+01:00", "2026-03-14T08:30Z"),
    ("Mar-10-12", "March 10, '12"),
    ("Sat, 14 Mar 2026 09:30:00 GMT", "2026-03-14T10:30:00+01:00"),
    ("March 14, 2026 at 3 p.m.", "2026-03-14 15:00"),
    ("12:05 am on the 14th of March, 2026", "2026-03-14T00:05"),
    ("14-Mar-26", "2026.03.14"),
    ("2026-03-14T09:30:00-05:00", "14 March 2026 09:30"),
    ("2026-03-14 10:00 PST", "14 March 2026 10:00 pst"),
    ("2026-03-14T00:00:00Z", "2026-03-14T00:00:00"),
    ("20260314T150405Z", "2026-03-14T16:04:05+01:00"),
    ("March 14; 2026, 15h04", "2026-03-14T15:04"),
    ("04/04/2026", "4 April 2026"),
    (1200000, "1.200.000"),
    (1200.5, "1 200,50 \u20ac"),
    (-5, "-$5.00"),
    (0.5, ".50"),
    (1234567.5, "\u20b912,34,567.50"),
    ("1,20,000", "120,000"),
    (1200.5, "\uff11\uff12\uff10\uff10.\uff15"),
    ("Room 25", "Room \u0662\u0665"),
    (1.2, "1.200"),
    (10**30 + 1, f"{10**30 + 1:,}"),
    ("Order 1,200;", "order1200"),
    ("Rp.1,200", "Rp. 1200"),
]
DIFFERENT = [
    ("2026-03-14 10:00 PST", "2026-03-14 10:00 EST"),
    ("14 March 2026", "14 March 2026 or later"),
    ("March 2026", "2026-03-01"),
    ("25/12/26", "2026-12-25"),
    ("20260314T0000", "20260314T0001"),
    ("20260314000000", "20260314000001"),
    ("the rapist", "therapist"),
    ("1 1/2", "11/2"),
    ("1,2", "12"),
    ("1,20,30", "12030"),
    ("$12", "12"),
    (1200, "1.200"),
    (5, "(5)"),
    (25, "\uff10\uff12\uff15"),
    ("x2", "x\u00b2"),
    (5, "5-"),
    (10**30, 10**30 + 1),
    ("\u0915\u093f \u0924", "\u0915\u093f\u0924"),
]


@pytest.mark.parametrize("pair", SAME + DIFFERENT, ids=str)
def test_more_pairs(pair):
    assert is_correct(*pair) == is_correct(*pair[::-1]) == (pair in SAME)


@pytest.mark.parametrize("kind", ["number", "date"])
@pytest.mark.parametrize("pair", SAME, ids=str)
def test_a_declared_kind_does_at_least_as_much(pair, kind):
    assert is_correct(*pair, fields={"v": {"kind": kind}})


@pytest.mark.parametrize(
    ("scored", "key", "response", "expected"),
    [
        ({"kind": "number"}, "3.10", "3.1", True),
        ({"kind": "number"}, "007", 7, True),
        ({"kind": "number"}, "$12", "\u20ac12", False),
        ({"tolerance": 0.1}, "$12.50", "12,45", True),
        ({"kind": "date"}, "25/12/26", "20261225", True),
        ({"kind": "date"}, "2026-03-14T15:04:05", "20260314150405", True),
        ({"kind": "date"}, "2026-03-14T15:04", "2026-03-14T1504", True),
        ({"kind": "date"}, "2026-03-14T15:00", "2026-03-14T15", True),
        ({"kind": "date"}, "2026-03-14T15:04", "2026-03-14T15", False),
    ],
)
def test_and_more(scored, key, response, expected):
    assert is_correct(key, response, fields={"v": scored}) == expected


@pytest.mark.parametrize("other", ["not eligible for aid", "ineligible for aid"])
def test_a_negation_is_not_similar(other):
    fields = {"v": {"kind": "similar"}}
    assert (
        muc_score.score([{"v": "eligible for aid"}], [{"v": other}], fields=fields).overall.credit
        == 0
    )


def test_a_verdict_does_not_depend_on_the_rest_of_the_slot():
    for other in ("a", 7, "2026-03-14T10:00"):
        key, response = ([{"id": 1, "v": one}, {"id": 2, "v": other}] for one in ("3.10", "3.1"))
        assert muc_score.score(key, response).overall.cor == 1


POOL = [
    value
    for pair in SAME + DIFFERENT
    for value in pair
    if ":" in str(value) or "26" not in str(value)
]
VALUES = (
    st.sampled_from([one for one in POOL if one != "2026-03-14T00:00:00"])
    | st.text("01,. -$a", min_size=1, max_size=5)
    | st.integers(0, 11)
)


@given(VALUES, VALUES)
def test_swapping_two_values_changes_no_verdict_days_apart(one, other):
    assert is_correct(one, other) == is_correct(other, one)


def test_a_keys_day_accepts_any_time_on_it():
    assert is_correct("2026-03-14", "2026-03-14T23:30-05:00")
    assert is_correct("2026-03-14T00:00", "2026-03-14T23:30")
    assert not is_correct("2026-03-14T23:30", "2026-03-14")


def test_a_long_list_of_times_on_one_day():
    key = [f"2026-03-14T{n // 3600:02}:{n // 60 % 60:02}:{n % 60:02}Z" for n in range(1, 5001)]
    response = [one.replace("T0", "T1").replace("Z", "+10:00") for one in key[500:]]
    assert muc_score.score([{"v": key}], [{"v": response}]).overall.cor == 4500


@given(
    st.from_regex(
        r"[A-Za-z]{1,9}( [A-Za-z]{1,9}){0,2}|[0-9]{1,4}(,[0-9]{3}){0,2}(\.[0-9]{1,3})?",
        fullmatch=True,
    )
)
def test_a_plain_value_is_itself_with_spaces_around_it(value):
    """The first takes a shortcut to its form, and the second does not."""
    assert is_correct(value, f" {value} ")


@pytest.mark.parametrize(
    ("key", "response", "group", "expected"),
    [
        (5, "\uff15 kg", "units", True),
        ("Warehouse number \u0665", "Warehose number 5", "typo", True),
        ("Warehouse number \u0665", "Warehose number 6", "typo", False),
    ],
)
def test_the_groups_read_the_digits_of_any_script_too(key, response, group, expected):
    assert is_correct(key, response, accept=[group]) == expected
