"""What a version's lines would do to the listings that are stored. The preview and the staging both ask here."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple
from uuid import UUID

from catalog.matching.cells import is_blank
from catalog.storage import bulk
from imports.manifest.lines import FileLine, Listed
from imports.manifest.lyrics import read_lyric
from imports.models import ImportedKrithi, ManifestLine, RowLyric
from imports.sources import source_id

NEW, CHANGED, UNCHANGED, GONE = "new", "changed", "unchanged", "gone"
Page = ImportedKrithi.Page
COMPARED = ("song_list", "status", "listed", "reference", "url", "page_key", "page", "awaiting", "line_gone")
_NO_LYRIC = RowLyric()
_source_id = lru_cache(source_id)


class Correction(NamedTuple):
    """A stored listing, and the columns of it and of its lyric that a line changes."""

    row: Any
    values: dict[str, Any]
    lyric: RowLyric
    lyric_values: dict[str, Any]
    is_back: bool = False
    """Its line was gone."""

    @property
    def is_change(self) -> bool:
        return bool(self.values or self.lyric_values)


def within_limit(lines: Iterable[FileLine], room: int | None) -> Iterator[FileLine]:
    """The lines up to the one that would be one good row too many."""
    for line in lines:
        if room is not None and line.outcome == "staged" and (room := room - 1) < 0:
            return
        yield line


def as_listed(line: FileLine, composer: str) -> Listed:
    if composer and ("composer" not in line.listed or is_blank(line.listed["composer"])):
        return line.listed | {"composer": composer}
    return line.listed


def cited(line: FileLine) -> dict[str, Any]:
    """The columns that follow from a line's link."""
    page = Page.UNFETCHED if line.url else Page.NO_LINK
    source = _source_id(line.host) if line.url else None
    return {"url": line.url or "", "page_key": line.page_key, "source_id": source, "page": page.value}


def borrowed(list_id: int, keys: Collection[UUID]) -> set[UUID]:
    """0.1.0 kept one row for a page, so a list's old lines may name another list's rows, whose ids are their keys."""
    lines = ManifestLine.objects.filter(row__in=bulk.listed(keys), batch__song_list=list_id)
    return set(lines.exclude(row__song_list=list_id).values_list("row", flat=True)) if keys else set()


def corrections(
    list_id: int, lines: Iterable[FileLine], ids: Mapping[str, UUID], composer: str
) -> dict[str, Correction]:
    """By key, for the staged lines that have a listing in `ids`. Another list's row will do only while it agrees."""
    lines = [line for line in lines if line.outcome == "staged" and line.key in ids]
    if not lines:
        return {}
    found = ImportedKrithi.objects.filter(pk__in=bulk.listed([ids[line.key] for line in lines]))
    rows = {row.id: row for row in found.values_list("id", *COMPARED, named=True)}
    with_lyric = [ids[line.key] for line in lines if line.lyric]
    lyrics = RowLyric.objects.only("listed", "listed_meaning").in_bulk(with_lyric)
    result = {}
    for line in (line for line in lines if ids[line.key] in rows):
        row = rows[ids[line.key]]
        correction = _correction(line, row, lyrics.get(row.id) or _NO_LYRIC, composer)
        if row.song_list == list_id:
            # An export of rows has the lines that are gone too.
            is_back = row.line_gone and (correction.is_change or not line.has_id)
            result[line.key] = correction._replace(is_back=is_back)
        elif not correction.is_change:
            result[line.key] = correction
    return result


def _correction(line: FileLine, row: Any, lyric: RowLyric, composer: str) -> Correction:
    if row.status == ImportedKrithi.Status.REJECTED:
        return Correction(row, {}, lyric, {})
    values, lyric_values = dict[str, Any](), dict[str, Any]()
    if (listed := _corrected(row.listed, as_listed(line, composer))) != row.listed:
        values["listed"] = listed
    if line.reference not in (None, row.reference):
        values["reference"] = line.reference
    if line.url is not None and line.page_key != row.page_key:
        values |= cited(line) | {"scraped": {}, "scrape_error": ""}
        lyric_values |= {"scraped": {}, "meaning": "", "variants": []}
    if line.lyric:
        scripts, meaning = read_lyric(line.lyric, lyric.listed)
        said = {"listed": lyric.listed | scripts, "listed_meaning": meaning or lyric.listed_meaning}
        lyric_values |= {name: value for name, value in said.items() if value != getattr(lyric, name)}
    return Correction(row, values, lyric, lyric_values)


def _corrected(stored: Listed, later: Listed) -> Listed:
    """What the later version gives replaces what is stored; what it leaves out, or marks as unknown, stays.

    Other titles are the exception: they come from the lines that shared a link, which may have been the mistake.
    """
    kept = {field: value for field, value in stored.items() if field != "other_titles"}
    changes = {field: value for field, value in later.items() if value != kept.get(field)}
    return kept | {field: value for field, value in changes.items() if not (kept.get(field) and _is_void(value))}


def _is_void(value: str | list[str]) -> bool:
    return all(map(is_blank, [value] if isinstance(value, str) else value))
