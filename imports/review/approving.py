"""Turns pending rows into krithis."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from catalog.errors import Refusal
from catalog.fields import SONG_COLUMNS
from catalog.history.journal import Journal, acting
from catalog.models import Action, Job, Krithi, KrithiRaga, Lyric, Provenance
from catalog.models.krithis import SCRIPTS
from catalog.storage import bulk
from catalog.storage.transactions import write_transaction
from imports.models import Batch, Candidate, ImportedKrithi, RowLyric
from imports.models.rows import READY
from imports.review.blockers import blockers, why_skipped
from imports.review.deciding import pending_ids, record_decisions, tell_apart
from imports.review.versions import check_undecided, find_row
from imports.work.jobs import start_job

Status = ImportedKrithi.Status
SPELLINGS = ("url", "title", "composer_text", "raga_text", "tala_text")
NEEDED = (
    *(
        *SONG_COLUMNS,
        *SPELLINGS,
        "raga_ids",
        "source__host",
        "song_list__name",
        "song_list__authority",
        "reference",
        "status",
        "krithi",
        "postponed",
    ),
    *("awaiting", "names_settled", "name_blockers", "duplicate"),
)


def approve(*, row_id: UUID, user: Any, expected: str | None = None) -> Action | None:
    return _approve_one(row_id, user, expected, as_new=False)


def approve_as_new(*, row_id: UUID, user: Any, expected: str | None = None) -> Action | None:
    """Also records that the row is none of its candidates."""
    return _approve_one(row_id, user, expected, as_new=True)


def approve_all(*, rows: QuerySet[ImportedKrithi], user: Any, batch: Batch | None = None) -> Job:
    summary = f"Approved the ready rows of {batch}" if batch else "Approved the ready rows"
    return start_job(
        handler=approve_rows, ids=pending_ids(rows), user=user, verb="approve", summary=summary, batch=batch
    )


def approve_automatically(*, batch: Batch, **_: Any) -> None:
    """Follows the end of a batch's last stage. Rows that a curator put off or took back wait for a curator."""
    if not batch.auto_approve or batch.status != Batch.Status.FINISHED:
        return
    if ids := pending_ids(batch.rows.filter(READY, postponed=False).exclude(decisions__undone=True)):
        summary = f"Approved the ready rows of {batch} automatically"
        # In the background, so that nothing which goes wrong with it can keep the batch from finishing.
        start_job(
            handler=approve_rows, ids=ids, user=None, verb="approve", summary=summary, batch=batch, in_background=True
        )


def approve_rows(ids: Collection[UUID], *, journal: Journal) -> Counter[str]:
    """A job's handler."""
    rows = ImportedKrithi.objects.filter(pk__in=ids).select_related("source", "song_list").only(*NEEDED)
    outcomes = {row: why_skipped(row) or "approved" for row in rows}
    ready = [row for row, outcome in outcomes.items() if outcome == "approved"]
    enter(ready, journal)
    journal.mark_unchanged(row.pk for row in ready)
    return Counter(outcomes.values())


def enter(rows: Sequence[ImportedKrithi], journal: Journal) -> None:
    """Writes the krithis. Their parts go when they do, so the history needs no copy of those."""
    if not rows:
        return
    stored, nothing = _stored_lyrics(rows), RowLyric()
    lyrics = {row.pk: stored.get(row.pk, nothing) for row in rows}
    journal.create([Krithi(id=row.pk, **{field: getattr(row, field) for field in SONG_COLUMNS}) for row in rows])
    ragas = [
        (_part_id(row, len(SCRIPTS) + position), row.pk, UUID(raga), position)
        for row in rows
        for position, raga in enumerate(row.raga_ids)
    ]
    bulk.insert_values(KrithiRaga, ["id", "krithi", "raga", "position"], ragas)
    readings = [
        (_part_id(row, SCRIPTS.index(script)), row.pk, script, row.url, sections)
        for row in rows
        for script, sections in lyrics[row.pk].lyrics.items()
    ]
    bulk.insert_values(Lyric, ["id", "krithi", "script", "url", "sections"], readings)
    pages = [{"id": row.pk, "krithi": row.pk, **page_values(row, lyrics[row.pk])} for row in rows]
    bulk.insert_values(Provenance, list(pages[0]), [tuple(page.values()) for page in pages])
    record_decisions(journal, Status.APPROVED, {row: row.pk for row in rows})


def lyrics_of(rows: Sequence[ImportedKrithi]) -> dict[UUID, RowLyric]:
    """A row that has none gets an empty one, unsaved."""
    stored = _stored_lyrics(rows)
    return {row.pk: stored.get(row.pk) or RowLyric(id=row.pk) for row in rows}


def page_values(row: ImportedKrithi, lyric: RowLyric) -> dict[str, Any]:
    """What the catalogue keeps of the page that a row came from."""
    spellings = {field: getattr(row, field) for field in SPELLINGS}
    return spellings | {
        "list_name": row.song_list.name,
        "authority": row.song_list.authority,
        "reference": row.reference,
        "site": row.source.host if row.source else "",
        "meaning": lyric.listed_meaning or lyric.meaning,
        "variants": lyric.variants,
    }


def _approve_one(row_id: UUID, user: Any, expected: str | None, *, as_new: bool) -> Action | None:
    with write_transaction():
        row = find_row(row_id)
        if row.status == Status.APPROVED:
            return None
        check_undecided(row, expected)
        if reasons := blockers(row, with_candidates=not as_new):
            raise Refusal(f"“{row}” cannot be approved yet. {' '.join(reasons)}")
        others = list(Candidate.objects.filter(song=row.pk).values_list("other", flat=True)) if as_new else []
        with acting(user=user, verb="approve", summary=f"Approved “{row}”{' as a new song' * bool(others)}") as journal:
            enter([row], journal)
            journal.mark_unchanged([row.pk])
            tell_apart(row.pk, others, journal)
        return journal.outcome


def _stored_lyrics(rows: Sequence[ImportedKrithi]) -> dict[UUID, RowLyric]:
    return {lyric.pk: lyric for lyric in RowLyric.objects.filter(pk__in=[row.pk for row in rows])}


def _part_id(row: ImportedKrithi, number: int) -> UUID:
    """Next to the row's own id, so that a krithi's parts are neighbours in their tables."""
    return UUID(int=row.pk.int ^ (number + 1))
