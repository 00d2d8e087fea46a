"""Keeps sources current. django-q2's scheduler runs `check_due_sources`, and each source says when it is due."""

from datetime import timedelta

from django_q.models import Schedule

from catalog.storage.transactions import database_now, write_transaction
from imports.models import PostImport, Source
from imports.stages.fetch import services
from imports.stages.fetch.post_imports import import_posts

SLACK = timedelta(minutes=30)  # or each check would fall an hour later than the last


def register_schedule() -> None:
    function = f"{__name__}.{check_due_sources.__name__}"
    Schedule.objects.update_or_create(
        name="Check sources", defaults={"func": function, "schedule_type": Schedule.HOURLY}
    )


def check_due_sources() -> None:
    now = database_now()
    for source in Source.objects.exclude(check_every_days=None):
        days = timedelta(days=source.check_every_days or 0)
        if not source.checked_at or source.checked_at + days - SLACK <= now:
            with write_transaction():
                if Source.objects.filter(pk=source.pk, checked_at=source.checked_at).update(checked_at=now):
                    _check(source)


def _check(source: Source) -> None:
    """A sitemap's pages are fetched unasked only up to a limit that someone has agreed to."""
    agreed = source.post_imports.filter(status=PostImport.Status.FINISHED).exclude(limit=None).order_by("pk")
    import_posts(source=source, user=None, limit=agreed.values_list("limit", flat=True).last())
    services.refresh(rows=services.with_stored_page(source.rows.all()), user="A scheduled check")
