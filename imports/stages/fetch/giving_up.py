"""Gives up on a site's remaining rows together: because it is down, forbidden, or no longer readable."""

from dataclasses import dataclass, field
from uuid import UUID

from django.db.models import QuerySet

from catalog.storage import bulk
from catalog.storage.transactions import write_transaction
from imports.fetching.failures import Failure, LayoutChanged
from imports.models import Batch, Stage, Task
from imports.stages.fetch.results import Result, save_results
from imports.stages.fetch.survey import UNREAD
from imports.stages.fetch.visits import FIRST_PAGES
from imports.work import counters

LAYOUT_CHANGED = (
    f"Most of this site's first {FIRST_PAGES} pages gave no lyric, so its layout has probably changed. "
    "The rest were not fetched."
)


@dataclass
class Stop:
    source: UUID
    failure: Failure
    batch: int | None = None  # else every running one
    url_start: str = ""
    _told: set[int] = field(default_factory=set)

    def covers(self, task: Task, url: str) -> bool:
        return task.source_id == self.source and self.batch in (None, task.batch_id) and url.startswith(self.url_start)

    def apply(self) -> bool:
        """Ends a chunk of the waiting tasks, and says whether more may be left."""
        with write_transaction():
            tasks = list(self._waiting().select_related("batch", "source")[: bulk.CHUNK])
            for task in tasks:
                if task.batch_id not in self._told:
                    self._told.add(task.batch_id)
                    counters.log_event(task.batch, f"{task.source.host}: {self.failure}", is_problem=True)
            if tasks:
                save_results(dict.fromkeys(tasks, Result(self.failure)))
            return len(tasks) == bulk.CHUNK

    def _waiting(self) -> QuerySet[Task]:
        batches = Batch.objects.filter(status=Batch.Status.RUNNING, stage=Stage.SCRAPE)
        tasks = Task.objects.filter(batch__in=batches.filter(pk=self.batch) if self.batch else batches)
        tasks = tasks.filter(stage=Stage.SCRAPE, status__in=Task.WAITING, source=self.source)
        return tasks.filter(~UNREAD, row__url__startswith=self.url_start)


def layout_stop(batch: int, source: UUID) -> Stop:
    return Stop(source, LayoutChanged(LAYOUT_CHANGED), batch)
