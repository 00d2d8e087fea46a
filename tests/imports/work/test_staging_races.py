"""A new list is staged without the write lock, so other writers can run in the middle of a chunk."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection
from django.utils import timezone

from catalog.storage.transactions import write_transaction
from imports.models import Batch, ImportedKrithi, StoredPage
from imports.review import batches
from imports.review.deleting import delete_batch
from imports.stages import intake
from imports.work.jobs import finish_job
from tests.support.installation import wait_until
from tests.support.manifests import as_csv, link
from tests.support.rows import run_pipeline, stage_chunk

pytestmark = [
    pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite has one writer at a time"),
    pytest.mark.django_db(transaction=True),
]
SONG = ["Endaro", "Sri", link(1)]


def accept(name, *lines, **options):
    return intake.accept(name=name, content=as_csv(*lines).encode(), user=None, fetch=False, **options)


def closing_connection(function):
    with closing(connection):
        return function()


def is_anyone_waiting():
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))")
        return cursor.fetchone()


def stage_beside(monkeypatch, rival):
    """Stages a chunk, which does not commit until the rival has ended or is waiting for it."""
    stage_part, started = intake.stage_part, []

    def slowly(*arguments):
        is_over = stage_part(*arguments)
        started.append(pool.submit(closing_connection, rival))
        wait_until(lambda: started[0].done() or is_anyone_waiting())
        return is_over

    with ThreadPoolExecutor() as pool, monkeypatch.context() as patch:
        patch.setattr(intake, "stage_part", slowly)
        stage_chunk()
    started[0].result()


def test_a_new_list_is_staged_while_the_write_lock_is_held():
    accept("songs.csv", SONG)
    with ThreadPoolExecutor() as pool, write_transaction():
        pool.submit(closing_connection, stage_chunk)
        wait_until(ImportedKrithi.objects.exists)
    assert Batch.objects.get().stage == "resolve"


def test_a_pause_during_the_last_chunk_does_not_deadlock_with_automatic_approval(monkeypatch):
    monkeypatch.setattr(intake, "PART_LINES", 1)
    batch = accept("songs.csv", SONG, ["Total", "", ""], composer="Tyagaraja", auto_approve=True)
    stage_chunk()
    run_pipeline("check")
    stage_beside(monkeypatch, lambda: batches.pause(batch_id=batch.pk))
    assert Batch.objects.values_list("status", "lines_read", "crashes").get() == ("paused", 2, 0)
    batches.resume(batch_id=batch.pk)
    run_pipeline("jobs")
    assert ImportedKrithi.objects.get().status == "approved"


def test_deleting_a_batch_keeps_a_page_that_a_chunk_under_way_cites(monkeypatch):
    first = accept("first.csv", SONG)
    run_pipeline("jobs", "check")
    row = ImportedKrithi.objects.get()
    StoredPage.objects.create(pk=row.page_key, url=row.url, content=b"", fetched_at=timezone.now())
    accept("second.csv", SONG)
    stage_beside(monkeypatch, lambda: finish_job(delete_batch(batch_id=first.pk, user=None)))
    assert StoredPage.objects.exists()
