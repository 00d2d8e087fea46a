"""The published krithis, and the ways to browse them."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple, TypeVar
from uuid import UUID

from django.core.cache import cache
from django.db.models import Count, Exists, F, OuterRef, QuerySet, Value
from django.db.models.functions import Lower

from catalog.fields import TERM_FIELDS
from catalog.models import FeedEntry, Krithi, KrithiRaga
from catalog.storage import bulk

T = TypeVar("T")
COUNTS_KEPT_SECONDS = 24 * 3600


def published() -> QuerySet[Krithi]:
    return Krithi.objects.filter(state=Krithi.State.PUBLISHED.value)


def by_id(krithis: QuerySet[Krithi]) -> QuerySet[Krithi]:
    """The same krithis, to be narrowed to some ids. SQLite would rather walk through all that share their state."""
    return Krithi.objects.filter(Exists(krithis.filter(pk=OuterRef("pk"))))


def current_ids(ids: Collection[UUID]) -> dict[UUID, UUID]:
    """For those that are published or were merged into a published krithi, that krithi."""
    asked = Krithi.with_redirects.filter(pk__in=bulk.listed(ids))
    current = {id: into or id for id, into in asked.values_list("pk", "merged_into")}
    shown = set(by_id(published()).filter(pk__in=bulk.listed(set(current.values()))).values_list("pk", flat=True))
    return {id: now for id, now in current.items() if now in shown}


def in_title_order(krithis: QuerySet[Krithi]) -> QuerySet[Krithi]:
    return krithis.order_by(Lower("title"), "id")


class Facet(NamedTuple):
    """Something to browse by. Its values are entries of the vocabulary of one `kind`, or else text in lower case."""

    name: str
    kind: str = ""

    @property
    def plural(self) -> str:
        return "deities" if self.name == "deity" else f"{self.name}s"

    def narrow(self, krithis: QuerySet[Krithi], value: UUID | str) -> QuerySet[Krithi]:
        if self.name == "raga":
            return by_id(krithis).filter(pk__in=KrithiRaga.objects.filter(raga=value).values("krithi"))  # type: ignore[misc]
        if self.kind:
            return krithis.filter(**{self.name: value})
        return krithis.alias(lowered=Lower(self.name)).filter(lowered=Lower(Value(value)))

    def counts(self) -> dict[Any, int]:
        """How many published krithis have each value."""

        def count() -> dict[Any, int]:
            is_raga = self.name == "raga"  # a ragamalika can come back to one
            value = F("raga_links__raga") if is_raga else F(self.name) if self.kind else Lower(self.name)
            pairs = published().annotate(value=value).values_list("value").annotate(Count("pk", distinct=is_raga))
            return {value: number for value, number in pairs if value}

        return _until_the_next_change(self.name, count)


FACETS = {
    facet.name: facet
    for facet in (Facet("raga", "raga"), *(Facet(field.name, field.kind) for field in TERM_FIELDS), Facet("form"))
}


def published_count() -> int:
    return _until_the_next_change("all", published().count)


def _until_the_next_change(name: str, work_out: Callable[[], T]) -> T:
    """Counting reads every published krithi, and the feed tells when any has changed."""
    latest = FeedEntry.objects.order_by("-pk").values_list("pk", "krithi").first()
    as_of, value = cache.get(f"published:{name}", (0, None))
    if as_of != latest:
        value = work_out()
        cache.set(f"published:{name}", (latest, value), COUNTS_KEPT_SECONDS)
    return value
