"""Staged rows' part in what happens to the catalogue, which knows nothing of them."""

from collections.abc import Collection, Mapping
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from catalog import fields, search
from catalog.choosing.values import TEXT_MARK, Value, key_of
from catalog.errors import InUse
from catalog.history.journal import Journal
from catalog.lexicon import Lexicon, current_lexicon
from catalog.models import Action, Choice, Disagreement, Krithi, KrithiRaga, Term
from catalog.signals import records_changed
from catalog.storage import bulk
from catalog.term_uses import any_of, users_of
from imports.models import Decision, ImportedKrithi, Mention
from imports.naming.resolving import follow_decided_mentions
from imports.review.merging import carry_distinctions
from imports.review.rechecking import recheck
from imports.review.witnesses import compare_again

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
        values = _replaced(row, dict.fromkeys(terms))
        is_held = row.status != PENDING and values != _replaced(row, {})
        if not freeing_rows or is_held or row.pk in chosen:
            used = [*(getattr(row, column) for column in TERM_COLUMNS), *row.mentions.values_list("term", flat=True)]
            raise InUse(next(terms[id] for id in used if id in terms), user=row, by=row.pk)
        freed.append(row)
        vars(row).update(values)
    bulk.update(freed, [*TERM_COLUMNS, *RAGA_LISTS])
    Mention.objects.filter(term__in=terms, row__status=PENDING).delete()
    Mention.objects.filter(term__in=terms).update(term=None)
    for ids in bulk.chunks((row.pk for row in freed), 20_000):
        journal.afterwards(lambda ids=ids: recheck(ImportedKrithi.objects.filter(pk__in=ids)))  # type: ignore[misc]


def follow_undo(*, journal: Journal, action_id: int, subjects: Collection[UUID], **_: Any) -> None:
    decisions = Decision.objects.filter(row__in=bulk.listed(subjects)).values_list("pk", "action", "row__status")
    # A split leaves its row decided either way, and is only ever undone whole.
    is_split = Action.objects.filter(pk=action_id, verb="split").exists()
    if undone := [id for id, action, status in decisions if action == action_id and (status == PENDING or is_split)]:
        Decision.objects.filter(pk__in=undone).update(undone=True)
    if is_split:
        search.forget({*subjects} - {*ImportedKrithi.objects.filter(pk__in=subjects).values_list("pk", flat=True)})


def follow_vocabulary(*, relinked: Collection[UUID], names: Collection[str] | None, **_: Any) -> None:
    """Compares again the krithis that use a relinked entry, or a spelling that now means something else."""
    lexicon = current_lexicon()
    krithis = follow_decided_mentions(names)
    krithis.update(users_of(Krithi, relinked).values_list("pk", flat=True) if relinked else [])
    krithis.update(users_of(KrithiRaga, relinked).values_list("krithi", flat=True) if relinked else [])
    named = Disagreement.objects.filter(field__in=[field.name for field in fields.FIELDS if field.kind]).order_by()
    outdated = {
        key
        for name, key, text in named.values_list("field", "key", "text").distinct()
        if _means_another(fields.BY_NAME[name], key, text, relinked, lexicon)
    }
    for keys in bulk.chunks(outdated, 2000):
        krithis.update(named.filter(key__in=keys).values_list("krithi", flat=True))
    for keys in bulk.chunks([key_of(Value(text=name), lexicon) for name in names or ()], 2000):
        krithis.update(Choice.objects.filter(dismissed__in=keys).values_list("krithi", flat=True))
    for ids in bulk.chunks(krithis):
        compare_again(ids=ids)
        records_changed.send(sender=Disagreement, krithis=set(ids), terms=())


def _means_another(field: fields.Field, key: str, text: str, relinked: Collection[UUID], lexicon: Lexicon) -> bool:
    """It may say so of a spelling that has a composer's own meaning, which only costs a comparison."""
    if "," in text or "," in key:
        return bool(relinked) or key.startswith(TEXT_MARK)  # a ragamalika
    term = lexicon.match(field.kind, text)
    return term in relinked or key != key_of(Value((term,) if term else (), text), lexicon)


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
