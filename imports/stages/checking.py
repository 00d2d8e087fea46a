"""The resolve and duplicates stages. Each plans a chunk of rows outside the write lock, and writes it inside."""

from collections.abc import Callable
from functools import partial
from uuid import UUID

from django.db.models import Max
from django.db.models.functions import Now

from catalog.storage.transactions import Plan, plan_then_write, write_transaction
from imports import duplicates
from imports.models import Batch, Stage, Task
from imports.naming import resolving
from imports.work import crashes, queue
from imports.work.chunk_sizes import chunk_size, grown

CHUNK = 1000


def resolve(worker: UUID) -> bool:
    """Rows are resolved each by itself, so any number of workers can share this stage."""
    most = _chunk_size(Stage.RESOLVE)
    tasks = queue.claim(worker=worker, stage=Stage.RESOLVE, most=most) if most else []
    # Settling would move the rows on too, but by writing each a second time.
    return _run(tasks, partial(resolving.plan, awaiting=Stage.DUPLICATES.value))


def find_duplicates(worker: UUID, batch_stage: str = Stage.DUPLICATES) -> bool:
    """A chunk is compared with all before it, so a second one planned at the same time would be planned in vain."""
    under_way = queue.running().filter(stage=Stage.DUPLICATES)
    if not queue.due(Stage.DUPLICATES, Now(), batch_stage=batch_stage).exists() or under_way.exists():
        return False
    most = _chunk_size(batch_stage)
    with write_transaction(outdates_plans=False):
        if under_way.exists():
            return False
        tasks = queue.claim(worker=worker, stage=Stage.DUPLICATES, most=most, batch_stage=batch_stage)
    return _run(tasks, duplicates.plan)


def find_duplicates_early(worker: UUID) -> bool:
    return find_duplicates(worker, Stage.RESOLVE)


def _chunk_size(stage: str) -> int:
    """0 if no batch is at the stage."""
    lines = Batch.objects.filter(status=Batch.Status.RUNNING, stage=stage).aggregate(most=Max("line_count"))["most"]
    return 0 if lines is None else chunk_size(grown(CHUNK, lines, most_times=2))


def _run(tasks: list[Task], plan_rows: Callable[[list[UUID]], Plan]) -> bool:
    def plan() -> Plan:
        results = plan_rows([task.row_id for task in tasks])

        def write() -> None:
            held = queue.still_held(tasks)
            if len(held) == len(tasks):
                results.write()
            elif held:
                plan_rows([task.row_id for task in held]).write()
            queue.settle(dict.fromkeys(held, queue.SUCCEEDED))

        return Plan(write, results.is_current)

    if tasks:
        with crashes.guard(tasks):
            plan_then_write(plan)
    return bool(tasks)
