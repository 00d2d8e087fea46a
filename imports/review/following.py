"""Staged rows' part in what happens to the catalogue, which knows nothing of them."""

from collections.abc import Collection, Mapping
from typing import Any
from uuid import UUID

from django.db.models import Exists, F, OuterRef, QuerySet

from catalog import fields
from catalog.errors import InUse
from catalog.history.journal import Journal
from catalog.merging.sides import Side
from catalog.models import Lyric, Term
from catalog.storage import bulk
from catalog.term_uses import any_of
from imports.models import Decision, ImportedKrithi, Mention, RowLyric, Source
from imports.review.late_lyrics import fill_missing_lyrics
from imports.review.merging import carry_distinctions
from imports.stages.rechecking import recheck

PENDING = ImportedKrithi.Status.PENDING
TERM_COLUMNS = ("raga_id", *fields.TERM_COLUMNS)
RAGA_LISTS = ("raga_ids", "rival_raga_ids")
ABOUT_TERMS = ("title", "status", "krithi", *TERM_COLUMNS, *RAGA_LISTS)


def follow_krithi_merge(*, journal: Journal, krithi_id: UUID, into_id: UUID, **_: Any) -> None:
    journal.update((row, {"krithi_id": into_id}) for row in ImportedKrithi.objects.filter(krithi=krithi_id))
    carry_distinctions({krithi_id: into_id}, journal)


def follow_term_merge(
    *, journal: Journal, term_id: UUID, into_id: UUID, krithis: Collection[UUID] | None, **_: Any
) -> None:
    """Pending rows are resolved again by themselves; decided ones are moved, each with its krithi."""
    rows = _rows_using([term_id]) if krithis is None else ImportedKrithi.objects.filter(krithi__in=krithis)
    decided = [row for row in rows.only(*ABOUT_TERMS) if row.status != PENDING]
    journal.count_towards({row.pk: row.krithi_id for row in decided if row.krithi_id})
    journal.update((row, _replaced(row, {term_id: into_id})) for row in decided)
    journal.mark_unchanged(row.pk for row in decided if row.krithi_id != row.pk)


def release_terms(*, terms: Mapping[UUID, Term], journal: Journal, freeing_rows: bool, **_: Any) -> None:
    chosen = set(Mention.objects.filter(term__in=terms, spelling="").values_list("row", flat=True))
    freed = []
    for row in _rows_using(terms):
        if not freeing_rows or row.status != PENDING or row.pk in chosen:
            used = [*(getattr(row, column) for column in TERM_COLUMNS), *row.mentions.values_list("term", flat=True)]
            raise InUse(next(terms[id] for id in used if id in terms), user=row, by=row.pk)
        freed.append(row)
        vars(row).update(_replaced(row, dict.fromkeys(terms)))
    bulk.update(freed, [*TERM_COLUMNS, *RAGA_LISTS])
    Mention.objects.filter(term__in=terms).delete()
    for ids in bulk.chunks((row.pk for row in freed), 20_000):
        journal.afterwards(lambda ids=ids: recheck(ImportedKrithi.objects.filter(pk__in=ids)))  # type: ignore[misc]


def follow_undo(*, journal: Journal, action_id: int, subjects: Collection[UUID], **_: Any) -> None:
    decisions = Decision.objects.filter(row__in=subjects).values_list("pk", "action", "row__status")
    if undone := [id for id, action, status in decisions if action == action_id and status == PENDING]:
        Decision.objects.filter(pk__in=undone).update(undone=True)
    # A krithi that stands alone again gets the lyric that it would have got, had it never been merged.
    bare = ImportedKrithi.objects.filter(~Exists(Lyric.objects.filter(krithi=OuterRef("pk"))), krithi__in=subjects)
    bare = bare.filter(krithi=F("pk"), page=ImportedKrithi.Page.READ, has_lyric=False)
    fill_missing_lyrics(list(bare.values_list("pk", flat=True)), journal=journal)


def weigh_sides(*, sides: Mapping[UUID, Side], **_: Any) -> None:
    """A krithi has the authority of its best source, and what a curator corrected before approving it still counts."""
    sites = {page.site for side in sides.values() for page in side.pages}
    ranks = dict(Source.objects.filter(host__in=sites).values_list("host", "authority"))
    for side in sides.values():
        side.authority = max((ranks.get(page.site, 0) for page in side.pages), default=0)
    owners = {page.pk: side for side in sides.values() for page in side.pages}
    for id, edits in ImportedKrithi.objects.filter(pk__in=owners).values_list("pk", "edits"):
        owners[id].curated.update(edits)
    for id, edited in RowLyric.objects.filter(pk__in=owners).values_list("pk", "edited"):
        owners[id].curated.update(["lyric"] * bool(edited))


def _rows_using(terms: Collection[UUID]) -> QuerySet[ImportedKrithi]:
    naming = ImportedKrithi.objects.filter(any_of(TERM_COLUMNS, list(terms))).values("pk")
    # With an OR, PostgreSQL would read every row.
    using = naming.union(Mention.objects.filter(term__in=terms).values("row"))
    return ImportedKrithi.objects.filter(pk__in=using).only(*ABOUT_TERMS)


def _replaced(row: ImportedKrithi, terms: Mapping[UUID, UUID | None]) -> dict[str, Any]:
    values: dict[str, Any] = {column: terms.get(id := getattr(row, column), id) for column in TERM_COLUMNS}
    for column in RAGA_LISTS:
        ragas = (terms.get(raga, raga) for raga in map(UUID, getattr(row, column)))
        values[column] = [str(raga) for raga in ragas if raga]
    return values
