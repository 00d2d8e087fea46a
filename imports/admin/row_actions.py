"""What can be done to ticked rows, or to all that a filter matches."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse

from catalog.admin.base import ListAdmin
from catalog.admin.reporting import counted, report_job
from catalog.errors import Refusal
from imports.admin.confirming import ask, is_confirmed
from imports.admin.downloads import export_actions
from imports.admin.queues import Queue
from imports.admin.standing import PENDING
from imports.models import ImportedKrithi
from imports.review import approving, deciding, strong_merges
from imports.stages.fetch import services

Rows = QuerySet[ImportedKrithi]


@admin.action(description="Approve those that are ready", permissions=["decide"])
def approve(_: ListAdmin, request: HttpRequest, rows: Rows) -> HttpResponse | None:
    return report_job(request, approving.approve_all(rows=_undecided(rows), user=request.user))


@admin.action(description="Merge into their duplicates", permissions=["decide"])
def merge(row_admin: ListAdmin, request: HttpRequest, rows: Rows) -> HttpResponse | None:
    """Many rows merge only where the match is strong. For one, the curator chooses."""
    first, *more = _undecided(rows).values_list("pk", flat=True)[:2]
    if not more:
        return HttpResponseRedirect(Queue(row_admin, request, request.GET.urlencode()).url("merge", first))
    return report_job(request, strong_merges.merge_all_strong(rows=rows, user=request.user))


@admin.action(description="Reject…", permissions=["decide"])
def reject(row_admin: ListAdmin, request: HttpRequest, rows: Rows) -> HttpResponse | None:
    if not is_confirmed(request):
        return ask_to_reject(row_admin, request, rows)
    return report_job(request, deciding.reject_all(rows=rows, user=request.user, reason=request.POST.get("reason", "")))


@admin.action(description="Fetch their pages again…", permissions=["change"])
def refresh(row_admin: ListAdmin, request: HttpRequest, rows: Rows) -> HttpResponse | None:
    if not is_confirmed(request):
        text = "Each site is asked whether its page has changed. Your corrections are kept, and a change to a "
        text += "decided row shows under Disagreements."
        return ask(row_admin, request, title=f"Fetch {counted(rows.count(), 'page')} again?", text=text, button="Fetch")
    return report_queued(request, services.refresh(rows=rows, user=request.user), "Fetching {} again.")


@admin.action(description="Read their stored pages again", permissions=["change"])
def reparse(_: ListAdmin, request: HttpRequest, rows: Rows) -> HttpResponse | None:
    return report_queued(request, services.reparse(rows=rows, user=request.user), "Reading {} again.")


def ask_to_reject(on: ListAdmin, request: HttpRequest, rows: Rows, **context: str) -> HttpResponse:
    title = f"Reject {counted(_undecided(rows).count(), 'undecided row')}?"
    text = "They stay out of the catalogue, even if a later manifest lists them again. This can be undone."
    return ask(on, request, title=title, text=text, button="Reject", asks_reason=True, **context)


def report_queued(request: HttpRequest, queued: services.Queued, message: str) -> HttpResponse | None:
    if not queued.rows:
        raise Refusal("There is no such page among these rows. Rejected rows are left alone.")
    messages.success(request, message.format(counted(queued.rows, "page")))
    if len(queued.batches) == 1:
        return HttpResponseRedirect(reverse("admin:imports_batch_change", args=queued.batches))
    return None


def _undecided(rows: Rows) -> Rows:
    if not rows.filter(PENDING).exists():
        raise Refusal("All of these rows are decided already.")
    return rows.filter(PENDING)


ACTIONS: list[Any] = [approve, merge, reject, refresh, reparse, *export_actions("rows")]
