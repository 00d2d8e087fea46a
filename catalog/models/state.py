from uuid import uuid4

from django.db import models


class CatalogState(models.Model):
    """A single row. Locking it is the write lock, and its versions tell a process that what it read is out of date."""

    ONLY = 1

    revision = models.BigIntegerField(default=0)
    vocabulary_version = models.UUIDField(default=uuid4)
    seeded_for = models.TextField(blank=True)

    class Meta:
        db_table = "catalog_gate"  # set-up reads it before migrating, so its name is the same in every release
        default_permissions = ()
