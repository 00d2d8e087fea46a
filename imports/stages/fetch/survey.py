"""What the scrape stage has to do now, site by site."""

import time
from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, Q, QuerySet, Value
from django.db.models.functions import Now

from imports.models import Batch, PostImport, Stage, StoredPage, Task
from imports.work import queue

SHARE_OF_TIME = 0.05  # counting a huge queue is slow, so it is done less often
UNREAD = Q(row__in=StoredPage.objects.filter(unread=True).values("pk"))


@dataclass
class Site:
    source: UUID
    host: str
    requests_a_minute: int | None
    to_fetch: dict[int, int] = field(default_factory=dict)  # by batch

    @property
    def length(self) -> int:
        return sum(self.to_fetch.values())


@dataclass
class Survey:
    sites: list[Site]  # the longest queue first
    unread: int  # tasks that need no request
    good_until: float


class Orders(NamedTuple):
    """What people have asked for, and not paused or cancelled."""

    batches: set[int]
    post_imports: set[int]


def read_orders() -> Orders:
    """One small statement, so it can be asked far more often than a survey."""
    batches = Batch.objects.filter(status=Batch.Status.RUNNING, stage=Stage.SCRAPE).values_list("pk", Value(True))
    imports = PostImport.objects.filter(status=PostImport.Status.RUNNING).values_list("pk", Value(False))
    found = list(batches.union(imports))
    return Orders({id for id, is_batch in found if is_batch}, {id for id, is_batch in found if not is_batch})


def due_tasks() -> QuerySet[Task]:
    return queue.due(Stage.SCRAPE, Now())


def take_survey() -> Survey:
    began = time.monotonic()
    counts = (
        due_tasks()
        .annotate(unread=UNREAD)
        .values_list("source", "source__host", "source__requests_a_minute", "batch", "unread")
        .annotate(Count("id"))
    )
    sites: dict[UUID, Site] = {}
    unread = 0
    for source, host, rate, batch, is_unread, count in counts:
        if is_unread:
            unread += count
            continue
        site = sites.setdefault(source, Site(source, host, rate))
        site.to_fetch[batch] = count
    good_until = began + (time.monotonic() - began) / SHARE_OF_TIME
    return Survey(sorted(sites.values(), key=lambda site: -site.length), unread, good_until)
