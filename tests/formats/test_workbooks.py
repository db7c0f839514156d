"""Each format of workbook, with its hidden sheets, merged cells and broken cells."""

import zipfile

import openpyxl
import pytest
import xlsxwriter
import xlwt
from odf import opendocument, style, table, text

import muc_score
from muc_score import InputError
from tests.support.results import counts

ROWS = [["id", "shop.name", "shop.size"], ["a", "Alba", 1], [None, None, 2]]
RECORDS = [{"id": "a", "shop": [{"name": "Alba", "size": 1}, {"name": "Alba", "size": 2}]}]


def write_xlsx(path):
    book = openpyxl.Workbook()
    book.active.title, book.active.sheet_state = "Lists", "hidden"
    book.active.append(["id", "old"])
    sheet = book.create_sheet("Gold")
    for row in ROWS:
        sheet.append(row)
    sheet.merge_cells("A2:A3")
    sheet.merge_cells("B2:B3")
    book.active = 1
    book.save(path)


def write_xls(path):
    book = xlwt.Workbook()
    hidden, sheet = book.add_sheet("Lists"), book.add_sheet("Gold")
    hidden.write(0, 0, "id")
    hidden.visibility = 1
    for column, name in enumerate(ROWS[0]):
        sheet.write(0, column, name)
    for column in (0, 1):
        sheet.write_merge(1, 2, column, column, ROWS[1][column])
    for row in (1, 2):
        sheet.write(row, 2, ROWS[row][2])
    book.save(str(path))


def ods_cell(value, **attributes):
    if value is None:
        return table.CoveredTableCell()
    if type(value) is int:
        return table.TableCell(valuetype="float", value=value)
    if value.startswith("="):
        return table.TableCell(formula=f"of:{value}")
    cell = table.TableCell(valuetype="string", **attributes)
    cell.addElement(text.P(text=value))
    return cell


def write_ods(path, rows=ROWS):
    book = opendocument.OpenDocumentSpreadsheet()
    hidden = style.Style(name="hidden", family="table")
    hidden.addElement(style.TableProperties(display="false"))
    book.automaticstyles.addElement(hidden)
    sheets = table.Table(name="Lists", stylename="hidden"), table.Table(name="Gold")
    for sheet, content in zip(sheets, ([["id"]], rows), strict=True):
        book.spreadsheet.addElement(sheet)
        sheet.addElement(table.TableRow(numberrowsrepeated=2))
        sheet.lastChild.addElement(table.TableCell())
        for number, values in enumerate(content):
            sheet.addElement(row := table.TableRow())
            for value in values:
                row.addElement(ods_cell(value, numberrowsspanned=2 if number == 1 else 1))
    book.save(str(path))


@pytest.mark.parametrize(
    ("suffix", "write"),
    [("xlsx", write_xlsx), ("xlsm", write_xlsx), ("xls", write_xls), ("ODS", write_ods)],
)
def test_the_first_visible_sheet_is_read_with_its_merged_cells(suffix, write, tmp_path):
    write(path := tmp_path / f"book.{suffix}")
    for sides in ((path, RECORDS), (RECORDS, path)):
        result = muc_score.score(*sides)
        assert counts(result.overall) == [4, 0, 0, 0, 0]
        assert "only the sheet 'Gold' is read, and not Lists" in " ".join(result.notes)


def with_openpyxl(path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)


def with_xlsxwriter(path, rows):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)


@pytest.mark.parametrize(
    ("name", "write", "cell", "cause"),
    [
        ("a.xlsx", with_openpyxl, "#DIV/0!", "row 2, column 'total': it holds the error '#DIV/0!'"),
        ("a.xlsx", with_openpyxl, "=1+1", "row 2, column 'total': its formula '=1\\+1' has no"),
        ("a.xlsx", with_xlsxwriter, "=1+1", "row 2, column 'total': its formula"),
        ("a.ods", write_ods, "=1+1", "row 4, column 'total': its formula '=1\\+1' has no"),
    ],
)
def test_a_broken_cell_stops_the_gold_and_is_wrong_in_a_prediction(
    name, write, cell, cause, tmp_path
):
    write(path := tmp_path / name, [["id", "shop", "total"], ["a", "Alba", cell]])
    records = [{"id": "a", "shop": "Alba", "total": 0}]
    with pytest.raises(InputError, match=cause):
        muc_score.Scorer(path)
    result = muc_score.score(records, path)
    assert counts(result.overall) == [1, 0, 1, 0, 0]
    assert any(note.endswith("it is a wrong value") for note in result.notes)


def test_a_broken_prediction_beside_the_gold_is_only_wrong(tmp_path):
    rows = [["id", "gold", "pred"], ["a", "x", "#N/A"], ["b", "y", "y"]]
    with_openpyxl(path := tmp_path / "run.xlsx", rows)
    assert muc_score.score(path, path).overall.f1 == 0.5


def test_a_formula_is_its_stored_value(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "key.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["total", "shop"])
        sheet.write_formula(1, 0, "=1+1", value=2)
        sheet.write_formula(1, 1, '="Al"&"ba"', value="Alba")
    assert muc_score.score(path, [{"total": 2, "shop": "Alba"}]).perfect == 1


def test_a_workbook_that_unpacks_past_the_limit_is_refused(tmp_path):
    with (
        zipfile.ZipFile(path := tmp_path / "key.xlsx", "w", zipfile.ZIP_DEFLATED, True, 1) as book,
        book.open("xl/worksheets/sheet1.xml", "w") as sheet,
    ):
        for _ in range(257):
            sheet.write(bytes(2**20))
    with pytest.raises(InputError, match="once it is unpacked: over the limit"):
        muc_score.Scorer(path)


def test_a_broken_cell_is_found_in_rows_that_share_an_id(tmp_path):
    with_openpyxl(path := tmp_path / "key.xlsx", [["id", "name"], ["a", "x"], ["a", "#REF!"]])
    with pytest.raises(InputError, match="row 3, column 'name'"):
        muc_score.Scorer(path)
