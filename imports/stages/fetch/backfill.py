"""Lyrics that arrive for krithis already in the catalogue make one action, however many rounds they take."""

from collections.abc import Collection
from uuid import UUID

from catalog.history.journal import announce, continuing
from catalog.models import Action
from catalog.storage.transactions import write_transaction
from imports.models import Backfill, Batch, Stage, Task
from imports.review.revising import revise


def add_to_backfill(row_ids: Collection[UUID]) -> None:
    backfill = Backfill.objects.filter(action__undone_by=None).select_related("action").first()
    backfill = backfill or Backfill.objects.create(
        action=Action.objects.create(verb="backfill", summary="Fetched missing lyrics")
    )
    with continuing(backfill.action) as journal:
        revise(row_ids, journal=journal)


def end_backfill() -> None:
    """Announces the lyrics that krithis were given, once no more are on their way."""
    if not Backfill.objects.exists():
        return
    with write_transaction():
        batches = Batch.objects.filter(status=Batch.Status.RUNNING, stage=Stage.SCRAPE)
        to_come = Task.objects.filter(batch__in=batches, stage=Stage.SCRAPE, status__in=Task.OPEN)
        if not to_come.filter(row__krithi__isnull=False).exists():
            for backfill in Backfill.objects.select_related("action"):
                announce(backfill.action)
            Backfill.objects.all().delete()
