"""The lane that stages uploaded manifests and runs curators' long actions."""

from uuid import UUID

from imports.stages.intake import stage_next_chunk
from imports.work import jobs


def work(worker: UUID) -> bool:
    """Does a chunk of each, and says whether there was any. Neither needs a lease: a chunk is one transaction."""
    if job := jobs.oldest_running():
        jobs.step(job.pk)
    return stage_next_chunk() or job is not None
