"""Writes one chunk of a manifest: its rows, its lines and its tasks. Every function here needs the write lock."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Any
from uuid import UUID

from catalog.history.journal import acting
from catalog.storage import bulk
from imports.manifest.changes import CHANGED, NEW, UNCHANGED, as_listed, corrected, stored_rows
from imports.manifest.lines import Line, Listed
from imports.models import Batch, ImportedKrithi, ManifestLine, Stage
from imports.review.revising import revise
from imports.sources import ensure_sources, source_id
from imports.work import queue

Status, Page = ImportedKrithi.Status, ImportedKrithi.Page
WORTH_FETCHING = (Page.UNFETCHED.value, Page.UNREACHABLE.value)


def stage_lines(batch: Batch, lines: list[Line]) -> Counter[str]:
    """Returns how many rows were new, changed and unchanged."""
    stored, ids = stored_rows(lines), {line.id: UUID(line.id) for line in lines if line.id}
    new: dict[UUID, Line] = {}
    changed: dict[UUID, Listed] = {}
    reasons: dict[int, str] = {}
    for line in (line for line in lines if line.outcome == "staged"):
        if row := stored.get(line.id):
            listed = corrected(row.listed, as_listed(line, batch.composer), row.status)
            if listed != row.listed:
                changed[row.id] = listed
            reasons[line.number] = _reason(row.status, is_changed=row.id in changed)
        else:
            new[ids[line.id]] = line
    _create(batch, new)
    _correct(batch, changed)
    _send_on(batch, stored.values(), changed)
    bulk.insert_values(
        ManifestLine,
        ["batch", "number", "cells", "outcome", "reason", "row"],
        [
            (batch.pk, line.number, line.cells, line.outcome, reasons.get(line.number, line.reason), ids.get(line.id))
            for line in lines
        ],
    )
    return +Counter({NEW: len(new), CHANGED: len(changed), UNCHANGED: len(stored) - len(changed)})


def _reason(status: str, *, is_changed: bool) -> str:
    if status == Status.REJECTED:
        return "Its row was rejected, and stays so."
    if not is_changed:
        return "Its row was staged before, and is unchanged."
    return "It updated its row." if status == Status.PENDING else f"Its row is {status}, so the change is proposed."


def _create(batch: Batch, lines: dict[UUID, Line]) -> None:
    if not lines:
        return
    sources = {host: source_id(host) for host in {line.host for line in lines.values()}}
    ensure_sources(sources)
    stage = Stage.SCRAPE.value if batch.fetch else Stage.RESOLVE.value
    bulk.insert_values(
        ImportedKrithi,
        ["id", "key", "page_key", "song_list", "url", "source", "batch", "title", "listed", "awaiting"],
        [
            (
                id,
                id,
                id,
                batch.song_list_id,
                line.url,
                sources[line.host],
                batch.pk,
                line.listed["title"],
                as_listed(line, batch.composer),
                stage,
            )
            for id, line in lines.items()
        ],
    )
    queue.enqueue_new(batch=batch, stage=stage, sources={id: sources[line.host] for id, line in lines.items()})


def _correct(batch: Batch, changed: dict[UUID, Listed]) -> None:
    if not changed:
        return
    rows = list(ImportedKrithi.objects.filter(pk__in=list(changed)))
    bulk.update_values(ImportedKrithi, ["listed"], list(changed.items()))
    with acting(user=batch.created_by, verb="import", summary=f"Imported corrections from {batch}") as journal:
        for row in rows:
            journal.record(row, {"listed": row.listed}, {"listed": changed[row.pk]}, derived=True)
        revise(changed, journal=journal)


def _send_on(batch: Batch, rows: Collection[Any], changed: Collection[UUID]) -> None:
    """Rows that were staged before go through whatever they still lack."""
    by_stage = defaultdict(list)
    for row in rows:
        if batch.fetch and row.page in WORTH_FETCHING and row.status != Status.REJECTED:
            by_stage[Stage.SCRAPE].append(row.id)
        elif row.status == Status.PENDING and (row.id in changed or row.awaiting):
            by_stage[Stage.RESOLVE].append(row.id)
    for stage, ids in by_stage.items():
        queue.enqueue(batch=batch, stage=stage, row_ids=ids)
