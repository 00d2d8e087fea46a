"""Merging a row: choose the song that it is, see what will change, confirm."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern

from catalog import search
from catalog.admin.base import ListAdmin
from catalog.admin.merging import MOST_OFFERED, Offer, choices, merge_title
from catalog.lexicon import current_lexicon
from catalog.models import Krithi
from imports.admin.decisions import as_seen, conclude
from imports.admin.queues import Queue
from imports.admin.row_states import MAY_DECIDE, PENDING
from imports.admin.sheets import sheets
from imports.models import Candidate, ImportedKrithi
from imports.review import merging
from imports.review.versions import find_row, row_version


class MergePages(ListAdmin):
    def pages(self) -> list[URLPattern]:
        route = "<uuid:id>/merge/"
        return [
            self.page(route, self.find_song, "merge", permission=MAY_DECIDE),
            self.page(f"{route}<uuid:into_id>/", self.merge_row, "merge_into", permission=MAY_DECIDE, post=MAY_DECIDE),
            *super().pages(),
        ]

    def find_song(self, request: HttpRequest, id: UUID) -> HttpResponse:
        row, query = get_object_or_404(ImportedKrithi, pk=id), request.GET.get("q", "")
        ids = [] if query else list(Candidate.objects.filter(song=id).values_list("other", flat=True)[:MOST_OFFERED])
        for songs in (Krithi.objects.all(), ImportedKrithi.objects.filter(PENDING).exclude(pk=id)):
            ids += search.best_matches(songs, query or row.title, MOST_OFFERED)
        found, queue = sheets(ids, current_lexicon()), Queue(self, request)
        offered = [ImportedKrithi(id=song.id, title=song.title) for song in found.values()]
        lines = (
            search.matched_lines(offered, query, lambda ids: {id: [found[id].lyrics] for id in ids}) if query else {}
        )
        offers = [
            Offer(song.title, song.summary, queue.url("merge_into", id, song.id), song.whereabouts, lines.get(song.id))
            for song in filter(None, map(found.get, dict.fromkeys(ids)))
        ]
        return self.render(
            request,
            "admin/catalog/merge_find.html",
            title=f"Which song is “{row}”?",
            noun="song",
            q=query or row.title,
            offers=offers,
            filters=queue.filters,
            back=queue.url("change", id),
        )

    def merge_row(self, request: HttpRequest, id: UUID, into_id: UUID) -> HttpResponse:
        if request.method == "POST":
            chosen, expected = choices(request.POST), request.POST.get("version", "")
            with as_seen(request, id):
                action = merging.merge(row_id=id, into_id=into_id, user=request.user, choices=chosen, expected=expected)
            return conclude(self, request, id, action)
        seen = row_version(find_row(id))
        preview = merging.preview_merge(row_id=id, into_id=into_id)
        back = Queue(self, request).url("change", id)
        return self.render(
            request,
            "admin/catalog/merge.html",
            title=merge_title(preview),
            preview=preview,
            row_version=seen,
            back=back,
        )
