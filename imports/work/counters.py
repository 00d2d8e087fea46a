"""A batch's task counters, and the stage that follows from them. The batch's own row lock guards them.

Every open task is counted as pending, so that a claim changes no counter.
"""

from collections import Counter

from django.db.models import Count, QuerySet
from django.dispatch import Signal

from catalog.storage.transactions import database_now
from imports.models import Batch, BatchEvent, Stage, Task

ORDER = [*Stage.values, ""]
# The first stage reads a batch's file, and makes the rows whose tasks the others do.
FIRST, *STAGES = Stage.values

# Sent inside the transaction that settles a stage's last task. Arguments: `batch`, `stage`.
stage_finished = Signal()


def locked_batches() -> QuerySet[Batch]:
    """Whoever changes a batch reads it through this. Take the write lock before it, if at all, and never after."""
    return Batch.objects.select_for_update(no_key=True)


class Tally:
    """Collects tasks' moves between statuses, and applies them to their batches at once."""

    def __init__(self) -> None:
        self._moves: Counter[tuple[int, str, str]] = Counter()

    def add(self, batch: int, stage: str, status: str, count: int = 1) -> None:
        self._moves[batch, str(stage), _counted_as(status)] += count

    def move(self, task: Task, status: str) -> None:
        self.add(task.batch_id, task.stage, task.status, -1)
        self.add(task.batch_id, task.stage, status)
        task.status = status

    def apply(self) -> None:
        moves = {key: change for key, change in self._moves.items() if change}
        batches = locked_batches().in_bulk({batch for batch, _, _ in moves})
        for (batch, stage, status), change in moves.items():
            counts = batches[batch].counters.setdefault(stage, {})
            counts[status] = counts.get(status, 0) + change
            if not counts[status]:
                del counts[status]
        for touched in batches.values():
            advance(touched)


def open_tasks(batch: Batch, stage: str) -> int:
    return batch.counters.get(stage, {}).get("pending", 0)


def has_tasks(batch: Batch, *statuses: str) -> bool:
    return any(status in counts for counts in batch.counters.values() for status in statuses)


def work_left(batch: Batch) -> int:
    """The lines or tasks that its current stage has still to do."""
    return max(batch.line_count - batch.lines_read, 0) if batch.stage == FIRST else open_tasks(batch, batch.stage)


def count_tasks(batch: Batch) -> dict[str, dict[str, int]]:
    """What the counters should say, from the tasks themselves."""
    counters: dict[str, Counter[str]] = {}
    for stage, status, count in batch.tasks.values_list("stage", "status").annotate(Count("id")).order_by():
        counters.setdefault(stage, Counter())[_counted_as(status)] += count
    return {stage: dict(counts) for stage, counts in counters.items()}


def advance(batch: Batch, *, intake_done: bool = False) -> None:
    """Saves the counters, and moves the batch to its earliest stage with work left."""
    batch.counters = {stage: counts for stage, counts in batch.counters.items() if counts}
    was = batch.stage
    if was != FIRST or intake_done:
        batch.stage = next((stage for stage in STAGES if open_tasks(batch, stage)), "")
    if batch.stage != was or work_left(batch) > batch.left_when_timed:
        batch.timed_from, batch.left_when_timed = database_now(), work_left(batch)
    if batch.stage != was:
        batch.stage_started_at = batch.timed_from
        batch.finished_at = None if batch.stage else batch.timed_from
        if not batch.stage:
            stopped = has_tasks(batch, "cancelled")
            batch.status = Batch.Status.CANCELLED.value if stopped else Batch.Status.FINISHED.value
        elif batch.status != Batch.Status.PAUSED:
            batch.status = Batch.Status.RUNNING.value
    fields = ["counters", "stage", "stage_started_at", "timed_from", "left_when_timed", "finished_at", "status"]
    batch.save(update_fields=fields)
    if was and ORDER.index(was) < ORDER.index(batch.stage) and "cancelled" not in batch.counters.get(was, {}):
        log_event(batch, f"Finished {Stage(was).label.lower()}.")
        stage_finished.send(sender=Batch, batch=batch, stage=was)


def log_event(batch: Batch, message: str, *, is_problem: bool = False) -> None:
    BatchEvent.objects.create(batch=batch, message=message, is_problem=is_problem)


def _counted_as(status: str) -> str:
    return "pending" if status in Task.OPEN else str(status)
