"""Large chunks are cheaper, but a curator's click may have to wait for one, so they shrink while anyone reviews."""

import threading
from datetime import timedelta

from django.db.models.functions import Now

from catalog.models import Action
from imports.models import Worker

BESIDE_A_CURATOR = 50
CURATOR_AWAY = timedelta(minutes=2)
LARGE = 12_000

# Set by a review page. The process's supervisor tells the workers, so that the page waits for no write.
review_opened = threading.Event()


def grown(usual: int, total: int, *, most_times: int = 6) -> int:
    """A commit rewrites every index page that its chunk touched, so larger tables need larger chunks to share them."""
    return usual * min(1 + total // LARGE, most_times)


def chunk_size(usual: int) -> int:
    return min(usual, BESIDE_A_CURATOR) if curator_at_work() else usual


def curator_at_work() -> bool:
    decisions = Action.objects.filter(user__isnull=False, reversible=True, job=None)
    latest = Action.objects.filter(pk__in=decisions.order_by("-pk").values("pk")[:1])
    decided = latest.filter(created_at__gt=Now() - CURATOR_AWAY).values("created_at")
    looked = Worker.objects.filter(review_opened_at__gt=Now() - CURATOR_AWAY).values("review_opened_at")
    return bool(decided.union(looked))
