"""Ordered sets, with only their published members."""

from collections.abc import Iterable
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q

from catalog.models import Krithi, KrithiSet
from catalog.publishing.krithis import current_ids
from catalog.storage.bulk import either


class PublishedSet(NamedTuple):
    id: UUID
    name: str
    description: str
    krithis: list[UUID]


def published_sets(sets: Iterable[KrithiSet] | None = None) -> list[PublishedSet]:
    """By name. A merged member is the krithi that it went into, and a set with no published member is left out."""
    sets = sorted(KrithiSet.objects.all() if sets is None else sets, key=lambda it: (it.name.casefold(), it.pk))
    current = current_ids({UUID(id) for it in sets for id in it.members})
    found = []
    for it in sets:
        if krithis := list(dict.fromkeys(current[id] for id in map(UUID, it.members) if id in current)):
            found.append(PublishedSet(it.pk, it.name, it.description, krithis))
    return found


def sets_with(krithi: UUID) -> list[PublishedSet]:
    ids = [krithi, *Krithi.with_redirects.filter(merged_into=krithi).values_list("pk", flat=True)[:50]]
    sets = list(KrithiSet.objects.filter(either(Q(members__icontains=str(id)) for id in ids)))
    return published_sets(sets) if sets else []
