import pytest
from hypothesis import given
from hypothesis import strategies as st

from muc_score import InputError, make_fill
from muc_score.muc4.templates.notation import format_fill, parse_fill
from muc_score.muc4.templates.slots import SLOTS


@pytest.mark.parametrize(
    ("slot", "text", "values", "tags"),
    [
        ("phys-tgt-id", '"A/B: C" / "D"', ("A/B: C", "D"), ()),
        ("phys-tgt-id", r'"\"EL SOL\" FARM"', ('"EL SOL" FARM',), ()),
        ("phys-tgt-id", '"THE "EL SOL" FARM"', ('THE "EL SOL" FARM',), ()),
        ("phys-tgt-id", "OLD MILL [OM]", ("OLD MILL [OM]",), ()),
        ("phys-tgt-id", "'OLD MILL'", ("OLD MILL",), ()),
        ("phys-tgt-id", "\u201cOLD MILL\u201d", ("OLD MILL",), ()),
        ("hum-tgt-desc", '("COOK" / "CHEF"):"ANA"', ("COOK", "CHEF"), ("ANA",)),
        ("hum-tgt-type", "civilian/diplomat : ANA RUIZ", ("CIVILIAN", "DIPLOMAT"), ("ANA RUIZ",)),
        ("hum-tgt-type", '(CIVILIAN: "A") / (DIPLOMAT: "A")', ("CIVILIAN", "DIPLOMAT"), ("A",)),
        ("hum-tgt-effect", "INJURY:", ("INJURY",), ()),
        ("hum-tgt-effect", '-: "MEN"', (), ("MEN",)),
        ("inc-instr-type", "GUN: -", ("GUN",), ("-",)),
        ("hum-tgt-num", '- 15 / 3 - / ~ 7 / 1,200: "MEN"', ("-15", "3-", "~7", "1200"), ("MEN",)),
        ("hum-tgt-num", "03 / 0 / 2.0 / 100", ("3", "0", "2", "100"), ()),
        ("inc-date", "(- 4 MAY 88) / (NIL - 5 May 1988)", ("- 04 MAY 88", "- 05 MAY 88"), ()),
        ("inc-date", "1 MAY 88-3 MAY 88", ("01 MAY 88 - 03 MAY 88",), ()),
        ("inc-date", "07 DEC / OCT 18", ("07 DEC", "18 OCT"), ()),
        ("inc-loc", "CHILE:", ("CHILE",), ()),
        ("inc-loc", "PERU: A-B (CITY) - C (TOWN)", ("PERU: A-B (CITY) - C (TOWN)",), ()),
        ("inc-loc", "PERU: ICA (CITY / TOWN)", ("PERU: ICA (CITY)", "PERU: ICA (TOWN)"), ()),
        ("inc-loc", "PERU: A (CITY) / B (TOWN)", ("PERU: A (CITY)", "PERU: B (TOWN)"), ()),
        ("inc-loc", "PERU: (A (CITY) / B (TOWN))", ("PERU: A (CITY)", "PERU: B (TOWN)"), ()),
        ("inc-loc", "(PERU: A (CITY)) / (CHILE)", ("PERU: A (CITY)", "CHILE"), ()),
    ],
)
def test_well_formed_fills(slot, text, values, tags):
    fill, problems = parse_fill(slot, text)
    assert (fill.values, fill.tags, problems) == (values, tags, ())


@pytest.mark.parametrize(
    ("slot", "text", "values", "problem"),
    [
        ("hum-tgt-desc", '"NINE COOKS / "COOKS"', ("NINE COOKS", "COOKS"), "unbalanced quote"),
        ("inc-loc", "PERU: LIMA (CITY", ("PERU: LIMA (CITY)",), "unbalanced parenthesis"),
        ("hum-tgt-type", "???", ("???",), "not one of its values"),
        ("inc-date", "31 FEB 89", ("31 FEB 89",), "not a date"),
        ("hum-tgt-num", "LOTS", ("LOTS",), "not a number"),
    ],
)
def test_bad_fills_are_kept_and_reported(slot, text, values, problem):
    fill, problems = parse_fill(slot, text)
    assert fill.values == values
    assert problem in problems[0]


@pytest.mark.parametrize(
    "spelling",
    "25 MAY 88|25 may 1988|25-May-88|May 25, 1988|25th of May, 1988|1988-05-25|25/05/88|5/25/1988"
    "|25MAY88|1988-05-25T10:00:00Z|25 May '88".split("|"),
)
def test_date_spellings(spelling):
    assert parse_fill("inc-date", spelling) == parse_fill("inc-date", "25 MAY 88")


def test_other_centuries_are_other_dates():
    assert make_fill("inc-date", ["2088-05-25"]) != make_fill("inc-date", ["1988-05-25"])


def test_an_ambiguous_date_is_refused():
    with pytest.raises(InputError, match="ambiguous: write 04 MAY 88 or 05 APR 88"):
        make_fill("inc-date", ["04/05/88"])


@given(
    st.sampled_from([slot for slot in SLOTS if slot != "inc-loc"]),
    st.lists(st.text("AB1 -/:()\"\\?'\u00e9", max_size=8), max_size=3),
    st.booleans(),
)
def test_a_written_fill_reads_back(slot, values, optional):
    fill = make_fill(slot, values, optional)
    again, _ = parse_fill(slot, format_fill(slot, fill))
    assert (again.forms, again.optional) == (fill.forms, optional)
