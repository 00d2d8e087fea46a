"""The one function that django-q2 runs: it works through a lane of our tasks until none is left."""

import faulthandler
import logging
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from uuid import UUID

from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import Value
from django.db.models.functions import Now
from django.utils.module_loading import import_string

from catalog.errors import describe_database_error
from catalog.storage.outages import is_outage
from imports.models import Batch, Job, PostImport, Stage, Worker
from imports.work import queue

# Each takes the worker's id, does one short round of work, and says whether there was any.
LANES = {
    "fetch": "imports.stages.fetch.lane.work",
    "check": "imports.stages.checking.work",
    "chores": "imports.stages.chores.work",
}
LANE_OF_STAGE: dict[str, str] = {
    Stage.INTAKE: "chores",
    Stage.SCRAPE: "fetch",
    Stage.RESOLVE: "check",
    Stage.DUPLICATES: "check",
}
HEARTBEAT_SECONDS = 5
FROZEN_SECONDS = 120
SHIFT_SECONDS = 1500  # under django-q2's timeout, by more than a frozen round
IDLE_SECONDS = 0.25

logger = logging.getLogger(__name__)


def lanes_with_work() -> set[str]:
    stages = Batch.objects.filter(status=Batch.Status.RUNNING).values_list("stage")
    jobs = Job.objects.filter(status=Job.Status.RUNNING).values_list("status")
    feeds = PostImport.objects.filter(status=PostImport.Status.RUNNING).values_list(Value(Stage.SCRAPE.value))
    return {LANE_OF_STAGE.get(stage, "chores") for (stage,) in stages.union(jobs, feeds)}


def drain(worker: UUID, lane: str) -> None:
    try:
        # A second delivery of the same django-q2 task finds the row taken or gone.
        if Worker.objects.filter(pk=worker, pid=None).update(pid=os.getpid(), seen_at=Now()):
            with _heartbeat(worker) as leased:
                _work_a_shift(worker, lane, leased)
            queue.release(worker, crashed=False)
    except queue.LeaseLost:
        pass
    except Exception as error:
        if isinstance(error, DatabaseError):
            # The database cannot carry this news, so the supervisor reads it from our output.
            print(describe_database_error(error), flush=True)
            connection.close()
        if not is_outage(error):
            logger.exception("A worker met an unexpected error")
        with suppress(DatabaseError):
            queue.release(worker, crashed=not is_outage(error))


def _work_a_shift(worker: UUID, lane: str, leased: threading.Event) -> None:
    work = import_string(LANES[lane])
    ends = time.monotonic() + SHIFT_SECONDS
    try:
        while leased.is_set() and time.monotonic() < ends:
            # This watchdog needs no interpreter lock, so it also ends a freeze inside a C library.
            faulthandler.dump_traceback_later(FROZEN_SECONDS, exit=True, file=sys.__stderr__ or 2)
            if not work(worker):
                if lane not in lanes_with_work():
                    return
                time.sleep(IDLE_SECONDS)
    finally:
        faulthandler.cancel_dump_traceback_later()


@contextmanager
def _heartbeat(worker: UUID) -> Iterator[threading.Event]:
    """Renews the lease on its own timer. The event is cleared once the lease is lost."""
    leased, stopping = threading.Event(), threading.Event()
    leased.set()

    def beat() -> None:
        while leased.is_set() and not stopping.wait(HEARTBEAT_SECONDS):
            try:
                if not Worker.objects.filter(pk=worker).update(seen_at=Now()):
                    leased.clear()
            except DatabaseError:
                connection.close()
        connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield leased
    finally:
        stopping.set()
