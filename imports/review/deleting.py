"""Deletes a batch with the rows that nothing else relies on.

A krithi's rows stay. If no other batch names them, so does this batch, cut down to their lines.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Count, Exists, OuterRef, Q

from catalog import search
from catalog.history.journal import Journal
from catalog.history.obstacles import undoable_changes
from catalog.models import Job
from catalog.storage import bulk
from catalog.storage.transactions import write_transaction
from imports import duplicates
from imports.manifest.changes import CHANGED, GONE
from imports.models import Batch, Distinction, ImportedKrithi, ManifestLine, RowLyric, SongList, Stage, StoredPage, Task
from imports.review.batches import DELETE, cancel, find_batch, restart_at
from imports.review.deciding import distinction
from imports.work import counters, queue
from imports.work.jobs import start_job


class Deletion(NamedTuple):
    removed: int
    kept: int


def deletion_summary(batch: Batch) -> Deletion:
    shared = Exists(ManifestLine.objects.filter(row=OuterRef("pk")).exclude(batch=batch))
    counts = batch.rows.aggregate(all=Count("pk"), kept=Count("pk", filter=Q(krithi__isnull=False) | Q(shared)))
    return Deletion(counts["all"] - counts["kept"], counts["kept"])


def delete_batch(*, batch_id: int, user: Any) -> Job:
    with write_transaction() as lock:
        if find_batch(batch_id, to_change=True).status != Batch.Status.FINISHED:
            cancel(batch_id=batch_id, user=user)
        batch = find_batch(batch_id)
        batch.parts.all().delete()
        # The same file can then be imported anew.
        ending = {"digest": "", "line_count": batch.lines_read, "auto_approve": False, "deleted_at": lock.now}
        Batch.objects.filter(pk=batch_id).update(**ending)
        if batch.effects.keys() & {CHANGED, GONE}:  # and so can an earlier version, to put back what this one changed
            Batch.objects.filter(song_list=batch.song_list_id, pk__lt=batch_id).update(digest="")
        if batch.stage == Stage.INTAKE:
            batch.stage, batch.finished_at = "", lock.now
            batch.save(update_fields=["stage", "finished_at"])
        ids = sorted(set(batch.lines.exclude(row=None).values_list("row", flat=True)))
        job = start_job(
            handler=delete_rows,
            ids=ids,
            user=user,
            verb=DELETE,
            summary=f"Deleted the batch {batch}",
            options={"batch_id": batch_id, "last": str(ids[-1]) if ids else ""},
        )
        if not ids:
            _finish(batch_id)
    return job


def delete_rows(ids: Collection[UUID], *, journal: Journal, batch_id: int, last: str) -> Counter[str]:
    """A job's handler. The batch itself goes with the `last` row."""
    # A list is staged without the write lock, and may be about to cite a page that these rows leave behind.
    list(counters.locked_batches().filter(stage=Stage.INTAKE, status=Batch.Status.RUNNING).values_list("pk"))
    lines = ManifestLine.objects.filter(row__in=ids).values_list("pk", "row", "batch", "outcome", named=True)
    ours = {line.row for line in lines if line.batch == batch_id}
    next_batches = {
        line.row: line.batch for line in sorted(lines, reverse=True) if line.batch != batch_id and line.row in ours
    }
    krithis = dict(ImportedKrithi.objects.filter(pk__in=ours - next_batches.keys()).values_list("pk", "krithi"))
    unneeded = {row for row, krithi in krithis.items() if krithi is None}
    leaving = [line for line in lines if line.batch == batch_id and (line.row in unneeded or line.row in next_batches)]
    ManifestLine.objects.filter(pk__in=[line.pk for line in leaving]).delete()
    for batch in Batch.objects.filter(pk=batch_id):
        batch.ledger = dict(Counter(batch.ledger) - Counter(line.outcome for line in leaving))
        batch.save(update_fields=["ledger"])
    _hand_over(next_batches, batch_id)
    _stop_importing(krithis.keys() - unneeded, batch_id)
    _remove(unneeded)
    if UUID(last) in ids:
        _finish(batch_id)
    outcomes = {"kept for the catalogue": len(krithis) - len(unneeded), "kept for another batch": len(next_batches)}
    return +Counter({"deleted": len(unneeded), **outcomes})


def _hand_over(next_batches: dict[UUID, int], batch_id: int) -> None:
    """Whatever these rows had still to pass, they pass in the other batch."""
    rows = ImportedKrithi.objects.filter(pk__in=next_batches).values_list("pk", "batch", "awaiting", named=True)
    bulk.update_values(
        ImportedKrithi, ["batch"], [(row.pk, next_batches[row.pk]) for row in rows if row.batch == batch_id]
    )
    tasks = [task for task in Task.objects.filter(row__in=next_batches) if task.batch_id == batch_id]
    _drop(tasks)
    batches, unfinished = Batch.objects.in_bulk(set(next_batches.values())), defaultdict(list)
    dropped = {(task.row_id, task.stage) for task in tasks}
    for row in (row for row in rows if (row.pk, row.awaiting) in dropped):
        next_batch = batches[next_batches[row.pk]]
        unfinished[next_batch, restart_at(row.awaiting) if next_batch.fetch else Stage.RESOLVE].append(row.pk)
    for (next_batch, stage), ids in unfinished.items():
        queue.enqueue(batch=next_batch, stage=stage, row_ids=ids)


def _stop_importing(kept: set[UUID], batch_id: int) -> None:
    """A deleted batch has nothing to resume or retry."""
    tasks = [task for task in Task.objects.filter(row__in=kept) if task.batch_id == batch_id]
    _drop(tasks)
    stopped = [task.row_id for task in tasks if task.status != Task.Status.FINISHED]
    ImportedKrithi.objects.filter(pk__in=stopped).exclude(tasks__status__in=Task.OPEN).update(awaiting="")


def _remove(ids: set[UUID]) -> None:
    _drop(list(Task.objects.filter(row__in=ids)))
    pairs = list(Distinction.objects.filter(song__in=ids).values_list("song", "other"))
    others, mirrors = {other for _, other in pairs}, [distinction(other, song).pk for song, other in pairs]
    Distinction.objects.filter(Q(song__in=ids) | Q(pk__in=mirrors)).delete()
    # A later import gives the same ids to new rows, and no undo may mistake them for these.
    undoable_changes().filter(Q(subject__in=ids) | Q(subject__in=others, object_id__in=mirrors)).update(derived=True)
    pages = set(filter(None, ImportedKrithi.objects.filter(pk__in=ids).values_list("page_key", flat=True)))
    for model in (RowLyric, ImportedKrithi):
        model.objects.filter(pk__in=ids).only("pk").delete()
    still_cited = ImportedKrithi.objects.filter(page_key=OuterRef("pk"))
    StoredPage.objects.filter(~Exists(still_cited), pk__in=pages).only("pk").delete()
    search.forget(ids)
    duplicates.plan(ids | others).write()


def _drop(tasks: list[Task]) -> None:
    tally = counters.Tally()
    queue.remove(tasks, tally)
    tally.apply()


def _finish(batch_id: int) -> None:
    for batch in Batch.objects.filter(pk=batch_id):
        batch.lines.filter(row=None).delete()
        batch.ledger.pop(ManifestLine.Outcome.REFUSED.value, None)
        batch.line_count = batch.lines_read = sum(batch.ledger.values())
        batch.effects = {}
        if not batch.lines.exists():
            batch.delete()
            SongList.objects.filter(pk=batch.song_list_id, versions=None, listings=None).delete()
            continue
        if not counters.has_tasks(batch, "cancelled") and not batch.stage:
            batch.status = Batch.Status.FINISHED.value
        batch.save()
        counters.log_event(batch, "Deleted, but for the lines whose songs are in the catalogue.")
