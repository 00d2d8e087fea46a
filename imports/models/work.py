from uuid import uuid4

from django.db import models
from django.utils import timezone

from catalog.models import Action
from imports.models.batches import Batch, Source
from imports.models.rows import ImportedKrithi, Stage


class Worker(models.Model):
    """A live process. Its row is the lease on the tasks it runs: without the row it can write nothing."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    lane = models.CharField(max_length=12)
    cluster = models.UUIDField()
    machine = models.TextField()
    pid = models.PositiveIntegerField(null=True, help_text="Empty until django-q2 has started it.")
    seen_at = models.DateTimeField()
    review_opened_at = models.DateTimeField(null=True, help_text="When its process last served a review page.")

    class Meta:
        default_permissions = ()


class Task(models.Model):
    """One stage of one row."""

    class Status(models.TextChoices):
        PENDING = "pending"
        RUNNING = "running"
        SUCCEEDED = "succeeded"
        RETRYABLE = "retryable"
        FAILED = "failed"
        BLOCKED = "blocked"
        CANCELLED = "cancelled"

    WAITING = ("pending", "retryable")
    OPEN = (*WAITING, "running")

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="tasks", db_index=False)
    row = models.ForeignKey(ImportedKrithi, models.CASCADE, related_name="tasks", db_index=False)
    source = models.ForeignKey(Source, models.PROTECT, null=True, related_name="+", db_index=False)
    stage = models.CharField(max_length=10, choices=Stage)
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING.value)
    attempts = models.PositiveSmallIntegerField(default=0)
    crashes = models.PositiveSmallIntegerField(default=0)
    suspect = models.BooleanField(default=False, help_text="Was in a chunk that failed or crashed, so it runs alone.")
    not_before = models.DateTimeField(null=True)
    worker = models.UUIDField(null=True)
    error = models.TextField(blank=True)
    failures = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["row", "stage"], name="one_task_a_stage")]
        indexes = [models.Index(fields=["batch", "stage", "status", "source"], name="task_queue")]


class Job(models.Model):
    """A long action, done a chunk at a time by whichever process is free."""

    class Status(models.TextChoices):
        RUNNING = "running"
        FINISHED = "finished"
        FAILED = "failed"

    action = models.OneToOneField(Action, models.PROTECT, related_name="job")
    batch = models.ForeignKey(Batch, models.SET_NULL, null=True, related_name="jobs")
    handler = models.TextField()
    options = models.JSONField(default=dict)
    status = models.CharField(max_length=10, choices=Status, default=Status.RUNNING.value, db_index=True)
    total = models.PositiveIntegerField()
    done = models.PositiveIntegerField(default=0)
    outcomes = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    at_a_time = models.PositiveSmallIntegerField(null=True, help_text="Where a whole chunk would keep others waiting.")
    crashes = models.JSONField(default=list, editable=False)
    started_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.action.summary


class JobItem(models.Model):
    """A song that a job has still to handle."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="items", db_index=False)
    song = models.UUIDField()

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["job", "id"], name="job_items_in_order")]
