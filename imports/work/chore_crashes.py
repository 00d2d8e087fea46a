"""Gives up on a job or a manifest that keeps stopping its worker, since every later one waits behind it."""

from datetime import datetime

from imports.models import Batch, Job, Stage, Worker
from imports.work import jobs
from imports.work.counters import log_event

MOST_AT_ONE_PLACE = 3
CAUSE = f"stopped or froze the worker {MOST_AT_ONE_PLACE} times"


def charge(worker: Worker, now: datetime) -> None:
    """Call under the gate. The lane does the oldest job's chunk first, so a manifest is to blame only without one."""
    job = jobs.oldest_running()
    if job and _is_last_straw(job, job.done, worker, now):
        jobs.fail(job, f"It {CAUSE}.")
    batch = (
        None if job else Batch.objects.filter(status=Batch.Status.RUNNING, stage=Stage.INTAKE).order_by("pk").first()
    )
    if batch and _is_last_straw(batch, batch.lines_read, worker, now):
        Batch.objects.filter(pk=batch.pk).update(status=Batch.Status.PAUSED, crashes=[])
        log_event(batch, f"Paused: reading the file {CAUSE}.", is_problem=True)


def _is_last_straw(chore: Job | Batch, place: int, worker: Worker, now: datetime) -> bool:
    crashes = [crash for crash in chore.crashes if crash["place"] == place]
    # Workers that fell together, as all do when the database is away for long, count once.
    if crashes and worker.seen_at < datetime.fromisoformat(crashes[-1]["at"]):
        return False
    chore.crashes = [*crashes, {"place": place, "at": now.isoformat()}]
    chore.save(update_fields=["crashes"])
    return len(chore.crashes) >= MOST_AT_ONE_PLACE
