"""Gives each post that was read to its row; or, where a curator has decided without it, to a proposal."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any
from uuid import UUID

from catalog.history.journal import acting
from catalog.storage import bulk
from imports.models import Batch, ImportedKrithi, Proposal, RowLyric
from imports.parsing import Post
from imports.review.late_doubts import doubts_about
from imports.review.proposals import propose
from imports.review.revisions import LYRIC_FIELDS
from imports.stages.fetch.backfill import add_to_backfill
from imports.stages.fetch.services import READING_VERB
from imports.work import counters

Values = dict[str, Any]  # a row's `scraped`, and the keys of LYRIC_FIELDS
Pages = Mapping[ImportedKrithi, Values]


def store_posts(posts: Mapping[ImportedKrithi, Post]) -> None:
    stored = RowLyric.objects.defer("edited").in_bulk([row.pk for row in posts])
    lyrics = {row.pk: stored.get(row.pk) or RowLyric(id=row.pk) for row in posts}
    pages = {row: _values(post) for row, post in posts.items()}
    changed = {row: page for row, page in pages.items() if page != _present_values(row, lyrics[row.pk])}
    decided = {row: page for row, page in changed.items() if row.krithi_id}
    late = {row: page for row, page in decided.items() if not lyrics[row.pk].scraped}
    doubts = doubts_about(late) if late else {}
    proposed = {row: page for row, page in decided.items() if row not in late}
    proposed |= {row: late[row] | {"doubts": doubts[row]} for row in doubts}
    taken = {row: page for row, page in changed.items() if row not in proposed}

    _write(taken)
    _record({row: page for row, page in taken.items() if lyrics[row.pk].scraped}, lyrics)
    # What a page said in between is no longer on offer, once its row has what it says now.
    settled = [row.pk for row in posts if row not in proposed and row.page == ImportedKrithi.Page.READ]
    Proposal.objects.filter(row__in=settled, origin="page", status=Proposal.Status.OPEN).delete()
    if proposed:
        propose("page", proposed)
    if filling := [row.pk for row in late if row in taken]:
        add_to_backfill(filling)
    _log_misfits(Counter(row.batch_id for row in doubts if row.page != ImportedKrithi.Page.READ))


def _values(post: Post) -> Values:
    said = asdict(post)
    bulky = {name: said.pop(name) for name in LYRIC_FIELDS}
    return {"scraped": {name: value for name, value in said.items() if value}, **bulky}


def _present_values(row: ImportedKrithi, lyric: RowLyric) -> Values:
    return {"scraped": row.scraped} | {name: getattr(lyric, field) for name, field in LYRIC_FIELDS.items()}


def _write(pages: Pages) -> None:
    bulk.update_values(ImportedKrithi, ["scraped"], [(row.pk, page["scraped"]) for row, page in pages.items()])
    lyrics = [(row.pk, *(page[name] for name in LYRIC_FIELDS)) for row, page in pages.items()]
    bulk.insert_values(RowLyric, ["id", *LYRIC_FIELDS.values()], lyrics, replacing=["id"])


def _record(pages: Pages, lyrics: Mapping[UUID, RowLyric]) -> None:
    if not pages:
        return
    with acting(user=None, verb=READING_VERB, summary="Read pages again") as journal:
        for row, page in pages.items():
            bulky = {field: page[name] for name, field in LYRIC_FIELDS.items()}
            for record, values in ((row, {"scraped": page["scraped"]}), (lyrics[row.pk], bulky)):
                if after := {field: value for field, value in values.items() if getattr(record, field) != value}:
                    journal.record(record, {field: getattr(record, field) for field in after}, after, derived=True)


def _log_misfits(by_batch: Counter[int]) -> None:
    for batch in Batch.objects.filter(pk__in=by_batch):
        message = f"Pages that may not be their krithi’s, and wait under Proposed changes: {by_batch[batch.pk]:,}."
        counters.log_event(batch, message, is_problem=True)
