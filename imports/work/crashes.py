"""What follows when work raises an error or kills its worker. It is the same for every kind of work."""

import logging
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.dispatch import Signal

from catalog.errors import describe_unexpected
from catalog.models import Work
from catalog.storage import bulk
from catalog.storage.outages import is_outage
from catalog.storage.transactions import write_transaction
from imports.models import Task
from imports.work import queue

# Sent in the transaction that fails them for crashing. Argument: `tasks`.
tasks_given_up = Signal()

logger = logging.getLogger(__name__)


@contextmanager
def guard(chunk: Collection[Work]) -> Iterator[None]:
    """Blames `chunk`, all of one model, for an error in the block. Use it around a transaction, not inside one."""
    ids, workers = [record.pk for record in chunk], {record.worker for record in chunk}
    try:
        yield
    except Exception as error:
        if is_outage(error) or isinstance(error, queue.LeaseLost) or not chunk:
            raise
        model = type(next(iter(chunk)))
        logger.exception("An unexpected error in a chunk of %d (%s)", len(ids), model._meta.verbose_name)
        with write_transaction(outdates_plans=False):
            # Read afresh, since the failed attempt may have changed the copies in memory.
            running = model._default_manager.filter(pk__in=bulk.listed(ids), status=Work.Status.RUNNING)
            blame([record for record in running if record.worker in workers], describe_unexpected(error))


def blame(held: Collection[Work], error: str = "") -> None:
    """Frees what was held. Tasks that ran together go on in chunks of half the size; only one alone is charged."""
    tasks = [record for record in held if isinstance(record, Task)]
    for record in held:
        if len(tasks) == 1 or not isinstance(record, Task):
            record.count_crash(error)
    for task in tasks:
        task.chunk_limit = (len(tasks) + 1) // 2
    hopeless = [task for task in tasks if task.is_hopeless]
    queue.settle(dict.fromkeys(tasks, queue.HANDED_BACK) | {it: queue.Outcome("failed", it.error) for it in hopeless})
    if hopeless:
        tasks_given_up.send(sender=Task, tasks=hopeless)
