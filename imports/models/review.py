from django.db import models

from catalog.models import Action
from imports.models.rows import ImportedKrithi


class Decision(models.Model):
    """What a curator decided about a row. It stays on record when its action is undone."""

    row = models.ForeignKey(ImportedKrithi, models.CASCADE, related_name="decisions")
    action = models.ForeignKey(Action, models.CASCADE, related_name="decisions")
    verdict = models.CharField(max_length=20)
    reason = models.TextField(blank=True)
    undone = models.BooleanField(default=False)
