from typing import Any
from uuid import UUID

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.urls import URLPattern

from catalog import search
from catalog.admin.base import ListAdmin
from catalog.admin.reporting import report
from catalog.editing import sets
from catalog.errors import Refusal
from catalog.lexicon import current_lexicon
from catalog.models import Krithi, KrithiSet
from catalog.parts import ordered_ragas
from catalog.publishing.sets import published_sets
from catalog.publishing.summaries import credits_of

MOST_OFFERED = 10
FIELDS = ("name", "description")
CHANGES = ("add", "remove", *sets.STEPS)


@admin.register(KrithiSet)
class SetAdmin(ListAdmin):
    introduction = "Krithis that are sung in an order, such as the Pancharatna. Readers see the published ones."
    when_empty = "There are no sets yet."
    list_display = ["name", "krithis"]
    ordering = ["name"]
    actions = None

    def pages(self) -> list[URLPattern]:
        may_add, may_change = "catalog.add_krithiset", "catalog.change_krithiset"
        return [
            self.page("add/", self.add, "add", permission=may_add, post=may_add),
            self.page("<uuid:id>/change/", self.show, "change", permission="catalog.view_krithiset", post=may_change),
            self.button("<uuid:id>/members/", self.change_member, "members", permission=may_change),
            self.button("<uuid:id>/delete/", self.delete, "delete", permission="catalog.delete_krithiset"),
        ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("catalog.add_krithiset")

    @admin.display
    def krithis(self, it: KrithiSet) -> int:
        return len(it.members)

    def add(self, request: HttpRequest) -> HttpResponse:
        typed = _typed(request)
        if request.method == "POST":
            try:
                made, action = sets.create_set(**typed, user=request.user)
            except Refusal as refusal:
                messages.error(request, str(refusal))
            else:
                report(request, action, self.url("changelist"))
                return HttpResponseRedirect(self.url("change", made.pk))
        return self.render(request, "admin/catalog/set.html", title="Add a set", typed=typed)

    def show(self, request: HttpRequest, id: UUID) -> HttpResponse:
        typed, seen = _typed(request), _typed(request, "seen_")
        if request.method == "POST":
            try:
                action = sets.describe_set(set_id=id, **typed, seen=seen, user=request.user)
            except Refusal as refusal:
                messages.error(request, str(refusal))
                if not KrithiSet.objects.filter(pk=id).exists():
                    return self.render(request, "admin/catalog/set.html", title="Add a set", typed=typed)
            else:
                report(request, action, otherwise="Nothing was changed.")
                return HttpResponseRedirect(request.path)
        it, query = get_object_or_404(KrithiSet, pk=id), request.GET.get("q", "").strip()
        offers = search.best_matches(Krithi.objects.exclude(pk__in=it.members), query, MOST_OFFERED) if query else []
        return self.render(
            request,
            "admin/catalog/set.html",
            title=it.name,
            set=it,
            typed={name: getattr(it, name) if typed[name] == seen[name] else typed[name] for name in FIELDS},
            members=_described(list(map(UUID, it.members))),
            is_shown=bool(published_sets([it])),
            q=query,
            offers=_described(offers),
        )

    def change_member(self, request: HttpRequest, id: UUID) -> HttpResponse:
        try:
            [(how, krithi)] = [(how, UUID(str(request.POST[how]))) for how in CHANGES if how in request.POST]
        except ValueError as error:
            raise Refusal("That change was not understood. Please make it again.") from error
        report(request, sets.change_member(set_id=id, krithi_id=krithi, how=how, user=request.user))
        return HttpResponseRedirect(self.url("change", id) + (f"?{how}={krithi}" if how in sets.STEPS else ""))

    def delete(self, request: HttpRequest, id: UUID) -> HttpResponse:
        report(request, sets.delete_set(set_id=id, user=request.user))
        return HttpResponseRedirect(self.url("changelist"))


def _typed(request: HttpRequest, prefix: str = "") -> dict[str, str]:
    return {name: request.POST.get(prefix + name, "") for name in FIELDS}


def _described(ids: list[UUID]) -> list[dict[str, Any]]:
    """A member that was merged is shown as the krithi that it went into."""
    stored = Krithi.with_redirects.select_related("merged_into").in_bulk(ids)
    current = {id: krithi.merged_into or krithi for id, krithi in stored.items()}
    lexicon, ragas = current_lexicon(), ordered_ragas({krithi.pk for krithi in current.values()})
    credits = {id: credits_of(krithi, ragas[krithi.pk], lexicon) for id, krithi in current.items()}
    return [{"id": str(id), "krithi": current.get(id), "credits": credits.get(id)} for id in ids]
