"""Gives every kind of work the same status, lease and crash count, and moves jobs to the catalogue."""

from collections import Counter
from itertools import islice
from typing import Any

from django.db import migrations, models

JOB_FIELDS = [
    "action_id",
    "handler",
    "options",
    "status",
    "total",
    "done",
    "outcomes",
    "error",
    "at_a_time",
    "started_at",
]


def move_jobs(apps: Any, schema_editor: Any) -> None:
    Job, JobItem = apps.get_model("catalog", "Job"), apps.get_model("catalog", "JobItem")
    BatchJob = apps.get_model("imports", "Batch_jobs")
    old_jobs = apps.get_model("imports", "Job").objects.order_by("pk").iterator()
    while some := list(islice(old_jobs, 500)):
        moved = Job.objects.bulk_create(Job(**{name: getattr(old, name) for name in JOB_FIELDS}) for old in some)
        pairs = list(zip(some, moved, strict=True))
        BatchJob.objects.bulk_create(BatchJob(batch_id=old.batch_id, job=job) for old, job in pairs if old.batch_id)
        for old, job in pairs:
            if job.status == "running":
                songs = old.items.order_by("pk").values_list("song", flat=True)
                JobItem.objects.bulk_create((JobItem(job=job, song=song) for song in songs), batch_size=2000)
    # The permissions follow, and with them whoever was given them.
    types = apps.get_model("contenttypes", "ContentType").objects
    types.filter(app_label="imports", model__in=["job", "jobitem"]).update(app_label="catalog")


def convert_batches(apps: Any, schema_editor: Any) -> None:
    apps.get_model("imports", "Task").objects.filter(status="succeeded").update(status="finished")
    names = {"succeeded": "finished", "running": "pending", "retryable": "pending"}
    for batch in apps.get_model("imports", "Batch").objects.all():
        for stage, counts in batch.counters.items():
            converted: Counter[str] = Counter()
            for status, count in counts.items():
                converted[names.get(status, status)] += count
            batch.counters[stage] = dict(converted)
        if not batch.digest:
            batch.deleted_at = batch.events.order_by("pk").values_list("at", flat=True).last() or batch.created_at
        batch.save(update_fields=["counters", "deleted_at"])
    # PostgreSQL alters no table while checks are waiting.
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("contenttypes", "0002_remove_content_type_name"),
        ("catalog", "0004_work"),
        ("imports", "0003_witnesses"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="postimport",
            name="feed_reader",
        ),
        migrations.RemoveField(
            model_name="task",
            name="suspect",
        ),
        migrations.AddField(
            model_name="batch",
            name="deleted_at",
            field=models.DateTimeField(editable=False, help_text="It stays for its songs in the catalogue.", null=True),
        ),
        migrations.AddField(
            model_name="batch",
            name="error",
            field=models.TextField(blank=True, editable=False),
        ),
        migrations.AddField(
            model_name="batch",
            name="jobs",
            field=models.ManyToManyField(editable=False, related_name="batches", to="catalog.job"),
        ),
        migrations.AddField(
            model_name="batch",
            name="worker",
            field=models.UUIDField(editable=False, help_text="The one that holds it now.", null=True),
        ),
        migrations.AddField(
            model_name="postimport",
            name="error",
            field=models.TextField(blank=True, editable=False),
        ),
        migrations.AddField(
            model_name="postimport",
            name="worker",
            field=models.UUIDField(editable=False, help_text="The one that holds it now.", null=True),
        ),
        migrations.AddField(
            model_name="task",
            name="chunk_limit",
            field=models.PositiveIntegerField(help_text="After a crash, the largest chunk it may be in.", null=True),
        ),
        migrations.RemoveField(model_name="batch", name="crashes"),
        migrations.AddField(
            model_name="batch",
            name="crashes",
            field=models.PositiveSmallIntegerField(default=0, editable=False, help_text="Since it last made progress."),
        ),
        migrations.AlterField(
            model_name="batch",
            name="status",
            field=models.CharField(
                choices=[
                    ("pending", "Pending"),
                    ("running", "Running"),
                    ("retryable", "Retryable"),
                    ("paused", "Paused"),
                    ("finished", "Finished"),
                    ("failed", "Failed"),
                    ("blocked", "Blocked"),
                    ("cancelled", "Cancelled"),
                ],
                db_index=True,
                default="running",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="postimport",
            name="crashes",
            field=models.PositiveSmallIntegerField(default=0, editable=False, help_text="Since it last made progress."),
        ),
        migrations.AlterField(
            model_name="postimport",
            name="status",
            field=models.CharField(
                choices=[
                    ("pending", "Pending"),
                    ("running", "Running"),
                    ("retryable", "Retryable"),
                    ("paused", "Paused"),
                    ("finished", "Finished"),
                    ("failed", "Failed"),
                    ("blocked", "Blocked"),
                    ("cancelled", "Cancelled"),
                ],
                db_index=True,
                default="running",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="task",
            name="crashes",
            field=models.PositiveSmallIntegerField(default=0, editable=False, help_text="Since it last made progress."),
        ),
        migrations.AlterField(
            model_name="task",
            name="error",
            field=models.TextField(blank=True, editable=False),
        ),
        migrations.AlterField(
            model_name="task",
            name="status",
            field=models.CharField(
                choices=[
                    ("pending", "Pending"),
                    ("running", "Running"),
                    ("retryable", "Retryable"),
                    ("paused", "Paused"),
                    ("finished", "Finished"),
                    ("failed", "Failed"),
                    ("blocked", "Blocked"),
                    ("cancelled", "Cancelled"),
                ],
                default="pending",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="task",
            name="worker",
            field=models.UUIDField(editable=False, help_text="The one that holds it now.", null=True),
        ),
        migrations.RunPython(move_jobs),
        migrations.RunPython(convert_batches),
        migrations.DeleteModel(name="JobItem"),
        migrations.DeleteModel(name="Job"),
    ]
