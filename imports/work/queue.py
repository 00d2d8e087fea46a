"""The task queue. A row has one open task at most, and settling it opens the next stage's."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from catalog.storage import bulk
from catalog.storage.transactions import write_transaction
from imports.models import Batch, ImportedKrithi, Stage, Task, Worker
from imports.work import chore_crashes
from imports.work.counters import STAGES, Tally

ATTEMPTS = 3
BACKOFF_SECONDS = (5, 20)
KEPT_FAILURES = 10
CHANGING = ["status", "attempts", "crashes", "suspect", "not_before", "worker", "error", "failures"]


class LeaseLost(Exception):
    """This worker was given up for dead, and its tasks belong to others."""


@dataclass(frozen=True)
class Outcome:
    """`retryable` spends an attempt, and the last one fails the task. `pending` hands the task back for free."""

    status: str
    error: str = ""
    suspect: bool = False


SUCCEEDED = Outcome("succeeded")
HANDED_BACK = Outcome("pending")


def enqueue(*, batch: Batch, stage: str, row_ids: Collection[UUID]) -> None:
    """Sends rows through `stage` and those after it, with fresh attempts, unless they are on their way already."""
    with write_transaction() as turn:
        tally = Tally()
        for ids in bulk.chunks(row_ids, 2000):
            sources = dict(ImportedKrithi.objects.filter(pk__in=ids).values_list("id", "source"))
            _open(batch.pk, stage, sources, tally)
        tally.apply(turn.now)


def enqueue_new(*, batch: Batch, stage: str, sources: Mapping[UUID, UUID]) -> None:
    """`enqueue` for rows that were just created with `awaiting=stage`, given as row id: source id."""
    with write_transaction() as turn:
        tally = Tally()
        _insert(batch.pk, stage, sources, tally)
        tally.apply(turn.now)


def due(stage: str, now: datetime | Now) -> QuerySet[Task]:
    """The tasks of `stage` that could start now."""
    batches = Batch.objects.filter(status=Batch.Status.RUNNING, stage=stage).values("pk")
    tasks = Task.objects.filter(batch__in=batches, stage=stage, status__in=Task.WAITING)
    return tasks.filter(Q(not_before=None) | Q(not_before__lte=now))


def claim(*, worker: UUID, stage: str, most: int, **filters: Any) -> list[Task]:
    """Leases some due tasks. A suspect comes alone, and the worker must run nothing beside it."""
    with write_transaction() as turn:
        tasks = list(due(stage, turn.now).filter(**filters)[:most])
        tasks = [task for task in tasks if not task.suspect] or tasks[:1]
        if not tasks:
            return []
        if not Worker.objects.filter(pk=worker).exists():
            raise LeaseLost
        tally = Tally()
        for task in tasks:
            tally.move(task, "running")
            task.worker = worker
        bulk.update(tasks, ["status", "worker"])
        tally.apply(turn.now)
        return tasks


def still_held(tasks: Sequence[Task]) -> list[Task]:
    """Those that were not cancelled, replaced or given to another worker meanwhile. Ask under the gate, then write."""
    running = Task.objects.filter(pk__in=bulk.listed([task.pk for task in tasks]), status="running")
    leases = set(running.values_list("pk", "worker"))
    return [task for task in tasks if (task.pk, task.worker) in leases]


def settle(outcomes: Mapping[Task, Outcome]) -> None:
    """Ends the run of tasks that are still held, in the transaction that stores their results."""
    with write_transaction() as turn:
        tally = Tally()
        onward: dict[tuple[int, str], dict[UUID, UUID]] = defaultdict(dict)
        for task, outcome in outcomes.items():
            tally.move(task, _conclude(task, outcome, turn.now))
            # A row can be reviewed without its page, but not without its names and duplicates.
            if task.status == "succeeded" or (task.stage == Stage.SCRAPE and task.status not in Task.OPEN):
                onward[task.batch_id, task.stage][task.row_id] = task.source_id
        bulk.update(list(outcomes), CHANGING)
        for (batch, stage), sources in onward.items():
            if stage == STAGES[-1]:
                _set_awaiting(sources, "")
            else:
                _open(batch, STAGES[STAGES.index(stage) + 1], sources, tally)
        given_up = {t.row_id: t.error for t in outcomes if t.stage == "scrape" and _crashed_out(t)}
        read = set(ImportedKrithi.objects.filter(pk__in=given_up, page="read").values_list("pk", flat=True))
        states = [(row, "read" if row in read else "unreachable", error) for row, error in given_up.items()]
        bulk.update_values(ImportedKrithi, ["page", "scrape_error"], states)
        tally.apply(turn.now)


def release(worker: UUID, *, crashed: bool) -> None:
    """Ends a worker's lease. After a crash its tasks run singly, and only a crash while alone is charged."""
    with write_transaction() as turn:
        record = Worker.objects.filter(pk=worker)
        if crashed and (at_chores := record.filter(lane="chores", pid__isnull=False).first()):
            chore_crashes.charge(at_chores, turn.now)
        record.delete()
        tasks = list(_running().filter(worker=worker))
        outcome = Outcome("pending", suspect=crashed)
        if crashed and len(tasks) == 1:
            tasks[0].crashes += 1
            if _crashed_out(tasks[0]):
                outcome = Outcome("failed", f"It stopped or froze the worker {ATTEMPTS} times.")
        settle(dict.fromkeys(tasks, outcome))


def release_orphans() -> None:
    """Frees the tasks of workers that this database has no record of, as when it was restored from a backup."""
    orphans = _running().exclude(worker__in=Worker.objects.values("pk"))
    for worker in set(orphans.values_list("worker", flat=True)):
        assert worker
        release(worker, crashed=False)


def _running() -> QuerySet[Task]:
    unfinished = Batch.objects.exclude(stage="").values("pk")
    return Task.objects.filter(batch__in=unfinished, stage__in=STAGES, status="running")


def _crashed_out(task: Task) -> bool:
    return task.crashes >= ATTEMPTS


def _conclude(task: Task, outcome: Outcome, now: datetime) -> str:
    task.worker, task.not_before = None, None
    task.suspect |= outcome.suspect
    if outcome.status == "pending":
        return "retryable" if task.attempts else "pending"
    task.attempts += 1
    task.error = outcome.error
    if outcome.error:
        task.failures = [*task.failures, {"at": now.isoformat(), "error": outcome.error}][-KEPT_FAILURES:]
    if outcome.status != "retryable":
        return outcome.status
    if task.attempts >= ATTEMPTS:
        return "failed"
    task.not_before = now + timedelta(seconds=BACKOFF_SECONDS[task.attempts - 1])
    return "retryable"


def _open(batch: int, stage: str, sources: Mapping[UUID, UUID], tally: Tally) -> None:
    wanted, earlier = dict(sources), STAGES[: STAGES.index(stage)]
    unsettled = Q(status__in=Task.OPEN) | Q(status="cancelled")
    tasks = list(Task.objects.filter(unsettled | Q(stage=stage), row__in=bulk.listed(sources)))
    for task in tasks:
        on_its_way = task.status in Task.OPEN and (task.stage == stage or task.stage in earlier)
        if on_its_way:
            wanted.pop(task.row_id, None)
    replaced = [task for task in tasks if task.row_id in wanted and task.stage not in earlier]
    for task in replaced:
        tally.add(task.batch_id, task.stage, task.status, -1)
    if replaced:
        Task.objects.filter(pk__in=[task.pk for task in replaced]).delete()
    history = {task.row_id: task.failures for task in replaced if task.stage == stage}
    _insert(batch, stage, wanted, tally, history)
    _set_awaiting(wanted, stage)


def _insert(
    batch: int, stage: str, sources: Mapping[UUID, UUID], tally: Tally, history: Mapping[UUID, list] | None = None
) -> None:
    history = history or {}
    tasks = [(batch, str(stage), row, source, history.get(row, ())) for row, source in sources.items()]
    bulk.insert_values(Task, ["batch", "stage", "row", "source", "failures"], tasks)
    if tasks:
        tally.add(batch, stage, "pending", len(tasks))


def _set_awaiting(row_ids: Collection[UUID], stage: str) -> None:
    if row_ids:
        ImportedKrithi.objects.filter(pk__in=bulk.listed(row_ids)).exclude(awaiting=stage).update(awaiting=stage)
