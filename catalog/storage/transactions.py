"""The write lock, which puts changes to the catalogue, its candidates and its history in one order."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from typing import TypeVar

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now

from catalog.models import CatalogState

T = TypeVar("T")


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
    own tasks, and the queue's records.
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


def plan_then_write(plan: Callable[[], Callable[[], T]]) -> T:
    """Runs the slow `plan` outside the lock, and the function that it returns inside. An outdated plan is made anew."""
    revisions = CatalogState.objects.values_list("revision", flat=True)
    planned_at = revisions.get()
    try:
        write = plan()
    except LookupError:  # it may have read half of another writer's change
        write = None
    with write_transaction(outdates_plans=False):
        if write is None or revisions.get() != planned_at:
            write = plan()
        return write()


def database_now() -> datetime:
    """The one clock that all machines share."""
    return CatalogState.objects.annotate(now=Now()).values_list("now", flat=True).get()
