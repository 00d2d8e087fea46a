"""The resolve and duplicates stages. Each plans a chunk of rows outside the write lock, and writes it inside."""

from collections.abc import Callable
from functools import partial
from uuid import UUID

from catalog.storage.transactions import Plan, plan_then_write
from imports import duplicates
from imports.models import Stage
from imports.naming import resolving
from imports.work import crashes, queue
from imports.work.chunk_sizes import chunk_size, grown

CHUNK = 1000


def resolve(worker: UUID) -> bool:
    """Rows are resolved each by itself, so any number of workers can share this stage."""
    # Settling would move the rows on too, but by writing each a second time.
    return _run(worker, Stage.RESOLVE, partial(resolving.plan, awaiting=Stage.DUPLICATES.value))


def find_duplicates(worker: UUID) -> bool:
    """A chunk is compared with all before it, so a second worker would plan in vain."""
    return _run(worker, Stage.DUPLICATES, duplicates.plan)


def _run(worker: UUID, stage: str, plan_rows: Callable[[list[UUID]], Plan]) -> bool:
    if not (lines := queue.due(stage).values_list("batch__line_count")[:1]):
        return False
    tasks = queue.claim(worker=worker, stage=stage, most=chunk_size(grown(CHUNK, lines[0][0], most_times=2)))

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
