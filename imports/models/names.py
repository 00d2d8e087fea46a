from django.db import models
from django.db.models import Q

from catalog.models import Composer, Kind, Term
from imports.models.rows import ImportedKrithi


class Resolution(models.Model):
    """A remembered answer. Only certain matches are kept, under the most exact key."""

    id = models.UUIDField(primary_key=True, editable=False)
    kind = models.CharField("type", max_length=10, choices=Kind)
    key = models.TextField("normalised name")
    key_number = models.BigIntegerField(db_index=True)
    scope = models.ForeignKey(Composer, models.CASCADE, null=True, related_name="+", verbose_name="only for")
    raw_name = models.TextField("spelling")
    term = models.ForeignKey(Term, models.CASCADE, related_name="+", verbose_name="entry")
    confidence = models.FloatField()

    class Meta:
        verbose_name = "remembered spelling"
        constraints = [
            models.UniqueConstraint(fields=["kind", "key", "scope"], name="one_scoped_resolution"),
            models.UniqueConstraint(fields=["kind", "key"], condition=Q(scope=None), name="one_resolution"),
        ]

    def __str__(self) -> str:
        return self.raw_name


class Mention(models.Model):
    """A name that a row depends on, so that a change of vocabulary finds exactly the rows it affects.

    The spelling is empty where a curator chose the entry.
    """

    row = models.ForeignKey(ImportedKrithi, models.CASCADE, related_name="mentions")
    kind = models.CharField(max_length=10, choices=Kind)
    spelling = models.TextField()
    key_number = models.BigIntegerField(db_index=True)
    composer = models.UUIDField(null=True, help_text="Whose song it is, where that can change a name's meaning.")
    term = models.ForeignKey(Term, models.PROTECT, null=True, related_name="+", db_index=False)
    unknown = models.BooleanField(help_text="The row is pending, and waits to be told what this spelling means.")

    class Meta:
        default_permissions = ("view",)
        indexes = [
            models.Index(fields=["term", "row"], name="mention_by_answer"),
            models.Index(fields=["row"], condition=Q(unknown=True), name="unknown_mentions"),
        ]


class LookupKey(models.Model):
    """A key under which some stored spelling is looked up. Both numbers are digests of a kind and a key."""

    key = models.BigIntegerField()
    key_number = models.BigIntegerField(help_text="Stands for the spelling's most exact key.")

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["key", "key_number"], name="one_lookup_key_a_spelling")]
