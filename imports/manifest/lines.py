"""Validates a manifest's lines one by one."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from catalog.errors import Refusal
from imports.links import canonical
from imports.manifest import limits
from imports.manifest.cells import is_error, is_garbled, tidy
from imports.manifest.delimited import read_delimited
from imports.manifest.headers import HEADINGS, Header, Record

Listed = dict[str, Any]  # see ImportedKrithi

LONGEST_NAME = 500
LONGEST_RAGAS = 2000  # a ragamalika can name all 72 parent scales
LONGEST_LIST = 10_000
LONGEST_EXCERPT = 160
LISTS = {"other_titles": "other_titles", "other_ragas": "ragas"}  # columns with a value on each line of a cell
ABOVE_HEADER = "It is above the header. If it is a song, move the header to the top."
SECOND_HEADER = "Line {} is a header with other columns than line {}. Make them alike, or give each list its own file."
OTHER_FILES = {
    b"%PDF-": "a PDF",
    b"\xd0\xcf\x11\xe0": "an old Excel file (.xls), or a workbook with a password",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "a compressed archive",
    b"{\\rtf": "a word processor's document",
    b"<!doctype html": "a web page",
    b"<html": "a web page",
    b"<?xml": "an XML document",
}


class Line(NamedTuple):
    number: int
    cells: list[str]
    outcome: str
    reason: str = ""
    id: str = ""  # its row's, in hex
    url: str = ""
    host: str = ""
    listed: Listed = {}

    @property
    def excerpt(self) -> str:
        return tidy(" · ".join(filter(None, self.cells))[:LONGEST_EXCERPT])


def read_lines(content: bytes) -> tuple[list[str], Iterator[Line]]:
    """The headings, and each line that is not blank as staged or refused."""
    limits.check_size(len(content))
    header, records = _read_table(content)
    columns, width = header.columns(), len(header.cells)
    _trim(header.number, header.cells)
    return header.cells, _lines(records, header, columns, width)


def absorb(listed: Listed, field: str, values: list[str]) -> bool:
    """Adds the values that a list lacks, and says whether there was room for them."""
    for value in values:
        known = listed.get(field, [])
        if value and value not in known and (field, value) != ("other_titles", listed["title"]):
            if sum(map(len, known)) + 10 * len(known) + len(value) > LONGEST_LIST:
                return False
            listed[field] = [*known, value]
    return True


def _read_table(content: bytes) -> tuple[Header, Iterator[Record]]:
    if content.startswith(b"PK\x03\x04"):
        from imports.manifest.workbook import read_workbook  # openpyxl is slow to load

        return read_workbook(content)
    opening = content[:200].lstrip().lower()
    for signature, kind in OTHER_FILES.items():
        if opening.startswith(signature.lower()):
            raise Refusal(f"The file is {kind}. Save the list as “CSV UTF-8” or as xlsx.")
    return read_delimited(content)


def _lines(records: Iterator[Record], header: Header, columns: dict[str, int], width: int) -> Iterator[Line]:
    # A stray separator before a last link spoils the link. Elsewhere it would put values under the wrong heading.
    may_shift = columns["link"] < max(columns.values())
    for number, cells in records:
        if number == header.number:
            continue
        _trim(number, cells)
        text = "".join(cells)
        if "\0" in text:
            cells = [cell.replace("\0", "") for cell in cells]
        try:
            if may_shift and len(cells) > width:
                raise Refusal("It has more cells than the header. Put quotation marks around a cell with a comma.")
            line = _staged(number, cells, columns)
        except Refusal as refusal:
            if number < header.number or not tidy(text):
                continue
            if header.is_contradicted_by(cells):
                raise Refusal(SECOND_HEADER.format(number, header.number)) from None
            line = Line(number, cells, "refused", str(refusal))
        # Sorting a sheet together with its header puts songs where only a title should be.
        yield line if number > header.number else Line(number, cells, "refused", ABOVE_HEADER)


def _trim(number: int, cells: list[str]) -> None:
    """Drops the empty cells at the end, and refuses the file if what is left is past a limit."""
    while cells and not cells[-1].strip():
        cells.pop()
    if len(cells) > limits.MOST_COLUMNS:
        raise limits.too_many_columns(number)
    if cells and max(map(len, cells)) > limits.LONGEST_CELL:
        raise limits.cell_too_long(number)


def _staged(number: int, cells: list[str], columns: dict[str, int]) -> Line:
    given = {field: cells[place] for field, place in columns.items() if place < len(cells)}
    address = tidy(given.pop("link", ""))
    lists = {field: given.pop(field) for field in LISTS if field in given}
    listed: Listed = {field: value for field, cell in given.items() if (value := _value(field, cell))}
    if "title" not in listed:
        raise Refusal("It has no title." if address else "It has no title and no link.")
    if not address:
        raise Refusal("It has no link.")
    link = canonical(address)
    if "ragas" in listed:
        listed["ragas"] = [listed["ragas"]]
    for column, cell in lists.items():
        if not absorb(listed, LISTS[column], [_value(column, part) for part in cell.split("\n")]):
            raise Refusal(f"Its {HEADINGS[column]} cell lists too many.")
    return Line(number, cells, "staged", "", link.id.hex, link.url, link.host, listed)


def _value(field: str, cell: str) -> str:
    if is_error(value := tidy(cell)):
        return ""
    if len(value) > LONGEST_NAME and len(value) > (most := LONGEST_RAGAS if "ragas" in field else LONGEST_NAME):
        raise Refusal(f"Its {HEADINGS[field]} cell is longer than {most:,} characters.")
    if is_garbled(value):
        raise Refusal(
            f"The letters in its {HEADINGS[field]} cell are garbled. Save the original as “CSV UTF-8” or xlsx."
        )
    if "://" in value and "\n" in cell:
        raise Refusal(f"Its {HEADINGS[field]} cell runs on into other lines. Look for a stray quotation mark.")
    return value
