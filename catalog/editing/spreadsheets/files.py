"""Reads a small CSV or xlsx file as rows of text."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from catalog.errors import Refusal
from catalog.text import unescaped

LARGEST_FILE = 2_000_000
LARGEST_UNZIPPED = 20_000_000
MOST_ROWS = 10_000
MOST_COLUMNS = 50
_ROWS_OF_A_SHEET = 1_048_576
Table = list[tuple[int, list[str]]]  # each row that is not empty, with its number; the headings come first


def read_table(content: bytes) -> Table:
    if len(content) > LARGEST_FILE:
        raise Refusal(f"The file is larger than {LARGEST_FILE // 10**6} MB.")
    table = _workbook(content) if content.startswith(b"PK\x03\x04") else _csv(content)
    if len(table) > MOST_ROWS + 1:
        raise Refusal(f"The file has more than {MOST_ROWS:,} rows.")
    if len(table) < 2:
        raise Refusal("The file has no rows under its headings.")
    return table


def _table(rows: Iterable[Sequence[Any]]) -> Table:
    def filled() -> Iterator[tuple[int, list[str]]]:
        for number, row in enumerate(islice(rows, _ROWS_OF_A_SHEET), 1):
            if any(row):
                cells = ["" if cell is None else unescaped(str(cell)).strip() for cell in row[:MOST_COLUMNS]]
                yield from [(number, cells)] if any(cells) else []

    return list(islice(filled(), MOST_ROWS + 2))


def _csv(content: bytes) -> Table:
    try:
        lines = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), strict=True)
        return _table(lines)
    except UnicodeDecodeError as error:
        raise Refusal("The file is neither xlsx nor CSV in UTF-8. Save it as one of those.") from error
    except csv.Error as error:
        raise Refusal(f"The file cannot be read at line {lines.line_num}. Look for a stray quotation mark.") from error


def _workbook(content: bytes) -> Table:
    import openpyxl  # slow to load

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > LARGEST_UNZIPPED:
            raise Refusal(f"The workbook holds more than {LARGEST_UNZIPPED // 10**6} MB.")
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles that openpyxl lacks
            tables: list[Table] = []
            for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # some programs state them wrongly
                if table := _table(sheet.iter_rows(max_col=MOST_COLUMNS, values_only=True)):
                    tables.append(table)
                if len(tables) > 1:
                    raise Refusal("The workbook has more than one sheet with something on it. Keep only one.")
    except Refusal:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part causes
        raise Refusal("The file is not an xlsx workbook, or is damaged.") from error
    return tables[0] if tables else []
