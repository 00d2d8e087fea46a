"""Reads the list in an xlsx workbook, with the links that hide behind its cells."""

import io
import warnings
from collections.abc import Iterator
from typing import Any

from openpyxl.reader.excel import ExcelReader

from catalog.errors import Refusal
from imports.links import BadLink, canonical
from imports.manifest import limits
from imports.manifest.headers import HEADINGS, Header, Record, find_header
from imports.manifest.sheets import Room, Sheet

NOT_A_WORKBOOK = "The file is not an xlsx workbook, or it is damaged. Export the list as xlsx or as “CSV UTF-8”."


def read_workbook(content: bytes) -> tuple[Header, Iterator[Record]]:
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles that openpyxl lacks
            sheet, header = _find_list(_sheets(content))
    except (Refusal, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part causes
        raise Refusal(NOT_A_WORKBOOK) from error
    return header, _records(sheet, header)


def _sheets(content: bytes) -> list[Sheet]:
    reader: Any = ExcelReader(io.BytesIO(content), read_only=True, keep_links=False)
    if sum(part.file_size for part in reader.archive.infolist()) > limits.MOST_UNPACKED_BYTES:
        raise limits.too_large_unpacked()
    reader.read_manifest()
    reader.read_strings()
    reader.read_workbook()
    found = [(sheet, part) for sheet, part in reader.parser.find_sheets() if part.Type.endswith("/worksheet")]
    visible = {part.target: sheet.name for sheet, part in found if sheet.state == "visible"}
    room = Room()
    return [Sheet(name, reader.archive, path, reader.shared_strings, room) for path, name in visible.items()]


def _find_list(sheets: list[Sheet]) -> tuple[Sheet, Header]:
    """The one sheet with titles and links under a header, or else the one that comes nearest."""
    headers = {sheet: find_header(sheet.opening(limits.LINES_ABOVE_HEADER + 1)) for sheet in sheets}
    lists: list[Sheet] = []
    for sheet in sheets:
        if "title" in headers[sheet].places:
            header = headers[sheet] = _read(sheet)
            if header.is_complete and next(reversed(sheet.rows)) > header.number:
                lists.append(sheet)
        if len(lists) > 1:
            names = " and ".join(f"“{sheet.name}”" for sheet in lists)
            raise Refusal(f"The sheets {names} each hold a list. Hide all but one, or save each as a file of its own.")
    sheet = lists[0] if lists else max(sheets, key=lambda sheet: (headers[sheet].merit, len(headers[sheet].cells)))
    return sheet, headers[sheet]


def _read(sheet: Sheet) -> Header:
    """Its header once merged cells are filled in, with a link column added if its titles are the links."""
    sheet.read()
    header = find_header(sheet.rows.items())
    titles = header.places.get("title", ())
    if header.is_complete or not any(place in titles and number > header.number for number, place in sheet.links):
        return header
    width = max(map(len, sheet.rows.values()))
    cells = [*header.cells, *[""] * (width - len(header.cells)), HEADINGS["link"]]
    return Header(header.number, cells, header.places | {"link": [width]})


def _records(sheet: Sheet, header: Header) -> Iterator[Record]:
    (title,), (link,) = header.places["title"], header.places["link"]
    for number, cells in sheet.rows.items():
        shown = cells[link].strip() if link < len(cells) else ""
        if target := sheet.links.get((number, link)) or (not shown and sheet.links.get((number, title))):
            cells = [*cells[:link], *[""] * (link - len(cells)), _link_cell(shown, target), *cells[link + 1 :]]
        yield number, cells


def _link_cell(shown: str, target: str) -> str:
    """Excel keeps a cell's old link when its text is typed over. Both are then kept, and the line is refused."""
    if shown == target or shown.endswith(("…", "...")):
        return target
    try:
        as_shown = canonical(shown)
    except BadLink:
        return target
    try:
        return target if as_shown.id == canonical(target).id else f"{shown} {target}"
    except BadLink:
        return shown
