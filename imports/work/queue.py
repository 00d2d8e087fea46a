"""The task queue. A task is one stage of one row, and settling it opens the row's next."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Count, Min, Q, QuerySet
from django.db.models.functions import Now

from catalog.storage import bulk
from catalog.storage.transactions import WriteLock, outdate_plans, write_transaction
from imports.models import Batch, ImportedKrithi, Stage, Task, Worker
from imports.work.counters import STAGES, Tally

ATTEMPTS = 3
BACKOFF_SECONDS = (5, 20)
KEPT_FAILURES = 10
CHANGING = ["status", "attempts", "chunk_limit", "not_before", "worker", "error", "failures"]

# The stages of a batch in which each kind of task may run. A list's first rows go ahead while the rest are read.
BATCH_STAGES: dict[str, list[str]] = {
    Stage.SCRAPE: [Stage.SCRAPE],
    Stage.RESOLVE: [Stage.INTAKE, Stage.RESOLVE],
    Stage.DUPLICATES: [Stage.INTAKE, Stage.RESOLVE, Stage.DUPLICATES],
}

Sources = Mapping[UUID, UUID | None]  # by row


class LeaseLost(Exception):
    """This worker was given up for dead, and its work belongs to others."""


@dataclass(frozen=True)
class Outcome:
    """`retryable` spends an attempt, and the last one fails the task. `pending` hands the task back for free."""

    status: str
    error: str = ""


SUCCEEDED = Outcome("finished")
HANDED_BACK = Outcome("pending")


def enqueue(*, batch: Batch, stage: str, row_ids: Collection[UUID]) -> None:
    """Sends rows through `stage` and those after it, with fresh attempts, unless they are on their way already."""
    with write_transaction():
        tally = Tally()
        for ids in bulk.chunks(row_ids, 2000):
            sources = dict(ImportedKrithi.objects.filter(pk__in=bulk.listed(ids)).values_list("id", "source"))
            _open(batch.pk, stage, sources, tally)
        tally.apply()


def enqueue_new(*, batch: Batch, stage: str, sources: Sources) -> None:
    """`enqueue` for rows that this transaction created with `awaiting=stage`. It needs no write lock."""
    tally = Tally()
    _insert(batch.pk, stage, sources, tally)
    tally.apply()


def due(stage: str) -> QuerySet[Task]:
    """The tasks of `stage` that could start now."""
    batches = Batch.objects.filter(status=Batch.Status.RUNNING, stage__in=BATCH_STAGES[stage]).values("pk")
    tasks = Task.objects.filter(batch__in=batches, stage=stage, status__in=Task.WAITING)
    return tasks.filter(Q(not_before=None) | Q(not_before__lte=Now()))


def running() -> QuerySet[Task]:
    """Naming the batches and stages lets the queue's index find them."""
    unfinished = Batch.objects.exclude(stage="").values("pk")
    return Task.objects.filter(batch__in=unfinished, stage__in=STAGES, status=Task.Status.RUNNING)


def check_lease(worker: UUID) -> None:
    """Keeps the lease from being ended before the transaction is."""
    if not Worker.objects.filter(pk=worker).select_for_update().exists():
        raise LeaseLost


def claim(*, worker: UUID, stage: str, most: int, **filters: Any) -> list[Task]:
    """Leases some due tasks, passing over those that another worker is claiming. It needs no write lock.

    Tasks that were in a crash come last, and a worker never holds more tasks than the `chunk_limit` of any of them.
    """
    with transaction.atomic():
        check_lease(worker)
        held = running().filter(worker=worker).aggregate(count=Count("pk"), limit=Min("chunk_limit"))
        limit = min(held["count"] + most, held["limit"] or held["count"] + most)
        free = due(stage).filter(**filters).select_for_update(skip_locked=True, of=["self"])
        room = max(0, limit - held["count"])
        tasks: list[Task] = []
        for task in free.filter(chunk_limit=None)[:room] or free.order_by("-chunk_limit", "pk")[:room]:
            limit = min(limit, task.chunk_limit or limit)
            if held["count"] + len(tasks) >= limit:
                break
            task.status, task.worker = Task.Status.RUNNING.value, worker
            tasks.append(task)
        if tasks:
            _among(tasks).update(status=Task.Status.RUNNING, worker=worker)
        return tasks


def still_held(tasks: Sequence[Task]) -> list[Task]:
    """Those that were not cancelled, replaced or given to another worker meanwhile. Ask under the write lock."""
    leases = set(_among(tasks).filter(status=Task.Status.RUNNING).values_list("pk", "worker"))
    return [task for task in tasks if (task.pk, task.worker) in leases]


def settle(outcomes: Mapping[Task, Outcome]) -> None:
    """Ends the run of tasks that are still held, in the transaction that stores their results."""
    with write_transaction(outdates_plans=False) as lock:
        tally = Tally()
        onward: dict[tuple[int, str], dict[UUID, UUID | None]] = defaultdict(dict)
        for task, outcome in outcomes.items():
            tally.move(task, _conclude(task, outcome, lock))
            if task.lets_row_pass:
                onward[task.batch_id, task.stage][task.row_id] = task.source_id
        bulk.update(list(outcomes), CHANGING)
        for (batch, stage), sources in onward.items():
            if stage == STAGES[-1]:
                _set_awaiting(sources, "")
            else:
                _open(batch, STAGES[STAGES.index(stage) + 1], sources, tally)
        tally.apply()


def remove(tasks: Collection[Task], tally: Tally) -> None:
    for task in tasks:
        tally.add(task.batch_id, task.stage, task.status, -1)
    if tasks:
        _among(tasks).delete()


def _among(tasks: Collection[Task]) -> QuerySet[Task]:
    return Task.objects.filter(pk__in=bulk.listed([task.pk for task in tasks]))


def _conclude(task: Task, outcome: Outcome, lock: WriteLock) -> str:
    task.worker, task.not_before = None, None
    if outcome.status == "pending":
        return "retryable" if task.attempts else "pending"
    task.attempts += 1
    task.error = outcome.error
    if outcome.error:
        task.failures = [*task.failures, {"at": lock.now.isoformat(), "error": outcome.error}][-KEPT_FAILURES:]
    if outcome.status != "retryable":
        return outcome.status
    if task.attempts >= ATTEMPTS:
        return "failed"
    task.not_before = lock.now + timedelta(seconds=BACKOFF_SECONDS[task.attempts - 1])
    return "retryable"


def _open(batch: int, stage: str, sources: Sources, tally: Tally) -> None:
    earlier = STAGES[: STAGES.index(stage)]
    unsettled = Q(status__in=[*Task.OPEN, "cancelled"])
    tasks = list(Task.objects.filter(unsettled | Q(stage=stage), row__in=bulk.listed(sources)))
    on_their_way = set()
    if open_tasks := [task for task in tasks if task.status in Task.OPEN]:
        outdate_plans()
        # A row does not wait for another batch that is paused.
        paused = set(Batch.objects.filter(status=Batch.Status.PAUSED).values_list("pk", flat=True)) - {batch}
        on_their_way = {it.row_id for it in open_tasks if it.stage in (*earlier, stage) and it.batch_id not in paused}
    wanted = {row: source for row, source in sources.items() if row not in on_their_way}
    replaced = [task for task in tasks if task.row_id in wanted and task.stage not in earlier]
    remove(replaced, tally)
    _insert(batch, stage, wanted, tally, {task.row_id: task.failures for task in replaced if task.stage == stage})
    _set_awaiting(wanted, stage)


def _insert(batch: int, stage: str, sources: Sources, tally: Tally, history: Mapping[UUID, list] | None = None) -> None:
    history = history or {}
    tasks = [(batch, str(stage), row, source, history.get(row, ())) for row, source in sources.items()]
    bulk.insert_values(Task, ["batch", "stage", "row", "source", "failures"], tasks)
    tally.add(batch, stage, "pending", len(tasks))


def _set_awaiting(row_ids: Collection[UUID], stage: str) -> None:
    if row_ids:
        ImportedKrithi.objects.filter(pk__in=bulk.listed(row_ids)).exclude(awaiting=stage).update(awaiting=stage)
