"""The lane that resolves names and looks for duplicates, a chunk of rows at a time."""

import logging
from collections.abc import Callable
from functools import partial
from uuid import UUID

from catalog.storage.outages import is_outage
from catalog.storage.transactions import plan_then_write, write_transaction
from imports import duplicates
from imports.models import Batch, Stage, Task
from imports.naming import resolving
from imports.work import queue
from imports.work.chunk_sizes import chunk_size, grown

PLANS: dict[str, Callable[[list[UUID]], Callable[[], None]]] = {
    # Settling would move the rows on too, but by writing each a second time.
    Stage.RESOLVE.value: partial(resolving.plan, awaiting=Stage.DUPLICATES.value),
    Stage.DUPLICATES.value: duplicates.plan,
}
CHUNK = 1000

logger = logging.getLogger(__name__)


def work(worker: UUID) -> bool:
    """Does one chunk, and says whether there was any."""
    running = Batch.objects.filter(status=Batch.Status.RUNNING)
    lines = dict(running.order_by("line_count").values_list("stage", "line_count"))  # each stage's largest batch
    for stage in filter(lines.__contains__, PLANS):
        usual = grown(CHUNK, lines[stage], most_times=2)
        with write_transaction() as turn:
            tasks = queue.claim(worker=worker, stage=stage, most=chunk_size(usual, turn.now))
        if tasks:
            _run(stage, tasks, turn.revision)
            return True
    return False


def _run(stage: str, tasks: list[Task], revision: int) -> None:
    def plan() -> Callable[[], None]:
        write_results = PLANS[stage]([task.row_id for task in tasks])

        def write() -> None:
            held = queue.still_held(tasks)
            if len(held) == len(tasks):
                write_results()
            elif held:
                PLANS[stage]([task.row_id for task in held])()
            queue.settle(dict.fromkeys(held, queue.SUCCEEDED))

        return write

    worker = tasks[0].worker
    try:
        plan_then_write(plan, revision=revision)
    except Exception as error:
        if is_outage(error):
            raise
        logger.exception("A chunk of %d rows failed in the %s stage", len(tasks), stage)
        alone = queue.Outcome("retryable", f"An unexpected error: {error!r}"[:500], suspect=True)
        outcome = alone if len(tasks) == 1 else queue.Outcome("pending", suspect=True)
        with write_transaction():
            # Read afresh, since the failed attempt may have changed the copies in memory.
            held = Task.objects.filter(pk__in=[task.pk for task in tasks], status="running", worker=worker)
            queue.settle(dict.fromkeys(held, outcome))
