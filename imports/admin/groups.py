"""The page on which several copies of a song are settled together."""

from collections import defaultdict
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern

from catalog.admin.base import ListAdmin
from catalog.errors import Refusal
from catalog.lexicon import current_lexicon
from catalog.storage.transactions import write_transaction
from imports.admin.decisions import conclude
from imports.admin.queues import Queue
from imports.admin.row_states import MAY_DECIDE
from imports.admin.sheets import sheets
from imports.review import groups
from imports.review.blockers import blockers
from imports.review.versions import check_undecided, find_row


class GroupPage(ListAdmin):
    def pages(self) -> list[URLPattern]:
        page = self.page("<uuid:id>/group/", self.settle_group, "group", permission=MAY_DECIDE, post=MAY_DECIDE)
        return [page, *super().pages()]

    def settle_group(self, request: HttpRequest, id: UUID) -> HttpResponse:
        if request.method == "POST":
            try:
                with write_transaction():
                    check_undecided(row := find_row(id))
                    group = groups.group_of(row)
                    if group.version != request.POST.get("version"):
                        raise groups.changed_since(group)
                    action = groups.settle(group=group, songs=_songs(request, group), user=request.user)
            except Refusal as refusal:
                messages.error(request, str(refusal))
            else:
                return conclude(self, request, id, action, stays=lambda queue, row: False)
        row, queue = find_row(id), Queue(self, request)
        if row.status != row.Status.PENDING:
            return queue.go_to(id)
        group = groups.group_of(row)
        version, suggested, songs = group.version, group.suggested_numbers(), sheets(group.ids, current_lexicon())
        problems = {row.pk: blockers(row, with_candidates=False) for row in group.rows}
        return self.render(
            request,
            "admin/imports/group.html",
            title=f"Which of these are the same song as “{row}”?",
            version=version,
            lines=[
                (songs[id], request.POST.get(str(id), str(suggested.get(id, ""))), problems.get(id)) for id in group.ids
            ],
            numbers=[str(number) for number in range(1, len(group.ids) + 1)],
            is_doubtful=group.parts_candidates(suggested),
            may_be_one=len(group.krithis) < 2,
            back=queue.url("change", id),
        )


def _songs(request: HttpRequest, group: groups.Group) -> list[list[UUID]]:
    if "one_song" in request.POST:
        return [group.ids]
    by_number = defaultdict(list)
    for id in group.ids:
        if number := request.POST.get(str(id)):
            by_number[number].append(id)
    return list(by_number.values())
