"""Saying what was done, with the offer to undo it."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.defaultfilters import pluralize
from django.template.loader import render_to_string
from django.urls import reverse

from catalog.errors import Refusal
from catalog.history.outcomes import worded
from catalog.models import Action


def report(
    request: HttpRequest, action: Action | None, back_to: str = "", *, otherwise: str = "That was done already."
) -> None:
    """Undo leads to `back_to`, if given. `otherwise` is said when there was nothing to do."""
    _say(request, f"{action}." if action else otherwise, action, back_to)


def report_job(request: HttpRequest, job: Any) -> HttpResponse | None:
    """Reports on a long action that is already over, or leads to its progress page."""
    if job.status == "running":
        return HttpResponseRedirect(reverse("admin:catalog_job_change", args=[job.pk]))
    if job.error:
        raise Refusal(job.error)
    text = job.action if job.action.verb == Action.UNDO else "; ".join(worded(job.outcomes)) or "Nothing to do"
    _say(request, f"{text}.", job.action)
    return None


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{pluralize(count)}"


def _say(request: HttpRequest, text: str, action: Action | None, back_to: str = "") -> None:
    offer = action if action and action.can_be_undone and request.user.has_perm("catalog.undo_action") else None
    context = {"text": text, "action": offer, "back_to": back_to}
    messages.success(request, render_to_string("admin/catalog/parts/done.html", context, request))
