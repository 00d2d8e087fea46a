"""Keeps the number of published krithis with each value, so that no page has to count them."""

from collections import Counter
from collections.abc import Collection, Iterable
from uuid import UUID

from catalog.ids import derive
from catalog.models import PublishedCount
from catalog.parts import ordered_ragas
from catalog.publishing.krithis import EVERY_KRITHI, FACETS, by_id, published
from catalog.storage import bulk

Places = list[list[str]]  # each a facet and a value


def places_of(ids: Collection[UUID]) -> dict[UUID, Places]:
    """Where each of these krithis counts, if it is published."""
    columns = {name: facet.column for name, facet in FACETS.items() if name != "raga"}
    rows = list(by_id(published()).filter(pk__in=bulk.listed(ids)).values_list("pk", *columns.values()))
    ragas = ordered_ragas([row[0] for row in rows])
    return {
        id: [
            [EVERY_KRITHI, ""],
            *(["raga", str(raga)] for raga in dict.fromkeys(ragas[id])),  # a ragamalika can come back to one
            *([name, str(value)] for name, value in zip(columns, values, strict=True) if value),
        ]
        for id, *values in rows
    }


def recount(*, before: Iterable[Places], after: Iterable[Places]) -> None:
    """Call it under the catalogue's lock."""
    changes = Counter(tuple(place) for places in after for place in places)
    changes.subtract(tuple(place) for places in before for place in places)
    if changed := {derive(*place): place for place, change in changes.items() if change}:
        stored = dict(PublishedCount.objects.filter(pk__in=bulk.listed(changed)).values_list("pk", "number"))
        counts = [(id, *place, stored.get(id, 0) + changes[place]) for id, place in changed.items()]
        bulk.insert_values(PublishedCount, ["id", "facet", "value", "number"], counts, replacing=["id"])
