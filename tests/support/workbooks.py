"""Workbooks, as Excel would save them."""

import openpyxl


def save_workbook(file, hidden=(), **sheets):
    """Each sheet is a list of rows. A cell that is a tuple is a value and its number format."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for line, row in enumerate(rows, start=1):
            for column, given in enumerate(row, start=1):
                cell = sheet.cell(line, column, given[0] if isinstance(given, tuple) else given)
                if isinstance(given, tuple):
                    cell.number_format = given[1]
    book.save(file)
    return file
