"""The progress of a long action."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern
from django.utils import timezone

from catalog.admin.base import ListAdmin
from catalog.history.outcomes import worded
from catalog.models import Job
from imports.admin.progress import time_left


class JobAdmin(ListAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [self.page("<int:id>/change/", self.show, "change", permission="catalog.view_job")]

    def show(self, request: HttpRequest, id: int) -> HttpResponse:
        job = get_object_or_404(Job.objects.select_related("action__user"), pk=id)
        elapsed = (timezone.now() - job.started_at).total_seconds()
        return self.render(
            request,
            "admin/imports/job.html",
            title=str(job),
            job=job,
            batch=job.batches.first(),
            outcomes=worded(job.outcomes),
            time_left=time_left(elapsed * (job.total - job.done) / job.done if job.done else None),
        )
