"""CSV, TSV, Excel and Parquet as keys and responses."""

import csv
import datetime
import io
import json
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest

import muc_score
from muc_score import InputError
from tests.support.cases import cases_in, check_case
from tests.support.paths import EXAMPLES
from tests.support.results import counts

INVOICES = EXAMPLES / "invoices/key.jsonl", EXAMPLES / "invoices/response.jsonl"
SHEET = EXAMPLES / "invoices/key.csv"


@cases_in("tables")
def test_cases(case, tmp_path):
    check_case(case, tmp_path)


def frame():
    table = pd.read_csv(SHEET)
    return table.assign(date=[datetime.date.fromisoformat(one) for one in table["date"]])


def with_a_title(path):
    with pd.ExcelWriter(path, engine="openpyxl") as book:
        frame().to_excel(book, startrow=2, index=False)
        book.sheets["Sheet1"]["A1"] = "Invoices, checked"
        frame().to_excel(book, sheet_name="Old")


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("k.csv", lambda path: frame().to_csv(path)),
        ("k.CSV", lambda path: frame().to_csv(path, sep=";", encoding="utf-16")),
        ("k.tsv", lambda path: frame().sample(frac=1, random_state=0).to_csv(path, sep="\t")),
        ("k.csv", lambda path: path.write_text(f"Gold\nBy,Ann\n\n{SHEET.read_text()}")),
        ("k.csv", lambda path: pd.read_json(INVOICES[0], lines=True).to_csv(path, index=False)),
        ("k.xlsx", lambda path: frame().to_excel(path)),
        ("k.xlsx", with_a_title),
        ("k.xlsx", lambda path: frame().set_index(["id", "vendor", "items.name"]).to_excel(path)),
        ("k.parquet", lambda path: frame().iloc[[5, 0, 1, 3, 2, 4]].to_parquet(path)),
        ("k.parquet", lambda path: pd.read_json(INVOICES[0], lines=True).to_parquet(path)),
    ],
)
def test_a_table_scores_as_its_records_do_on_either_side(name, write, tmp_path):
    write(path := tmp_path / name)
    assert counts(muc_score.score(path, INVOICES[1]).overall) == [26, 0, 3, 3, 1]
    assert muc_score.score(INVOICES[0], path).perfect == 3


def test_what_is_passed_over_gets_a_note(tmp_path):
    with_a_title(path := tmp_path / "key.xlsx")
    notes = " ".join(muc_score.score(path, INVOICES[1]).notes)
    assert f"{path}:1: skipped this row, as a title" in notes
    assert "only the sheet 'Sheet1' is read, and not Old" in notes


@pytest.mark.parametrize(
    ("table", "content"),
    [
        ("id,country,code\na,NA,[redacted]\n", {"country": "NA", "code": "[redacted]"}),
        ("id,Inv. no,No.\na,1,2\n", {"Inv. no": 1, "No.": 2}),
        ("id,tags[0],tags[1],r.0.n\na,x,y,1\n", {"tags": ["y", "x"], "r": [{"n": 1}]}),
        ("id,pay,pay.by\na,,cash\nid,pay,pay.by\n", {"pay": {"by": "cash"}}),
        ("id,v,r.n\na,Acme,1\na,,2\n", {"v": "Acme", "r": [{"n": 1}, {"n": 2}]}),
        ("id,v,r.n\na,Acme Inc.,1\na,ACME inc,2\n", {"v": "Acme Inc", "r": [{"n": 1}, {"n": 2}]}),
        (
            "ID,Vendor,Items.Unit Price\na,Acme,1\n",
            {"vendor": "Acme", "items": [{"unit_price": 1}]},
        ),
        ("id,o.no,o.l.n\na,7,1\na,7,2\n", {"o": {"no": 7, "l": [{"n": 1}, {"n": 2}]}}),
        (
            'id,text,name\na,"Ann,\nBo",Ann\na,"Ann,\nBo",Bo\n',
            {"data": [{"name": "Bo"}, {"name": "Ann"}]},
        ),
    ],
)
def test_columns_and_rows(table, content, save):
    assert muc_score.score(save(table, "key.csv"), [{"id": "a"} | content]).perfect == 1


def test_a_date_with_two_readings_gets_a_note(save):
    path = save("id,day\na,03/03/2026\nb,02/04/2026\n", "key.csv")
    assert (
        f"{path}:3: b: day: the date '02/04/2026' has two readings"
        in muc_score.score(path, path).notes[0]
    )


def test_one_table_may_hold_the_gold_and_the_completions(save):
    path = save(
        'id,gold,pred\na,"{""v"": 1}","So: {""v"": 1}"\nb,"{""v"": 2}","{""v"": "\n', "run.csv"
    )
    result = muc_score.score(path, path)
    assert (result.perfect, result.unreadable_messages) == (1, ("b",))


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("id,v\na,1\n\nb,Acme, Inc\n", "4: row 4, column 3: 'Inc' is under no name"),
        (",v\na,1\n", "2: row 2, column 1: 'a' is under no name"),
        ("id,v,v\na,1,2\n", "1: row 1: two columns are called 'v'"),
        ('id,v\na,"x\ny"\n,2\n', "4: row 4, column 'id': it is blank"),
        ('id,v\na,"[""x"", "\n', "2: row 2, column 'v': .* starts as JSON"),
        ("id,v,r.n\na,x,1\na,y,2\n", "3: row 3, column 'v': it differs"),
        ("id,v,v.n\na,x,1\n", "2: row 2, column 'v': it has a value, and dotted"),
        ('id,v\na,"x\nb,y\n', "2: row 2: a quoted cell is not closed"),
        ("id,v\n", "1: a table needs"),
        ("", "1: a table needs"),
    ],
)
def test_an_error_names_the_row_and_column(table, cause, save):
    with pytest.raises(InputError, match=f"key.csv:{cause}"):
        muc_score.Scorer(save(table, "key.csv"))


@pytest.mark.parametrize(
    ("name", "module"), [("k.xlsx", "python_calamine"), ("k.parquet", "pyarrow")]
)
def test_a_broken_file_and_a_missing_extra(name, module, save, monkeypatch):
    with pytest.raises(InputError, match=f"{name}: not a .* that can be read"):
        muc_score.Scorer(save("junk", name))
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match=r'pip install "\.\[tables\]"'):
        muc_score.Scorer(save("junk", name))


def test_explain_writes_every_fill_as_csv(run, save):
    rows = list(
        csv.DictReader(io.StringIO(run("explain", "-k", *INVOICES, "--format", "csv").stdout))
    )
    fills = muc_score.score(*INVOICES).fills()
    assert [(one["slot"], one["verdict"]) for one in rows] == [
        (one["slot"], one["verdict"]) for one in fills
    ]
    path = save(json.dumps({"id": 1, "v": "=1+1"}), "a.json")
    assert "'=1+1" in run("explain", "-k", path, path, "--format", "csv").stdout


@pytest.mark.parametrize(
    ("name", "table", "rows"),
    [
        (
            "a.csv",
            "Shops\nin May\nname,size\nAlba,1\nBo,2\n",
            [{"name": "Alba", "size": 1}, {"name": "Bo", "size": 2}],
        ),
        ("a.csv", "name\nAlba\nBo\n", [{"name": "Alba"}, {"name": "Bo"}]),
        ("a.csv", "name,size\nAlba\nBo,2\n", [{"name": "Alba"}, {"name": "Bo", "size": 2}]),
        ("a.csv", ",name\n0,Alba\n1,Bo\n", [{"name": "Alba"}, {"name": "Bo"}]),
        ("a.csv", 'name, size\nAlba, "1, or 2"\n', [{"name": "Alba", "size": "1, or 2"}]),
        ("a.tsv", "a,b\tc\n1,x\t2\n", [{"a,b": "1,x", "c": 2}]),
        ("a.csv", "a,b;c\n1,x;2\n", [{"a,b": "1,x", "c": 2}]),
        ("a.csv", "n;net, in, EUR\nx;1,000,5\n", [{"n": "x", "net, in, EUR": "1,000,5"}]),
        ("a.csv", "n,tags\nx,a;b\ny,c;d\n", [{"n": "x", "tags": "a;b"}, {"n": "y", "tags": "c;d"}]),
        ("a.csv", "n,m\nx,y\nz,a\tb\n", [{"n": "x", "m": "y"}, {"n": "z", "m": "a b"}]),
        ("a.tsv", 'T\n\nn\tm\n"\tx\n"\ty\n', [{"n": '"', "m": "x"}, {"n": '"', "m": "y"}]),
        ("a.tsv", 'n\tm\n"Big" nut\t"3"" pin"\n', [{"n": '"Big" nut', "m": '3" pin'}]),
        ("a.tsv", 'n\tm\nx\t"two\nlines"\n', [{"n": "x", "m": "two lines"}]),
        ("a.tsv", 'n\tm\nx\t"a\tb"\n', [{"n": "x", "m": "a b"}]),
        ("a.csv", "by.2,by.3\nx,y\n", [{"by": {"2": "x", "3": "y"}}]),
    ],
)
def test_tables_without_ids(name, table, rows, save):
    assert muc_score.score(save(table, name), rows).perfect == len(rows)


def test_the_id_and_the_text_of_a_table_may_be_named(save):
    table = save("ref,memo,name,size\nr,hello,Alba,1\nr,hello,Bo,2\n", "key.csv")
    given = [{"ref": "r", "data": [{"name": "Bo", "size": 2}, {"name": "Alba", "size": 1}]}]
    result = muc_score.score(table, given, id_field="ref", text_field="memo")
    assert (counts(result.overall), result.texts) == ([4, 0, 0, 0, 0], {"r": "hello"})


def test_broken_json_in_a_cell_of_a_response_is_only_wrong(save):
    key = save('id,size,tags\na,1,"[""x""]"\n', "key.csv")
    response = save('id,size,tags\na,1,"[""x"""\n', "response.csv")
    assert counts(muc_score.score(key, response).overall) == [1, 0, 1, 0, 0]


def test_a_workbook_keeps_its_row_numbers_and_merged_cells(tmp_path):
    rows = [["id", "size"], ["a", 1], [None, 2], [None, 3]]
    book = openpyxl.Workbook()
    for row in [[], [], *rows]:
        book.active.append(row)
    book.active.merge_cells("A4:A5")
    book.save(path := tmp_path / "key.xlsx")
    with pytest.raises(InputError, match="row 6, column 'id': it is blank"):
        muc_score.score(path, path)


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        (np.array(["red", "sky blue", "it's"]), ["red", "sky blue", "it's"]),
        (np.array([f"name {n}" for n in range(30)]), [f"name {n}" for n in range(30)]),
        (np.array([1, -2, 30]), [1, -2, 30]),
        (np.array([1.0, 2.5, np.nan]), [1, 2.5]),
        (np.array([True, False]), [True, False]),
        (np.array([[1, 2], [3, 4]]), [[1, 2], [3, 4]]),
        (
            np.array([{"n": np.array(["a", "b"], dtype=object)}, {"n": np.array(["c"])}]),
            [{"n": ["a", "b"]}, {"n": ["c"]}],
        ),
        ([np.str_("a"), np.float64(1.5), np.True_], ["a", 1.5, True]),
        ("[see note 4]", "[see note 4]"),
    ],
    ids=range(9),
)
def test_a_list_as_numpy_prints_it(cell, value, tmp_path):
    pd.DataFrame({"id": ["a"], "v": [cell]}).to_csv(path := tmp_path / "key.csv", index=False)
    assert muc_score.score(path, [{"id": "a", "v": value}], exact=True).perfect == 1


def test_a_list_that_numpy_cut_short_is_refused_in_the_gold(save):
    with pytest.raises(InputError, match="row 2, column 'v'"):
        muc_score.Scorer(save("id,v\na,['a' 'b' ... 'y' 'z']\n", "key.csv"))
