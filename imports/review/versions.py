"""Stops a curator from deciding on a row that is no longer what their page showed."""

from uuid import UUID

from catalog.errors import Refusal
from catalog.fields import FIELDS
from catalog.history.versions import changed_meanwhile, fingerprint
from imports.models import Candidate, ImportedKrithi, RowLyric

SHOWN = ("status", "other_titles", "rival_raga_ids", "edits", *(field.column for field in FIELDS))


def row_version(row: ImportedKrithi) -> str:
    lyric = RowLyric.objects.filter(pk=row.pk).first()
    candidates = sorted(Candidate.objects.filter(song=row.pk).values_list("other", flat=True))
    return fingerprint([getattr(row, field) for field in SHOWN], lyric.lyrics if lyric else {}, candidates)


def find_row(row_id: UUID) -> ImportedKrithi:
    if row := ImportedKrithi.objects.filter(pk=row_id).select_related("source", "song_list").first():
        return row
    raise Refusal("That row no longer exists.")


def check_undecided(row: ImportedKrithi, expected: str | None = None) -> None:
    """Call inside a write transaction."""
    if row.status != ImportedKrithi.Status.PENDING:
        raise Refusal(f"{who_decided(row)} Yours was not applied. Undo that decision first to decide otherwise.")
    if expected is not None and expected != row_version(row):
        raise changed_meanwhile(row)


def who_decided(row: ImportedKrithi) -> str:
    decisions = row.decisions.filter(verdict=row.status, undone=False).select_related("action__user")
    by = f" by {decision.action.who}" if (decision := decisions.last()) else ""
    into = f" into “{row.krithi}”" if row.status == ImportedKrithi.Status.MERGED else ""
    return f"“{row}” has already been {row.status}{into}{by}."
