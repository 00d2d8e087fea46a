"""Changes that a later manifest or a changed page suggests for rows that are decided already."""

from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern

from catalog.admin.base import ListAdmin, page_of
from catalog.admin.reporting import counted, report, report_job
from catalog.errors import Refusal
from catalog.history.long_actions import FEW, Handler
from imports.admin.comparing import word_changes
from imports.admin.standing import MAY_DECIDE
from imports.models import Proposal
from imports.review import proposals
from imports.work.jobs import start_job

PROPOSALS_A_PAGE = 20


def open_proposals() -> QuerySet[Proposal]:
    return Proposal.objects.filter(status=Proposal.Status.OPEN).order_by("created_at", "id")


class ProposalAdmin(ListAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [
            self.page("", self.show, "changelist", permission="imports.view_proposal"),
            self.button("<uuid:id>/accept/", self.accept, "accept", permission=MAY_DECIDE),
            self.button("<uuid:id>/dismiss/", self.dismiss, "dismiss", permission=MAY_DECIDE),
            self.button("accept/", self.accept_all, "accept_all", permission=MAY_DECIDE),
            self.button("dismiss/", self.dismiss_all, "dismiss_all", permission=MAY_DECIDE),
        ]

    def show(self, request: HttpRequest) -> HttpResponse:
        # Ids first, so that sorting does not carry every proposed lyric.
        page = page_of(request, open_proposals().values_list("pk", flat=True), PROPOSALS_A_PAGE)
        listed = list(open_proposals().filter(pk__in=list(page)).select_related("row"))
        differences = proposals.describe(listed)
        entries = [
            (
                proposal,
                [(line, *word_changes(line.before, line.after)) for line in differences[proposal.pk]],
                any(line.curated for line in differences[proposal.pk]),
            )
            for proposal in listed
        ]
        title = "Proposed changes"
        return self.render(request, "admin/imports/proposals.html", title=title, page=page, entries=entries)

    def accept(self, request: HttpRequest, id: UUID) -> None:
        report(request, proposals.accept(proposal_id=id, user=request.user, overwrite="overwrite" in request.POST))

    def dismiss(self, request: HttpRequest, id: UUID) -> None:
        report(request, proposals.dismiss(proposal_id=id, user=request.user))

    def accept_all(self, request: HttpRequest) -> HttpResponse | None:
        return self._for_all(request, proposals.accept_many, "accept", "Accepted")

    def dismiss_all(self, request: HttpRequest) -> HttpResponse | None:
        return self._for_all(request, proposals.dismiss_many, "dismiss", "Dismissed")

    def _for_all(self, request: HttpRequest, handler: Handler, verb: str, did: str) -> HttpResponse | None:
        """Those that the page counted, and none that arrived since."""
        count = request.POST.get("count", "")
        ids = list(open_proposals().values_list("pk", flat=True))
        if count != str(len(ids)):
            raise Refusal("The list changed while this page was open, so nothing was done. Here it is as it is now.")
        summary = f"{did} {counted(len(ids), 'proposed change')}"
        job = start_job(handler=handler, ids=ids, user=request.user, verb=verb, summary=summary, at_a_time=FEW)
        return report_job(request, job)
