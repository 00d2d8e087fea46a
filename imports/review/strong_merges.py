"""Merges, in bulk, the rows about which there is no doubt."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from catalog.history.journal import Journal
from catalog.history.long_actions import FEW
from catalog.models import Job, Krithi
from imports.models import Batch, Candidate, Decision, ImportedKrithi
from imports.review.approving import enter
from imports.review.blockers import why_skipped
from imports.review.deciding import pending_ids
from imports.review.merging import Merge, merge_rows
from imports.work.jobs import start_job

STRONG = ImportedKrithi.Duplicate.STRONG
NOT_STRONG = "skipped: no strong match"
DOUBTFUL = "skipped: more than one song may be the same"
COPY_BLOCKED = "skipped: its copy has a blocker"
OUTCOMES = {"merged": "merged", "approved": "approved, with its copy merged into it"}


def merge_all_strong(*, rows: QuerySet[ImportedKrithi], user: Any, batch: Batch | None = None) -> Job:
    return start_job(
        handler=merge_strong,
        ids=pending_ids(rows.exclude(duplicate="")),
        user=user,
        verb="merge strong",
        summary=f"Merged the strong matches of {batch}" if batch else "Merged the strong matches",
        batch=batch,
        at_a_time=FEW,
    )


def merge_strong(ids: Collection[UUID], *, journal: Journal) -> Counter[str]:
    """A job's handler. A round takes merges that have no song in common; the next sees what they changed."""
    skipped: dict[UUID, str] = {}
    waiting = list(ids)
    while waiting:
        scene, busy, merges, later = _Scene(waiting), set[UUID](), [], []
        for id in (id for id in waiting if id in scene.rows):
            plan = scene.plan(id)
            if not busy.isdisjoint(around := {id, *scene.candidates[id]}):
                later.append(id)
            elif isinstance(plan, str):
                skipped[id] = plan
            else:
                busy |= around
                merges.append(plan)
        if merges:
            journal.count_towards({merge.into: merge.row.pk for merge in merges})
            enter([scene.rows[merge.into] for merge in merges if merge.into not in scene.krithis], journal)
            merge_rows(merges, journal)
            journal.flush()
        waiting = later
    decisions = Decision.objects.filter(row__in=ids).values_list("row", "verdict", "action")
    done = {row: OUTCOMES[verdict] for row, verdict, action in decisions if action == journal.action.pk}
    return Counter((skipped | done).values())


class _Scene:
    """Some rows, their candidates, and the candidates of those that are rows too, as they are now."""

    def __init__(self, ids: Collection[UUID]) -> None:
        self.candidates: dict[UUID, dict[UUID, str]] = defaultdict(dict)
        self._read_candidates(ids)
        strong = {other for id in ids for other, level in self.candidates[id].items() if level == STRONG}
        self.krithis = set(Krithi.objects.filter(pk__in=strong).values_list("pk", flat=True))
        self._read_candidates(strong - self.krithis - set(ids))
        rows = ImportedKrithi.objects.filter(pk__in={*ids, *(strong - self.krithis)}).select_related("source")
        self.rows = {row.pk: row for row in rows}

    def plan(self, id: UUID) -> Merge | str:
        """The merge that this row calls for, or the reason for none."""
        row = self.rows[id]
        if reason := why_skipped(row, with_candidates=False):
            return reason
        strong = {other for other, level in self.candidates[id].items() if level == STRONG}
        if not strong:
            return NOT_STRONG
        if krithis := strong & self.krithis:
            return Merge(row, krithis.pop()) if len(krithis) == 1 else DOUBTFUL
        # One of the copies has to be approved, so each may have no question open but the others.
        group = {id, *strong}
        if any(self.candidates[copy] != dict.fromkeys(group - {copy}, STRONG) for copy in group):
            return DOUBTFUL
        copies = [self.rows[copy] for copy in group if not why_skipped(self.rows[copy], with_candidates=False)]
        if len(copies) < len(group):
            return COPY_BLOCKED
        best, second, *_ = sorted(copies, key=_precedence)
        return Merge(second if best is row else row, best.pk)

    def _read_candidates(self, ids: Collection[UUID]) -> None:
        for song, other, level in (
            Candidate.objects.filter(song__in=ids).order_by().values_list("song", "other", "level")
        ):
            self.candidates[song][other] = level


def _precedence(row: ImportedKrithi) -> tuple[Any, ...]:
    return -row.source.authority if row.source else 0, not row.has_lyric, row.batch_id, row.url
