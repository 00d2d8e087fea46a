"""Long actions over many songs. Each chunk commits together with the job's progress, so any process can carry on."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any
from uuid import UUID

from django.utils.module_loading import import_string

from catalog.errors import Refusal
from catalog.history.journal import announce, continuing
from catalog.models import Action
from catalog.storage import bulk
from catalog.storage.outages import is_outage
from catalog.storage.transactions import write_transaction
from imports.models import Batch, Job, JobItem
from imports.work.chunk_sizes import chunk_size, grown

# Called as handler(ids, journal=journal, **options); returns how many songs had each outcome, in plain words.
Handler = Callable[..., Mapping[str, int]]

logger = logging.getLogger(__name__)


def start_job(
    *,
    handler: Handler,
    ids: Iterable[UUID],
    user: Any,
    verb: str,
    summary: str,
    batch: Batch | None = None,
    options: Mapping[str, Any] | None = None,
    at_a_time: int | None = None,
    in_background: bool = False,
) -> Job:
    """Records the job as one action.

    A job of one chunk is done on return, unless `in_background`. Workers or `finish_job` do the others, `at_a_time`
    songs in each transaction.
    """
    songs = list(ids)
    with write_transaction():
        job = Job.objects.create(
            action=Action.objects.create(user=user, verb=verb, summary=summary),
            batch=batch,
            handler=handler_name(handler),
            options=options or {},
            total=len(songs),
            at_a_time=at_a_time,
        )
        bulk.insert_values(JobItem, ["job", "song"], [(job.pk, song) for song in songs])
        if len(songs) <= bulk.CHUNK and not in_background:
            _do_chunk(job, bulk.CHUNK)
    return job


def handler_name(handler: Handler) -> str:
    return f"{handler.__module__}.{handler.__qualname__}"


def finish_job(job: Job) -> Job:
    while job.status == Job.Status.RUNNING:
        job = step(job.pk)
    return job


def oldest_running() -> Job | None:
    return Job.objects.filter(status=Job.Status.RUNNING).order_by("pk").first()


def step(job_id: int) -> Job:
    jobs = Job.objects.select_related("action")
    try:
        with write_transaction() as turn:
            job = jobs.get(pk=job_id)
            if job.status == Job.Status.RUNNING:
                usual = min(job.at_a_time, bulk.CHUNK) if job.at_a_time else grown(bulk.CHUNK, job.total)
                _do_chunk(job, chunk_size(usual, turn.now))
            return job
    except Exception as error:
        if is_outage(error):
            raise
        if not isinstance(error, Refusal):
            logger.exception("A job failed")
        with write_transaction():
            job = jobs.get(pk=job_id)
            if job.status == Job.Status.RUNNING:
                fail(job, str(error) if isinstance(error, Refusal) else f"An unexpected error: {error!r}"[:500])
            return job


def fail(job: Job, cause: str) -> None:
    """Call under the gate. What it has done stands, and is announced."""
    job.error = cause
    # If it was an undo, the rest of its action can be undone another time.
    job.action.undid.update(undone_by=None)
    _end(job, Job.Status.FAILED)


def _do_chunk(job: Job, size: int) -> None:
    items = list(job.items.order_by("id").values_list("id", "song")[:size])
    if items:
        with continuing(job.action) as journal:
            outcomes = import_string(job.handler)([song for _, song in items], journal=journal, **job.options)
        job.items.filter(id__lte=items[-1][0]).delete()
        job.outcomes = dict(Counter(job.outcomes) + Counter(outcomes))
        job.done += len(items)
    if job.done >= job.total or not items:
        _end(job, Job.Status.FINISHED)
    else:
        job.save(update_fields=["done", "outcomes"])


def _end(job: Job, status: str) -> None:
    job.status = status
    job.save(update_fields=["status", "done", "outcomes", "error"])
    job.items.all().delete()
    announce(job.action)
