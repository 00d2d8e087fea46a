"""Gives each post that was read to its listing, and through that to its krithi."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any
from uuid import UUID

from catalog.history.journal import acting
from catalog.storage import bulk
from imports.models import ImportedKrithi, RowLyric
from imports.parsing import Post
from imports.review.revising import revise
from imports.stages.fetch.backfill import add_to_backfill
from imports.stages.fetch.services import READING_VERB

LYRIC_FIELDS = {"lyrics": "scraped", "meaning": "meaning", "variants": "variants"}  # a post's name: RowLyric's
Values = dict[str, Any]  # a row's `scraped`, and the keys of LYRIC_FIELDS
Pages = Mapping[ImportedKrithi, Values]


def store_posts(posts: Mapping[ImportedKrithi, Post]) -> None:
    stored = RowLyric.objects.only(*LYRIC_FIELDS.values()).in_bulk([row.pk for row in posts])
    lyrics = {row.pk: stored.get(row.pk) or RowLyric(id=row.pk) for row in posts}
    pages = {row: _values(post) for row, post in posts.items()}
    changed = {row: page for row, page in pages.items() if page != _present_values(row, lyrics[row.pk])}
    bulk.update_values(ImportedKrithi, ["scraped"], [(row.pk, page["scraped"]) for row, page in changed.items()])
    bulky = [(row.pk, *(page[name] for name in LYRIC_FIELDS)) for row, page in changed.items()]
    bulk.insert_values(RowLyric, ["id", *LYRIC_FIELDS.values()], bulky, replacing=["id"])
    if read_before := {row: page for row, page in changed.items() if lyrics[row.pk].scraped}:
        _record(read_before, lyrics)
    if late := [row.pk for row in changed if row.krithi_id and row not in read_before]:
        add_to_backfill(late)


def _values(post: Post) -> Values:
    said = asdict(post)
    bulky = {name: said.pop(name) for name in LYRIC_FIELDS}
    return {"scraped": {name: value for name, value in said.items() if value}, **bulky}


def _present_values(row: ImportedKrithi, lyric: RowLyric) -> Values:
    return {"scraped": row.scraped} | {name: getattr(lyric, field) for name, field in LYRIC_FIELDS.items()}


def _record(pages: Pages, lyrics: Mapping[UUID, RowLyric]) -> None:
    with acting(user=None, verb=READING_VERB, summary="Read pages again") as journal:
        for row, page in pages.items():
            bulky = {field: page[name] for name, field in LYRIC_FIELDS.items()}
            for record, values in ((row, {"scraped": page["scraped"]}), (lyrics[row.pk], bulky)):
                if after := {field: value for field, value in values.items() if getattr(record, field) != value}:
                    journal.record(record, {field: getattr(record, field) for field in after}, after, derived=True)
        revise([row.pk for row in pages], journal=journal)
