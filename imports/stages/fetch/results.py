"""Stores what the scrape stage found, in the transaction that settles its tasks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from catalog.storage import bulk
from catalog.storage.transactions import write_transaction
from imports.fetching.failures import Failure, NoKrithi
from imports.models import ImportedKrithi, StoredPage, Task
from imports.parsing import Post
from imports.stages.fetch.backfill import end_backfill
from imports.stages.fetch.posts import store_posts
from imports.stages.fetch.visits import Key, count_first_pages
from imports.work import queue

Page = ImportedKrithi.Page
ROW_FIELDS = ("status", "krithi", "batch", "title", "page", "scraped")


@dataclass(frozen=True)
class Result:
    found: Post | Failure | None  # None for a rejected row, which is not fetched
    page: StoredPage | None = None
    is_new: bool = True  # else the page is the stored copy, read again with no request


def save_results(results: Mapping[Task, Result]) -> list[Key]:
    """Under the write lock, for tasks that are still held. Returns the visits on which the layout seems changed."""
    with write_transaction() as turn:
        rows = ImportedKrithi.objects.only(*ROW_FIELDS).in_bulk([task.row_id for task in results])
        done = [
            (task, rows[task.row_id], result)
            for task, result in results.items()
            if result.found and _is_last_try(task, result.found)
        ]
        # A page known to hold no krithi says nothing new about the layout.
        first_pages = [
            ((task.batch_id, task.source_id), isinstance(result.found, Post))
            for task, row, result in done
            if result.page and result.is_new and row.page != Page.NO_KRITHI
        ]
        barren = count_first_pages(first_pages)
        _store_pages([(row, result) for _, row, result in done], turn.now)
        store_posts({row: result.found for _, row, result in done if isinstance(result.found, Post)})
        bulk.update_values(ImportedKrithi, ["page", "scrape_error"], [_state(row, r.found) for _, row, r in done])
        queue.settle({task: _outcome(result.found) for task, result in results.items()})
        if any(row.krithi_id for row in rows.values()):
            end_backfill()
        return barren


def _is_last_try(task: Task, found: Post | Failure | None) -> bool:
    return _outcome(found).status != "retryable" or task.attempts + 1 >= queue.ATTEMPTS


def _outcome(found: Post | Failure | None) -> queue.Outcome:
    return queue.Outcome(found.status, str(found)) if isinstance(found, Failure) else queue.SUCCEEDED


def _state(row: ImportedKrithi, found: Post | Failure | None) -> tuple[Any, str, str]:
    """A row that was read once stays read, with what it has."""
    if not isinstance(found, Failure):
        return row.pk, Page.READ.value, ""
    return row.pk, row.page if row.page == Page.READ else found.page, str(found)


def _store_pages(done: Sequence[tuple[ImportedKrithi, Result]], now: datetime) -> None:
    """A page without a krithi is kept too, for a better reader to try, but never in place of one that was read."""
    fetched = [
        result.page
        for row, result in done
        if result.page and result.is_new and not (isinstance(result.found, NoKrithi) and row.page == Page.READ)
    ]
    for page in fetched:
        page.fetched_at, page.unread = now, False
    bulk.insert(fetched, replacing=["id"])
    bulk.update_values(StoredPage, ["unread"], [(row.pk, False) for row, result in done if not result.is_new])
