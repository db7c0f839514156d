import pytest
import sexpdata
from hypothesis import given
from hypothesis import strategies as st

import muc_score
from muc_score import Grade, History, InputError
from muc_score.muc4.templates.history import Pin, Ruling
from muc_score.muc4.templates.notation import parse_fill

EVERY_FORM = r"""; A comment.
(("M-1"
  ("1"
   (inc-date ((range nil "4 MAY 1988") auto-partial (or "04 MAY 88" (range "01 MAY 88" nil))))
   (inc-loc
    ((location "PERU" (between (qualified "A" "CITY") (qualified "B" (or "TOWN" "FARM")))) fail))
   (hum-tgt-desc
    ("\"THE \\\"BIG\\\" MEN\"" auto-match
     (all-of "\"COOKS\"" (optional (xref "\"VET\"" "\"ANA\""))))))
  (":MAP" ("1" . "2") ("2") (nil . "1"))))
"""


def test_every_form_is_read(save):
    history = muc_score.read_history(save(EVERY_FORM))
    date, place, people = history.rulings
    assert (date.grade, date.response.values) == (Grade.PARTIAL, ("- 04 MAY 88",))
    assert date.keys[0].values == ("04 MAY 88", "01 MAY 88 -")
    assert place.response.values == ("PERU: A (CITY) - B (TOWN)", "PERU: A (CITY) - B (FARM)")
    assert (people.grade, people.response.values) == (Grade.CORRECT, ('THE "BIG" MEN',))
    assert (people.keys[1].optional, people.keys[1].tags) == (True, ("ANA",))
    assert history.pins == (Pin("M-1", "1", "2"), Pin("M-1", "2", None), Pin("M-1", None, "1"))


def assert_lossless(path, copy):
    history = muc_score.read_history(path)
    muc_score.write_history(history, copy)
    assert muc_score.read_history(copy) == history
    assert sexpdata.loads(copy.read_text()) == sexpdata.loads(path.read_text())
    return history


def test_writing_loses_nothing(save, tmp_path):
    assert assert_lossless(save(EVERY_FORM), tmp_path / "copy").comments == ("; A comment.",)


def test_the_real_history_and_its_merge_survive_a_round_trip(real_data, tmp_path):
    path = real_data / "muc34/TEST/RESULTS/TST3/final-history-nrad.tst3"
    history = assert_lossless(path, tmp_path / "copy")
    assert len(history.rulings) == 1953
    halves = [History(history.rulings[:1200]), History(history.rulings[700:])]
    merged, conflicts = muc_score.merge_histories(halves)
    muc_score.write_history(merged, tmp_path / "merged")
    assert conflicts == []
    assert set(muc_score.read_history(tmp_path / "merged").rulings) == set(history.rulings)


@given(
    st.sampled_from(["inc-date", "inc-loc", "hum-tgt-desc", "hum-tgt-type", "hum-tgt-num"]),
    st.lists(
        st.sampled_from(
            [*"\"/:()-?\\' ", "4 MAY 88", "PERU", " (CITY)", "NIL", "CIVILIAN", "3", '"A B"', " - "]
        ),
        max_size=7,
    ).map("".join),
)
def test_a_new_ruling_reads_back(tmp_path_factory, slot, text):
    fill, _ = parse_fill(slot, text)
    ruling = Ruling("M-1", "1", slot, fill, Grade.PARTIAL, (fill, fill))
    path = tmp_path_factory.getbasetemp() / "history"
    muc_score.write_history(History((ruling,)), path)
    (again,) = muc_score.read_history(path).rulings
    assert (again.question, again.answer) == (ruling.question, ruling.answer)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "not a history"),
        ('(("M-1"\n ("1"', 2, "never closed"),
        ('(("M-1"))\n)', 2, "closes nothing"),
        ('(("M-1"\n "oops)))', 2, "string is never closed"),
        ('(("M-1" ("1"\n (inc-dat ("X" fail)))))', 2, "did you mean 'inc-date'"),
        ('(("M-1" ("1" (inc-date\n ("X" mtach "Y")))))', 2, "did you mean 'match'"),
        ('(("M-1" ("1" (inc-date\n\n ("X" match)))))', 3, "one key fill"),
        ('(("M-1" ("1" (inc-date\n ((span "X") fail)))))', 2, "expected a fill"),
        ('(("M-1" (":MAP"\n ("1" "2"))))', 2, "a pair of template ids"),
    ],
)
def test_a_broken_history_is_refused_with_its_line_and_cause(text, line, cause, save):
    with pytest.raises(InputError, match=cause) as raised:
        muc_score.read_history(save(text))
    assert raised.value.line == line


def ruled(*rulings, pins=""):
    return f'(("M-1" ("1" (phys-tgt-id {" ".join(rulings)})) {pins}))'


def test_merge_joins_agreement_and_lists_conflicts(run, save, tmp_path):
    first = save(ruled('("VAN" match "BUS")', '("CAR" fail)', pins='(":MAP" ("1" . "1"))'), "first")
    second = save(ruled('("van" match "bus")', '("CAR" partial "BUS")', '("CAB" fail)'), "second")
    result = run("history", "merge", first, second, "-o", tmp_path / "merged", status=1)
    merged = muc_score.read_history(tmp_path / "merged")
    assert [str(ruling.response) for ruling in merged.rulings] == ["VAN", "CAB"]
    assert merged.pins == ()
    assert f"{first}:1: incorrect\n  {second}:1: partial" in result.stdout


def test_merge_does_not_overwrite_an_input_with_less(run, save):
    first = save(ruled('("CAR" match "BUS")'), "first")
    run("history", "merge", first, save(ruled('("CAR" partial "BUS")')), "-o", first, status=2)
    assert len(muc_score.read_history(first).rulings) == 1
