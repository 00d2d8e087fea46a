from django.db import models
from django.utils import timezone

from catalog.models.history import Action


class Work(models.Model):
    """Whatever workers do: a job, a batch's file, one stage of one row, or an import of a site's posts."""

    class Status(models.TextChoices):
        PENDING = "pending"
        RUNNING = "running"
        RETRYABLE = "retryable"
        PAUSED = "paused"
        FINISHED = "finished"
        FAILED = "failed"
        BLOCKED = "blocked"
        CANCELLED = "cancelled"

    MOST_CRASHES = 3

    status = models.CharField(max_length=10, choices=Status, default=Status.RUNNING.value, db_index=True)
    worker = models.UUIDField(null=True, editable=False, help_text="The one that holds it now.")
    crashes = models.PositiveSmallIntegerField(default=0, editable=False, help_text="Since it last made progress.")
    error = models.TextField(blank=True, editable=False)

    class Meta:
        abstract = True

    @property
    def is_hopeless(self) -> bool:
        return self.crashes >= self.MOST_CRASHES

    def count_crash(self, error: str = "") -> None:
        """Without an `error`, the worker itself was lost."""
        self.worker, self.crashes = None, self.crashes + 1
        if self.is_hopeless:
            self.error = error or f"It stopped or froze the worker {self.crashes} times."
        self.save(update_fields=["worker", "crashes", "error"])


class Job(Work):
    """A long action, done a chunk at a time by whichever process is free."""

    action = models.OneToOneField(Action, models.PROTECT, related_name="job")
    handler = models.TextField(help_text="A dotted path, so moving a handler takes a data migration.")
    options = models.JSONField(default=dict)
    total = models.PositiveIntegerField()
    done = models.PositiveIntegerField(default=0)
    outcomes = models.JSONField(default=dict)
    at_a_time = models.PositiveSmallIntegerField(null=True, help_text="Where a whole chunk would keep others waiting.")
    started_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.action.summary


class JobItem(models.Model):
    """A song that a job has still to handle."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="items", db_index=False)
    song = models.UUIDField()

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["job", "id"], name="items_of_a_job")]
