"""Reads CSV and its relatives, however they were saved."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from catalog.errors import Refusal
from imports.links import is_link
from imports.manifest import limits
from imports.manifest.headers import LYRIC_HEADINGS, Header, Record, find_header, usual_width
from imports.manifest.tables import Table

SEPARATORS = ",;\t|"
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "windows-1252"]
NOT_TEXT = "The file is not text in UTF-8, UTF-16 or Windows-1252. Save the list as “CSV UTF-8” or as xlsx."

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*[\r\n]', re.I)


def read_delimited(content: bytes, encoding: str) -> Table:
    def lines() -> Iterator[str]:
        # A damaged letter costs only its own line, which is refused as garbled.
        return io.TextIOWrapper(io.BytesIO(content), encoding, errors="replace")

    stated = _SEPARATOR_LINE.match(next(lines(), ""))
    separators = (stated[1] if stated and stated[1] not in '" ' else "") + SEPARATORS
    openings = {separator: _opening(lines(), separator)[bool(stated) :] for separator in separators}
    headers = {separator: find_header(opening) for separator, opening in openings.items()}
    separator = max(openings, key=lambda separator: _merit(headers[separator], openings[separator]))
    if not headers[separator].places:
        list(islice(_records(lines(), separator), limits.OPENING_LINES))  # raises what hid the header, if anything

    def records(header: Header) -> Iterator[Record]:
        # Counting is far quicker than validating.
        if max(content.count(b"\n"), content.count(b"\r")) > limits.MOST_LINES:
            rows = (number for number, _ in _records(lines(), separator) if number > header.number)
            if any(islice(rows, limits.MOST_LINES, None)):
                raise limits.too_many_lines()
        for number, cells in islice(_records(lines(), separator), bool(stated), None):
            if "\n" in "".join(cells) and number > header.number and _swallows_songs(cells, header, separator):
                raise Refusal(
                    f"Line {number} opens a quotation mark that runs on over other songs. "
                    "Close it or remove it, and write out any ditto marks."
                )
            yield number, cells

    return Table(openings[separator], headers[separator], records, separator=separator)


def encoding_of(content: bytes) -> str:
    import chardet  # slow to load

    # By default it sees only the beginning, which may be plain ASCII.
    encoding = chardet.detect(content, max_bytes=limits.MOST_BYTES, include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise Refusal(NOT_TEXT)
    return encoding


def _opening(lines: Iterator[str], separator: str) -> list[Record]:
    """The records that can be read, with what may be the wrong separator."""
    opening: list[Record] = []
    with suppress(Refusal):
        for record in islice(_records(lines, separator), limits.OPENING_LINES):
            opening.append(record)
    return opening


def _merit(header: Header, opening: list[Record]) -> tuple[object, ...]:
    """The right separator gives known headings, or else lines of one length."""
    width = usual_width(opening)
    return header.merit, sum(len(cells) == width > 1 for _, cells in opening), width


def _swallows_songs(cells: list[str], header: Header, separator: str) -> bool:
    """Whether a cell of several lines is really the stretch between two stray quotation marks, or ditto marks."""
    # Prose has a space after its commas, and a list has none, unless its header has.
    spaced = any(cell.startswith(" ") for cell in header.cells[1:])
    between = re.compile(re.escape(separator) + ("" if spaced else "(?! )"))
    roles = header.roles
    for place, cell in enumerate(cells):
        if "\n" not in cell:
            continue
        first, *middle, last = (between.split(line) for line in cell.split("\n"))
        if place >= len(roles) or any(map(str.strip, cells[len(roles) :])):
            return True
        for link in header.places.get("link", []):
            lines = (line.split(separator) for line in cell.split("\n")[1:])
            if any(len(line) > max(link, 1) and "://" in line[link] and is_link(line[link]) for line in lines):
                return True
        is_prose = roles[place] in LYRIC_HEADINGS and first[0].strip()
        lines_fit = all(max(place, 2 if len(roles) > 1 else 1) <= len(line) for line in middle if line != [""])
        closes_early = 1 < len(last) <= place and all(part[:1].isalpha() for part in last)
        ends_fit = closes_early or (len(last) == place + 1 and (place > 0 or len(first) == len(roles)))
        if ends_fit and lines_fit and not is_prose:
            return True
    return False


def _records(lines: Iterator[str], separator: str) -> Iterator[Record]:
    """Those that are not blank, each with the number of the line on which it begins."""
    numbered = enumerate(lines, 1)
    blank = separator + " \t\n\xa0\x1a"
    for number, line in numbered:
        if not line.strip(blank):
            continue
        if line.count(separator) > limits.SHEET_COLUMNS:
            raise limits.too_many_columns(number)
        if '"' in line:
            yield number, _quoted(number, line, (line for _, line in numbered), separator)
        else:
            yield number, line.rstrip("\n").split(separator)


def _quoted(number: int, line: str, following: Iterator[str], separator: str) -> list[str]:
    """Strict across lines, where a stray quotation mark would swallow other rows; as lenient as Excel within one."""
    reader = csv.reader(chain([line], following, [""]), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return next(reader)
    except csv.Error as error:
        if reader.line_num == 1:
            try:
                return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            except csv.Error:
                raise limits.cell_too_long(number) from error
        raise Refusal(f"Line {number} opens a quotation mark that is not closed. Close it, or remove it.") from error
