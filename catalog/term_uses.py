"""Where entries of the vocabulary are used, and their removal once they are not."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.db.models import Q

from catalog.errors import InUse
from catalog.fields import TERM_COLUMNS
from catalog.history.journal import Journal
from catalog.models import Alias, Journaled, Krithi, KrithiRaga, Term
from catalog.signals import terms_leaving
from catalog.storage.bulk import either

REFERENCES: dict[type[Journaled], tuple[str, ...]] = {
    Krithi: TERM_COLUMNS,
    KrithiRaga: ("raga_id",),
    Term: ("parent_id", "counterpart_id", "merged_into_id"),
    Alias: ("scope_id",),
}


def any_of(fields: Collection[str], terms: Collection[UUID]) -> Q:
    return either(Q((f"{field}__in", terms)) for field in fields)


def users_of(model: type[Journaled], terms: Collection[UUID]) -> Any:
    return model._base_manager.filter(any_of(REFERENCES[model], terms))


def remove_terms(ids: Collection[UUID], journal: Journal, *, freeing_rows: bool = False) -> None:
    """Deletes entries with their other names. With `freeing_rows`, pending rows that only spell one are no obstacle."""
    terms = Term.objects.in_bulk(ids)
    for model, fields in REFERENCES.items():
        for user in users_of(model, ids).exclude(**{f"{model.subject_field}__in": ids}).order_by()[:1]:
            term = next(terms[id] for field in fields if (id := getattr(user, field)) in terms)
            name = user.krithi if model is KrithiRaga else user
            raise InUse(term, user=name, by=user.subject_id)
    terms_leaving.send(sender=Term, terms=terms, journal=journal, freeing_rows=freeing_rows)
    journal.delete(list(Alias.objects.filter(term__in=ids)))
    # Entries that go together may point at each other.
    journal.update((term, {"parent_id": None, "counterpart_id": None}) for term in terms.values())
    journal.delete(list(terms.values()))
