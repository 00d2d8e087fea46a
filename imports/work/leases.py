"""A worker's row is its lease on all that it holds. `queue.claim` leases tasks; `take` leases any other work."""

from typing import TypeVar
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from catalog.models import Job, Work
from catalog.storage.transactions import write_transaction
from imports.models import Batch, PostImport, Worker
from imports.work import crashes, queue

W = TypeVar("W", bound=Work)
_OTHER_WORK: list[type[Work]] = [Job, Batch, PostImport]


def take(records: QuerySet[W], worker: UUID) -> W | None:
    """The oldest that is running. Only an exclusive lane takes such work, so no other worker can hold it."""
    running = records.filter(status=Work.Status.RUNNING)
    record = running.order_by("pk").first()
    if record is None or record.worker == worker:
        return record
    with transaction.atomic():
        queue.check_lease(worker)
        record.worker = worker
        return record if running.filter(pk=record.pk).update(worker=worker) else None


def release(worker: UUID, *, crashed: bool) -> None:
    """Ends a worker's lease, and frees what it held."""
    with write_transaction(outdates_plans=False):
        Worker.objects.filter(pk=worker).delete()
        tasks = list(queue.running().filter(worker=worker))
        others = [model._default_manager.filter(worker=worker) for model in _OTHER_WORK]
        if crashed:
            crashes.blame([*tasks, *(record for held in others for record in held)])
        else:
            queue.settle(dict.fromkeys(tasks, queue.HANDED_BACK))
            for held in others:
                held.update(worker=None)


def release_orphans() -> None:
    """Frees the work of workers that this database has no record of, as when it was restored from a backup."""
    for work in (queue.running(), *(model._default_manager.exclude(worker=None) for model in _OTHER_WORK)):
        for worker in set(work.exclude(worker__in=Worker.objects.values("pk")).values_list("worker", flat=True)):
            assert worker
            release(worker, crashed=False)
