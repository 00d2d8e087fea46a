"""The write lock, which puts changes to the catalogue, its candidates and its history in one order."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now

from catalog.models import CatalogState

PLANS_OUTSIDE = 2  # then inside the lock, so that a stream of changes cannot hold the work up for good


class Plan(NamedTuple):
    """What was worked out with or without the write lock. Call both functions under it."""

    write: Callable[[], None]
    is_current: Callable[[], bool]  # reads again what the plan read, and says whether that is unchanged


class WriteLock:
    def __init__(self, *, outdates_plans: bool) -> None:
        self.outdates_plans = outdates_plans
        CatalogState.objects.update(revision=F("revision") + int(outdates_plans))

    @cached_property
    def now(self) -> datetime:
        return database_now()


_held = threading.local()


@contextmanager
def write_transaction(*, outdates_plans: bool = True) -> Iterator[WriteLock]:
    """Atomic, and alone among writers. Nested uses join the outer one. Keep it short, and off the network.

    `outdates_plans=False` is for writes that no `plan_then_write` under way can have read: new rows, the rows of one's
    own tasks, and the queue's records. It spares those plans the check.
    """
    if lock := getattr(_held, "lock", None):
        if outdates_plans and not lock.outdates_plans:
            outdate_plans()
        yield lock
        return
    with transaction.atomic():
        _held.lock = WriteLock(outdates_plans=outdates_plans)
        try:
            yield _held.lock
        finally:
            _held.lock = None


def outdate_plans() -> None:
    CatalogState.objects.update(revision=F("revision") + 1)


def plan_then_write(make_plan: Callable[[], Plan]) -> None:
    """Plans outside the lock, and writes inside. It plans again only if what it read has changed meanwhile."""
    revisions = CatalogState.objects.values_list("revision", flat=True)
    for _ in range(PLANS_OUTSIDE):
        planned_at = revisions.get()
        try:
            plan = make_plan()
        except LookupError:  # it may have read half of another writer's change
            continue
        with write_transaction(outdates_plans=False):
            if revisions.get() == planned_at or plan.is_current():
                return plan.write()
    with write_transaction(outdates_plans=False):
        return make_plan().write()


def database_now() -> datetime:
    """The one clock that all machines share."""
    return CatalogState.objects.annotate(now=Now()).values_list("now", flat=True).get()
