"""Keeps each batch's progress at a site: how far its feed was read, and how its first pages turned out."""

from collections.abc import Collection, Iterable
from uuid import UUID

from django.db.models import F

from imports.models import Batch, Visit

FIRST_PAGES = 20
LAYOUT_CHANGED = (
    f"Most of this site's first {FIRST_PAGES} pages gave no lyric, so its layout has probably changed. "
    "The rest were not fetched."
)
Key = tuple[int, UUID]  # a batch and a source


def load_visits(keys: Collection[Key]) -> dict[Key, Visit]:
    """A visit that is missing, or left from the batch's earlier time at this stage, begins afresh."""
    stored = Visit.objects.filter(batch__in={batch for batch, _ in keys}, source__in={source for _, source in keys})
    found = {(it.batch_id, it.source_id): it for it in stored.filter(stage_started_at=F("batch__stage_started_at"))}
    missing = [key for key in keys if key not in found]
    began = dict(Batch.objects.filter(pk__in={batch for batch, _ in missing}).values_list("pk", "stage_started_at"))
    for batch, source in missing:
        if batch in began:
            found[batch, source] = Visit(batch_id=batch, source_id=source, stage_started_at=began[batch])
    return {key: found[key] for key in keys if key in found}


def save_visits(visits: Iterable[Visit]) -> None:
    fields = ["stage_started_at", "feed_start", "feed_tries", "pages_seen", "pages_without_lyric"]
    rows = [Visit(batch_id=it.batch_id, source_id=it.source_id, **{f: getattr(it, f) for f in fields}) for it in visits]
    Visit.objects.bulk_create(rows, update_conflicts=True, unique_fields=["batch", "source"], update_fields=fields)


def count_first_pages(pages: list[tuple[Key, bool]]) -> list[Key]:
    """Takes whether each page gave a lyric, and returns the visits on which most of the first pages gave none."""
    visits = load_visits({key for key, _ in pages})
    visits = {key: visit for key, visit in visits.items() if visit.pages_seen < FIRST_PAGES}
    for key, has_lyric in pages:
        if (visit := visits.get(key)) and visit.pages_seen < FIRST_PAGES:
            visit.pages_seen += 1
            visit.pages_without_lyric += not has_lyric
    unreadable = [
        k for k, v in visits.items() if v.pages_seen == FIRST_PAGES and v.pages_without_lyric > FIRST_PAGES / 2
    ]
    for key in unreadable:  # so that a retry gets a fair trial
        visits[key].pages_seen = visits[key].pages_without_lyric = 0
    save_visits(visits.values())
    return unreadable
