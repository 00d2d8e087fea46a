"""Derives, for what an earlier release stored, all that takes today's code to work out. Migrations leave the marks."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.db.models import Q

from catalog.choosing.sides import CHOSEN, Choices
from catalog.choosing.writes import choice_records
from catalog.history.journal import Journal
from catalog.history.obstacles import undoable_changes
from catalog.models import Action, Change, Choice, Disagreement, Krithi, Provenance
from catalog.storage import bulk
from catalog.storage.transactions import write_transaction
from imports.models import Decision, ImportedKrithi
from imports.review.rechecking import follow_songs
from imports.review.revising import read_again
from imports.review.witnesses import compare_again, listings

WHATEVER_IS_SAID = "*"
UPGRADE = "upgrade"


def finish_upgrade() -> None:
    """It fills no blank, so the catalogue opens as it was. Interrupted, it carries on."""
    # A row that has never been read is neither settled nor blocked, and its task will see to it.
    rows = ImportedKrithi.objects.filter(quality_parts={}).exclude(
        ~Q(awaiting=""), names_settled=False, name_blockers=[]
    )
    for ids in bulk.chunks(list(rows.values_list("pk", flat=True))):
        with write_transaction():
            read_again(list(rows.filter(pk__in=ids).exclude(status="pending").values_list("pk", flat=True)))
            follow_songs(ids=ids)
    krithis = Provenance.objects.filter(list_name="").order_by("krithi_id").values_list("krithi", flat=True)
    for ids in bulk.chunks(list(krithis.distinct())):
        with write_transaction():
            marks = list(Choice.objects.filter(krithi__in=ids, dismissed=WHATEVER_IS_SAID))
            Choice.objects.filter(pk__in=[mark.pk for mark in marks]).delete()
            compare_again(ids=ids)
            _dismiss({(mark.krithi_id, mark.field) for mark in marks})


def follow_undo(*, journal: Journal, action_id: int, subjects: Collection[UUID], **_: Any) -> None:
    """What the upgrade made of a released action is not among that action's changes, so it follows here."""
    if upgrade := Action.objects.filter(pk__gt=action_id, verb=UPGRADE).first():
        _move_parted_listings(upgrade, subjects, journal)
        _forget_choices(subjects, journal)


def _forget_choices(krithis: Collection[UUID], journal: Journal) -> None:
    """A field stays a curator's choice only while an edit, a merge or a corrected listing still stands behind it."""
    if not (choices := list(Choice.objects.filter(krithi__in=bulk.listed(krithis), dismissed=CHOSEN))):
        return
    heirs = {choice.krithi_id: choice.krithi_id for choice in choices}
    rows = ImportedKrithi.objects.filter(krithi__in=list(heirs)).values_list("pk", flat=True)
    backed = {(it.row.krithi_id, name) for it in listings(list(rows)).values() for name, _ in it.choices}
    heirs |= dict(Krithi.with_redirects.filter(merged_into__in=list(heirs)).values_list("pk", "merged_into"))
    for change in undoable_changes().filter(subject__in=list(heirs)).select_related("action"):
        backed.update((id, name) for name in _decided_by(change) for id in (change.subject, heirs[change.subject]))
    journal.delete([choice for choice in choices if (choice.krithi_id, choice.field) not in backed])


def _decided_by(change: Change) -> list[str]:
    """The fields' names. In a merge, a curator chose only where one value replaced another."""
    before, is_edit = change.before or {}, change.action.verb in ("edit", "settle")
    if change.model == "catalog.choice":
        return [change.after["field"]] if change.after else []
    if not (is_edit or (before and change.action.verb == "merge")):
        return []
    if change.model == "catalog.krithi":
        return [name.removesuffix("_id") for name, value in before.items() if value or is_edit]
    return {"catalog.krithiraga": ["ragas"], "catalog.lyric": [f"lyrics.{change.label}"]}.get(change.model, [])


def _move_parted_listings(upgrade: Action, subjects: Collection[UUID], journal: Journal) -> None:
    """Those that the upgrade parted from a released row go where the row goes."""
    parted = Decision.objects.filter(action=upgrade, undone=False)
    rows = list(ImportedKrithi.objects.filter(pk__in=parted.values("row"), page_key__in=subjects, krithi__in=subjects))
    released = ImportedKrithi.objects.filter(pk__in=[row.page_key for row in rows if row.page_key])
    krithis: dict[Any, UUID | None] = dict(released.values_list("pk", "krithi"))
    moves = {row: krithis.get(row.page_key, row.krithi_id) for row in rows}
    freed = [row.pk for row, krithi in moves.items() if krithi is None]
    journal.update((row, {"krithi_id": to, "status": row.status if to else "pending"}) for row, to in moves.items())
    journal.delete(list(Provenance.objects.filter(pk__in=freed)))
    sources = Provenance.objects.in_bulk([row.pk for row in rows])
    journal.update((sources[row.pk], {"krithi_id": to}) for row, to in moves.items() if to)
    parted.filter(row__in=freed).update(undone=True)


def _dismiss(fields: set[tuple[UUID, str]]) -> None:
    """A curator had already turned down what the sources say about these fields."""
    krithis = {krithi for krithi, _ in fields}
    settled = [it for it in Disagreement.objects.filter(krithi__in=krithis) if (it.krithi_id, it.field) in fields]
    choices: dict[UUID, Choices] = {krithi: {} for krithi in krithis}
    for it in settled:
        choices[it.krithi_id][it.field, it.key] = it.text
    bulk.insert([record for krithi, own in choices.items() for record in choice_records(krithi, own)])
    Disagreement.objects.filter(pk__in=bulk.listed([it.pk for it in settled])).delete()
