"""Where a batch stands: its stages, the time left, its rows' outcomes and its failures."""

from dataclasses import dataclass

from django.db.models import Count, Q

from catalog.storage.transactions import database_now
from imports.models import Batch, ImportedKrithi, Stage
from imports.models.rows import IN_QUESTION, READY
from imports.review.batches import FAILED, MANY, listed_rows
from imports.work.counters import STAGES, has_tasks, open_tasks, work_left

MOST_CAUSES = 20
_PENDING = Q(status=ImportedKrithi.Status.PENDING)
OUTCOMES = {
    "Ready": READY,
    "Needs a decision": _PENDING & Q(awaiting="") & IN_QUESTION,
    "Importing": _PENDING & ~Q(awaiting=""),
    **{status.label: Q(status=status) for status in ImportedKrithi.Status if status != ImportedKrithi.Status.PENDING},
}


@dataclass(frozen=True)
class StageProgress:
    stage: str
    label: str
    done: int
    total: int
    failed: int
    is_current: bool

    @property
    def percent(self) -> int:
        return 100 * self.done // self.total if self.total else 0


@dataclass(frozen=True)
class Failure:
    stage: str
    cause: str
    count: int


@dataclass(frozen=True)
class Progress:
    stages: list[StageProgress]
    seconds_left: int | None
    """Of the current stage, at its pace so far; None while that cannot be told."""
    outcomes: dict[str, int]
    failures: list[Failure]


def progress(batch: Batch) -> Progress:
    return Progress(_stages(batch), _seconds_left(batch), _outcomes(batch), _failures(batch))


def _outcomes(batch: Batch) -> dict[str, int]:
    """A large batch's first large outcome is not counted to its end: it is what the ledger's total leaves."""
    rows = {label: listed_rows(batch).filter(condition) for label, condition in OUTCOMES.items()}
    counts = {label: some[:MANY].count() for label, some in rows.items()}
    if large := [label for label, count in counts.items() if count == MANY]:
        counts |= {label: rows[label].count() for label in large[1:]}
        counts[large[0]] += max(0, batch.ledger.get("staged", 0) - sum(counts.values()))
    return counts


def _stages(batch: Batch) -> list[StageProgress]:
    """Needs no query. A later stage's total includes the rows that are on their way to it."""
    intake = Stage.INTAKE
    stages = [StageProgress(intake.value, intake.label, batch.lines_read, batch.line_count, 0, batch.stage == intake)]
    coming = 0
    for stage in STAGES:
        counts = batch.counters.get(stage, {})
        unfinished = open_tasks(batch, stage) + counts.get("cancelled", 0) + coming
        settled = sum(counts.values()) + coming - unfinished
        # A row that passes the stages again still has its task from the last time.
        total = min(settled + unfinished, max(batch.lines_read, unfinished))
        failed = sum(counts.get(status, 0) for status in FAILED)
        if total or stage != Stage.SCRAPE or batch.fetch:
            label = Stage(stage).label
            stages.append(StageProgress(stage, label, total - unfinished, total, failed, batch.stage == stage))
        coming = unfinished
    return stages


def _seconds_left(batch: Batch) -> int | None:
    left = work_left(batch)
    if batch.status != Batch.Status.RUNNING or left >= batch.left_when_timed:
        return None
    return round((database_now() - batch.timed_from).total_seconds() * left / (batch.left_when_timed - left))


def _failures(batch: Batch) -> list[Failure]:
    if not has_tasks(batch, *FAILED):
        return []
    causes = batch.tasks.filter(stage__in=STAGES, status__in=FAILED).values_list("stage", "error")
    counted = causes.annotate(tasks=Count("pk")).order_by("-tasks", "error")[:MOST_CAUSES]
    return [Failure(*failure) for failure in counted]
