"""The kinds of list filter: by named conditions, by a value, and by a name of the vocabulary."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import QuerySet
from django.http import HttpRequest

from catalog.admin.fields import TermSelect


class ChoiceFilter(admin.SimpleListFilter):
    """Named conditions. With a `usual` one there is no stock "All"."""

    conditions: dict[str, Any]  # each a label and a Q
    usual = ""

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, label) for name, (label, _) in self.conditions.items()]

    def value(self) -> str | None:
        return super().value() or self.usual or None

    def choices(self, changelist: Any) -> Iterator[Any]:
        yield from list(super().choices(changelist))[bool(self.usual) :]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not (chosen := self.value()):
            return queryset
        if chosen not in self.conditions:
            raise IncorrectLookupParameters
        return queryset.filter(self.conditions[chosen][1])


class ValueFilter(admin.SimpleListFilter):
    """Unless it offers values of its own, it is shown only when a link from another page has set it."""

    parameter_name: str

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(text, text)] if (text := self.value()) else []

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return self.narrow(queryset, text) if (text := self.value()) else queryset

    def narrow(self, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        raise NotImplementedError


class TermFilter(admin.SimpleListFilter):
    template = "admin/catalog/parts/term_filter.html"
    parameter_name: str

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return []

    def has_output(self) -> bool:
        return True

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not (chosen := self.value()):
            return queryset
        try:
            return self.narrow(queryset, UUID(chosen))
        except ValueError as error:
            raise IncorrectLookupParameters from error

    def narrow(self, queryset: QuerySet[Any], term: UUID) -> QuerySet[Any]:
        return queryset.filter(**{self.parameter_name: term})

    def choices(self, changelist: Any) -> Iterator[Any]:
        others = changelist.get_query_string(remove=[self.parameter_name])
        attributes = {"id": f"filter-{self.parameter_name}", "data-filters": others, "data-width": "100%"}
        yield TermSelect(self.parameter_name, "Any").render(self.parameter_name, self.value(), attributes)


def term_filter(kind: str) -> type[TermFilter]:
    return type("TermFilter", (TermFilter,), {"title": kind, "parameter_name": kind})
