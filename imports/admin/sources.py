"""The sites that pages come from, and how far each is trusted."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.urls import URLPattern

from catalog.admin.base import ListAdmin
from catalog.storage.transactions import write_transaction
from imports.fetching import services
from imports.links import canonical
from imports.models import Source
from imports.sources import ensure_sources, source_id
from imports.stages.rechecking import recheck

BEARS_ON_ROWS = {"composer", "authority", "one_page_per_song"}


class SourceForm(forms.ModelForm):
    class Meta:
        model = Source
        fields = ["name", "composer", "authority", "one_page_per_song", "requests_a_minute"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Only what this person changed is saved, so another's change meanwhile stands.
        for field in self.fields.values():
            field.show_hidden_initial = True


class SourceAdmin(ListAdmin):
    change_list_template = "admin/imports/sources.html"
    introduction = "The sites that pages come from. A site appears here when a manifest first links to it."
    search_help_text = "Name or address"
    list_display = ["name", "host", "composer", "authority", "limit"]
    search_fields = ["name", "host"]
    ordering = ["-authority", "name"]
    sortable_by = []

    def pages(self) -> list[URLPattern]:
        return [
            self.page(
                "<uuid:id>/change/", self.show, "change", permission="imports.view_source", post="imports.change_source"
            ),
            self.button("<uuid:id>/posts/", self.import_posts, "posts", permission="imports.add_batch"),
            self.button("register/", self.register, "register", permission="imports.add_source"),
        ]

    @admin.display(description="Requests a minute")
    def limit(self, source: Source) -> str:
        return str(source.requests_a_minute or "The usual")

    def show(self, request: HttpRequest, id: UUID) -> HttpResponse | None:
        source = get_object_or_404(Source, pk=id)
        title, form = source.name, SourceForm(request.POST or None, instance=source, label_suffix="")
        if form.is_valid():
            with write_transaction():
                source.save(update_fields=form.changed_data)
                if BEARS_ON_ROWS.intersection(form.changed_data):
                    recheck(source.rows.all())
            messages.success(request, f"Saved {source}. Its undecided rows follow the new settings.")
            return None
        if not self.has_change_permission(request):
            for field in form.fields.values():
                field.disabled = True
        latest = source.post_imports.select_related("batch").defer("posts", "skipped").order_by("id").last()
        return self.render(request, "admin/imports/source.html", title=title, source=source, form=form, latest=latest)

    def import_posts(self, request: HttpRequest, id: UUID) -> None:
        services.import_posts(source=get_object_or_404(Source, pk=id), user=request.user)

    def register(self, request: HttpRequest) -> HttpResponse:
        host = canonical(request.POST.get("address", "")).host
        with write_transaction():
            ensure_sources([host])
        return HttpResponseRedirect(self.url("change", source_id(host)))
