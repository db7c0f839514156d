import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import muc_score
from muc_score import InputError
from muc_score.formats.files import read_text
from tests.support.muc4 import document, flat_text, message, template
from tests.support.paths import KEY, RESPONSE
from tests.support.results import tables

CLEAN = RESPONSE.read_text()

AS_USERS_SAVE_IT = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "lower case": str.lower,
    "tabs": lambda text: re.sub("  +", "\t", text),
    "one space": lambda text: re.sub("  +", " ", text),
    "no indent": lambda text: re.sub("(?m)^ +", "", text),
    "all indented": lambda text: text.replace("\n", "\n    "),
    "no blank lines": lambda text: text.replace("\n\n", "\n"),
    "double spacing": lambda text: text.replace("\n", "\n\n"),
    "separators": lambda text: text.replace("\n\n", "\n\n      * * *\n\n"),
    "title": lambda text: "Run 7\n=====\n1. Results\n" + text,
    "code fence": lambda text: f"Here you are:\n```text\n{text}```\nAnything else?\n",
    "prose between": lambda text: text.replace("\n\n0.", "\n\nThe next template:\n0."),
    "curly quotes": lambda text: re.sub('"(.*?)"', "\u201c\\1\u201d", text).encode("cp1252"),
    "en dashes": lambda text: text.replace(" -\n", " \u2013\n"),
    "short days": lambda text: text.replace("02 APR 90", "2 APR 90"),
    "long years": lambda text: text.replace("02 APR 90", "02 APR 1990"),
    "notes on ids": lambda text: text.replace("DEMO-0001", "DEMO-0001 (SITE, OTHER)"),
}


@pytest.mark.parametrize("variant", AS_USERS_SAVE_IT)
def test_a_file_as_users_save_it_scores_as_the_clean_one(variant, save):
    change = AS_USERS_SAVE_IT[variant]
    clean = muc_score.score(KEY, RESPONSE)
    result = muc_score.score(save(change(KEY.read_text()), "key"), save(change(CLEAN)))
    assert tables(result) == tables(clean)
    assert result.signature == clean.signature


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_accents_are_the_same_however_they_are_encoded(encoding, save):
    text = flat_text(template(hum_tgt_name='"JOS\u00c9 MU\u00d1OZ"'))
    key = save(unicodedata.normalize("NFD", text), "key")
    assert (
        muc_score.score(key, save(text.lower().encode(encoding)), judge="literal").overall.f1 == 1
    )


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("", 1, "empty"),
        ("\nShopping list\n", 2, "not MUC-4 templates"),
        (CLEAN[: CLEAN.rindex("17. ")], None, r"last template \(DEMO-0004\) is truncated"),
        (CLEAN[: CLEAN.rindex("17. ") + 9], None, "truncated"),
        (CLEAN.replace("5.  INC", "4.  INCIDENT: TYPE  ARSON\n5.  INC", 1), 8, "slot 4 .* twice"),
        (CLEAN.replace("5.  INC", "6.  INC", 1), 8, "is slot 5 in MUC-4, not 6"),
        (CLEAN.replace("STAGE OF", "PHASE OF", 1), 8, "is no slot"),
        (CLEAN.replace("14 March 1990", "3/4/90"), 5, "ambiguous"),
        (CLEAN + CLEAN, len(CLEAN.splitlines()) + 3, "repeated template id 1 in DEMO-0001"),
        ("1. MESSAGE: TEMPLATE 1\n", 1, "before any"),
    ],
)
def test_a_bad_file_is_refused_with_its_line_and_cause(content, line, cause, save):
    path = save(content)
    with pytest.raises(InputError, match=cause) as raised:
        muc_score.read(path)
    assert raised.value.file == str(path)
    assert raised.value.line == (line or len(content.splitlines()))


def test_binary_and_missing_files_are_refused(save, tmp_path):
    with pytest.raises(InputError, match="not text"):
        muc_score.read(save(b"\x89PNG\x00\x81"))
    with pytest.raises(InputError, match="No such file"):
        muc_score.read(tmp_path / "absent")


def test_two_different_templates_with_one_id_are_both_scored():
    text = flat_text(template(), template(inc_type="ARSON"))
    read = document(re.sub(r"(TEMPLATE +)2", r"\g<1>1", text))
    assert len(read) == 2
    assert "repeated template id 1" in read.notes[0]


def test_blank_slots_may_be_left_out():
    full = flat_text(template(hum_tgt_name='"ANA"'))
    sparse = document(re.sub(r"(?m)^.* -\n", "", full))
    assert sparse.items == document(full).items
    assert "left out" in sparse.notes[0]


def test_a_bad_fill_is_reported_and_scored_as_wrong():
    key, response = (
        message(template(phys_tgt_id='"BUS"', inc_date=date)) for date in ("1 MAY 88", "SOON")
    )
    result = muc_score.score(key, response)
    assert result.overall.inc == 1
    assert result.notes == ("file:3: inc-date: 'SOON' is not a date, and is kept as written",)


def test_a_folder_stands_for_its_flat_files(save, tmp_path):
    save(CLEAN, "one")
    save(flat_text(template()), "two")
    save("Notes on the run", "README")
    assert len(muc_score.convert(muc_score.read(tmp_path))) == 5
    save(CLEAN, "copy")
    with pytest.raises(InputError, match="in another file"):
        muc_score.read(tmp_path)


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\x1a\ufeff\u200b"), min_size=1))
def test_utf_8_is_always_read_as_utf_8(save, text):
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert read_text(save(text.encode(encoding))).content == text


@pytest.mark.parametrize("padding", [0, 300_000, 11_000_000])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_may_come_anywhere(padding, encoding, save):
    text = "x " * (padding // 2) + "N\u00da\u00d1EZ"
    assert read_text(save(text.encode(encoding))).content[-6:] == text[-6:]


SHORT = "0. MESSAGE: ID M-1\n1. MESSAGE: TEMPLATE 1\n4. INCIDENT: TYPE ATTACK\n{}\n"
BANK = '12. PHYS TGT: ID "BANK"'


def fills(text):
    read = document(SHORT.format(text))
    (only,) = read
    values = [f.values for slot, each in only.slots.items() if slot != "inc-type" for f in each]
    return values, [note for note in read.notes if "left out" not in note]


@pytest.mark.parametrize("comment", [" ; seen", '\t;; it\'s "so"', "; seen", " # seen", " // seen"])
def test_a_comment_after_a_fill_is_no_part_of_it(comment):
    assert fills(BANK + comment) == ([("BANK",)], [])


def test_a_semicolon_inside_quotes_is_text():
    assert fills('12. PHYS TGT: ID "BANK ; # MILL" ; seen') == ([("BANK ; # MILL",)], [])


@pytest.mark.parametrize(
    "last", [BANK, "12. PHYS TGT: ID BANK", "3. INCIDENT: LOCATION PERU", "14. PHYS TGT: NUMBER 2"]
)
@pytest.mark.parametrize(
    "prose",
    ["\n\nThanks", "\nI hope this helps.", '\n\nNote that\n"MILL" is unsure', "\nNote: unsure"],
)
def test_prose_after_a_short_template_is_skipped_with_a_note(last, prose):
    values, notes = fills(last + prose)
    assert values == fills(last)[0]
    assert "skipped text" in notes[0]


@pytest.mark.parametrize(
    "more", ['\n"MILL"', "\nMILL", "\n    MILL", '\n\n"MILL"', "\n\n     MILL"]
)
def test_a_further_fill_is_no_prose(more):
    assert fills(BANK + more) == ([("BANK",), ("MILL",)], [])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (BANK + ', "MILL"', "text outside its quotes"),
        (BANK + '; "MILL"', "text outside its quotes"),
        (BANK + ' and "MILL"', "text outside its quotes"),
        (BANK + " (seen twice)", "text outside its quotes"),
        ("14. PHYS TGT: NUMBER 1.000", "decimal or thousands"),
        ("14. PHYS TGT: NUMBER 2.000-3.000", "decimal or thousands"),
    ],
)
def test_a_doubtful_fill_is_noted(line, cause):
    assert cause in fills(line)[1][0]


def test_a_folder_names_what_it_skips_and_the_file_of_each_fault(run, save, tmp_path):
    save(CLEAN, "one")
    save('{"message_id": "M-9", "incidents": []}', "two.json")
    save("Notes on the run", "README")
    errors = run("convert", tmp_path, "--to", "json").stderr
    assert "without answers: README" in errors
    assert f"{tmp_path / 'one'}:14: repair" in errors
    assert "two.json:1: not in the key" in run("score", "-k", KEY, tmp_path, status=2).stderr
