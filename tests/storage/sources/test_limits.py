"""Small files that could cost gigabytes or minutes, each read in a process with capped memory and CPU time."""

import os
import struct
import subprocess
import sys
from zipfile import ZipFile

import openpyxl
import pytest
import xlwt

resource = pytest.importorskip("resource")

ROWS = [("month", "sales"), *((f"2020-{month:02}", 10 + month) for month in range(1, 13))]
READ = "2020-01-01 to 2020-12-01"


def check(path, *options):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1500 << 20, 1500 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    done = subprocess.run(
        [sys.executable, "-c", "from lstmsweep.cli.commands import main; main()", "check", path, *options],
        capture_output=True,
        text=True,
        preexec_fn=cap,
        env=os.environ | {"COLUMNS": "300", "OPENBLAS_NUM_THREADS": "1"},
    )
    assert done.returncode >= 0 and "Traceback" not in done.stderr, done.stderr
    return done.stdout + done.stderr


def workbook(path, far, sheet="Sales", rows=()):
    book = openpyxl.Workbook()
    book.active.title = "Sales"
    for row in ROWS:
        book.active.append(row)
    other = book.create_sheet("Other")
    for row in rows:
        other.append(row)
    book[sheet][far] = "x"
    book.save(path)
    return path


@pytest.mark.parametrize("cell", ["CV900000", "XFD1048576", "A1048576", "XFD200"])
def test_a_stray_cell_is_named(tmp_path, cell):
    assert f"cell {cell} lies far" in check(workbook(tmp_path / "far.xlsx", cell))


@pytest.mark.parametrize("rows", [(), [("Notes",)]])
def test_a_stray_cell_among_notes_does_no_harm(tmp_path, rows):
    assert READ in check(workbook(tmp_path / "far.xlsx", "XFD1048576", "Other", rows))


def test_a_stray_cell_beside_another_table_is_avoided_with_sheet(tmp_path):
    path = workbook(tmp_path / "far.xlsx", "XFD1048576", "Other", ROWS)
    assert "--sheet" in check(path)
    assert READ in check(path, "--sheet", "sales")


def test_a_far_cell_with_only_a_style_is_no_stray(tmp_path):
    book = openpyxl.load_workbook(workbook(tmp_path / "far.xlsx", "A1", "Other"))
    book["Sales"]["XFD1048576"].number_format = "0.00"
    book.save(tmp_path / "far.xlsx")
    assert READ in check(tmp_path / "far.xlsx")


@pytest.mark.parametrize(("last", "expected"), [("x", "cell CV900000 lies far"), ("", READ)])
def test_an_open_document(tmp_path, last, expected):
    def row(cells, before=""):
        filled = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        return f"<table:table-row>{before}{''.join(filled.format(cell) for cell in cells)}</table:table-row>"

    names = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    body = "".join(map(row, ROWS))
    body += '<table:table-row table:number-rows-repeated="899986"><table:table-cell/></table:table-row>'
    body += row(last, '<table:table-cell table:number-columns-repeated="99"/>')
    with ZipFile(tmp_path / "far.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {names}><office:body><office:spreadsheet>"
            f'<table:table table:name="Sales">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    assert expected in check(tmp_path / "far.ods")


@pytest.mark.parametrize(("far", "expected"), [(True, "cell IV65536 lies far"), (False, READ)])
def test_an_old_workbook(tmp_path, far, expected):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sales")
    for row, cells in enumerate(ROWS):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    for name in "ABC" * far:
        other = book.add_sheet(name)
        for row, column in ((0, 0), (0, 1), (65_535, 255)):
            other.write(row, column, 1)
    book.save(tmp_path / "far.xls")
    assert expected in check(tmp_path / "far.xls")


def test_a_binary_workbook(tmp_path):
    def record(kind, data):
        return kind + bytes([len(data)]) + data

    def text(letters):
        return struct.pack("<I", len(letters)) + letters.encode("utf-16-le")

    def cell(row, column):
        return record(b"\x00", struct.pack("<I13x", row)) + record(b"\x05", struct.pack("<IId", column, 0, 1.5))

    sheet = record(b"\x9c\x01", bytes(8) + text("rId1") + text("Sales"))
    cells = b"".join(cell(row, 0) for row in range(9)) + cell(899_999, 99)
    with ZipFile(tmp_path / "far.xlsb", "w") as archive:
        links = '<Relationships><Relationship Id="rId1" Target="worksheets/sheet1.bin"/></Relationships>'
        archive.writestr("xl/_rels/workbook.bin.rels", links)
        archive.writestr(
            "xl/workbook.bin",
            record(b"\x99\x01", bytes(12)) + sheet + record(b"\x90\x01", b"") + record(b"\x9d\x01", b""),
        )
        archive.writestr("xl/worksheets/sheet1.bin", cells)
    assert "cell CV900000 lies far" in check(tmp_path / "far.xlsb", "--sheet", "Sales")


@pytest.mark.parametrize("narrow_rows", [0, 300])
def test_too_many_columns(tmp_path, narrow_rows):
    wide = ",".join(map(str, range(100_000))) + "\n"
    (tmp_path / "wide.csv").write_text("1,2\n" * narrow_rows + wide * 3)
    assert "100,000 columns, and the limit is 50,000" in check(tmp_path / "wide.csv")


def test_too_long_a_season():
    assert "100,000" in check("m3-yearly", "--season", "10000000")
