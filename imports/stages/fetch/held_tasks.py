"""The scrape tasks that one worker holds: each is being fetched, or has a result that waits to be saved."""

import logging
from collections import Counter
from collections.abc import Callable
from uuid import UUID

from django.db import InterfaceError, OperationalError

from catalog.storage.transactions import write_transaction
from imports.fetching.addresses import origin_of
from imports.fetching.errands import Errand, Errands
from imports.fetching.failures import Failure, unexpected
from imports.fetching.pages import fetch_page, read_post
from imports.fetching.web import Web
from imports.models import ImportedKrithi, StoredPage, Task
from imports.stages.fetch.giving_up import Stop, layout_stop
from imports.stages.fetch.results import Result, save_results
from imports.work import crashes, queue

logger = logging.getLogger(__name__)


class HeldTasks:
    def __init__(self, worker: UUID, errands: Errands, web: Web) -> None:
        self._worker, self._errands, self._web = worker, errands, web
        self.fetching: dict[Task, str] = {}  # with its URL
        self.finished: dict[Task, Result | None] = {}  # None hands the task back
        self.stops: list[Stop] = []

    def per_source(self) -> Counter[UUID]:
        return Counter(task.source_id for task in self.fetching)

    def begin(self, tasks: list[Task]) -> None:
        ids = [task.row_id for task in tasks]
        wanted = ImportedKrithi.objects.filter(pk__in=ids).exclude(status=ImportedKrithi.Status.REJECTED)
        urls, stored = dict(wanted.values_list("pk", "url")), StoredPage.objects.in_bulk(ids)
        for task in tasks:
            page = stored.get(task.row_id)
            if task.row_id not in urls:
                self.finished[task] = Result(None)
            elif page and page.unread:
                self.finished[task] = Result(read_post(page), page, is_new=False)
            else:
                self.fetching[task] = urls[task.row_id]
                self._errands.start(task, self._fetch(task, urls[task.row_id], page))

    def hand_back(self, unwanted: Callable[[Task, str], bool]) -> None:
        for task in [task for task, url in self.fetching.items() if unwanted(task, url)]:
            self._errands.drop(task)
            del self.fetching[task]
            self.finished[task] = None

    def save(self, more: dict[Task, Result | None] | None = None) -> None:
        """Settles what is finished, and lets go of tasks that were cancelled or given to another worker meanwhile."""
        self.finished |= more or {}
        held = [task.pk for task in (*self.fetching, *self.finished)]
        ours = Task.objects.filter(pk__in=held, status=Task.Status.RUNNING, worker=self._worker)
        if not held:
            return
        with crashes.guard(list(self.finished)), write_transaction(outdates_plans=False):
            kept = set(ours.values_list("pk", flat=True))
            self.hand_back(lambda task, _: task.pk not in kept)
            self._settle({task: result for task, result in self.finished.items() if task.pk in kept})
        self.finished = {}

    def _settle(self, finished: dict[Task, Result | None]) -> None:
        if results := {task: result for task, result in finished.items() if result}:
            self.stops += [layout_stop(*visit) for visit in save_results(results)]
        if unwanted := [task for task in finished if task not in results]:
            queue.settle(dict.fromkeys(unwanted, queue.HANDED_BACK))

    def _fetch(self, task: Task, url: str, stored: StoredPage | None) -> Errand[None]:
        result: Result | None
        try:
            page = yield from fetch_page(self._web, task.row_id, url, stored)
            result = Result(read_post(page), page)
        except Failure as failure:
            result = None if failure.whole_site else Result(failure)
            if failure.whole_site and not any(stop.covers(task, url) for stop in self.stops):
                self.stops.append(Stop(task.source_id, failure, url_start=origin_of(url) + "/"))
        except (OperationalError, InterfaceError):
            raise
        except Exception as error:
            logger.exception("A page could not be fetched: %s", url)
            result = Result(Failure(unexpected(error)))
        del self.fetching[task]
        self.finished[task] = result
