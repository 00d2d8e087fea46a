"""Each batch becomes a version of the list named after its file, and each row a listing of its first batch's list."""

import re
from typing import Any

import django.core.validators
from django.db import migrations, models
from django.db.models import Count, F, OuterRef, Subquery


def make_lists(apps: Any, schema_editor: Any) -> None:
    lists, batches, rows, lines = (
        apps.get_model("imports", name).objects for name in ("SongList", "Batch", "ImportedKrithi", "ManifestLine")
    )
    for batch in batches.order_by("pk").only("name"):
        name = re.sub(r"(?i)(?<=.)\.(?:[ctp]sv|txt|xlsx|jsonl?|ndjson|ods)$", "", batch.name)[:300].strip()
        # Merges went by the authority of a row's site, so a list starts with that of the site it cites most.
        sites = lines.filter(batch=batch, row__isnull=False).values_list("row__source__authority")
        ranks = sites.annotate(count=Count("pk")).order_by("-count", "row__source__authority")
        song_list, _ = lists.get_or_create(name=name or "Unnamed", defaults={"authority": ranks[0][0] if ranks else 2})
        batches.filter(pk=batch.pk).update(song_list=song_list)
    first_list = Subquery(batches.filter(pk=OuterRef("batch")).values("song_list"))
    rows.update(song_list=first_list, key=F("id"), page_key=F("id"))
    # PostgreSQL alters no table that has checks pending.
    schema_editor.connection.check_constraints()


def _list_field(**options: Any) -> Any:
    return models.ForeignKey("imports.songlist", models.PROTECT, verbose_name="list", **options)


class Migration(migrations.Migration):
    dependencies = [("imports", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="SongList",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=300, unique=True)),
                (
                    "authority",
                    models.PositiveSmallIntegerField(
                        default=2,
                        help_text="1 to 5. Where lists differ, a blank is filled from the one with the higher authority.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(5),
                        ],
                    ),
                ),
                (
                    "columns",
                    models.JSONField(
                        default=dict, editable=False, help_text="The roles last chosen for its file’s columns."
                    ),
                ),
            ],
            options={"verbose_name": "list", "ordering": ["name"]},
        ),
        migrations.AddField("batch", "song_list", _list_field(related_name="versions", null=True)),
        migrations.AddField(
            "batch",
            "is_whole",
            models.BooleanField(default=True, help_text="It holds the whole list, so a line that it lacks is gone."),
        ),
        migrations.AddField(
            "importedkrithi", "song_list", _list_field(related_name="listings", db_index=False, null=True)
        ),
        migrations.AddField("importedkrithi", "key", models.UUIDField(null=True)),
        migrations.AddField(
            "importedkrithi",
            "page_key",
            models.UUIDField(null=True, db_index=True, help_text="Derived from its link: its stored page’s id."),
        ),
        migrations.AddField(
            "importedkrithi", "reference", models.TextField(blank=True, help_text="Its page or number in the list.")
        ),
        migrations.AddField(
            "importedkrithi",
            "line_gone",
            models.BooleanField(default=False, help_text="The latest version of its list lacks it."),
        ),
        migrations.AddField(
            "rowlyric", "listed", models.JSONField(default=dict, help_text="From the list’s own columns.")
        ),
        migrations.AddField("rowlyric", "listed_meaning", models.TextField(blank=True)),
        migrations.RunPython(make_lists, migrations.RunPython.noop),
        migrations.AlterField("batch", "song_list", _list_field(related_name="versions")),
        migrations.AlterField("importedkrithi", "song_list", _list_field(related_name="listings", db_index=False)),
        migrations.AlterField(
            "importedkrithi",
            "key",
            models.UUIDField(help_text="How its list knows it: derived from its link, its reference or its words."),
        ),
        migrations.AlterField("importedkrithi", "url", models.TextField(blank=True, verbose_name="link")),
        migrations.AlterField(
            "importedkrithi",
            "source",
            models.ForeignKey("imports.source", models.PROTECT, null=True, related_name="rows"),
        ),
        migrations.AlterField(
            "importedkrithi",
            "page",
            models.CharField(
                choices=[
                    ("unfetched", "Not fetched"),
                    ("read", "Read"),
                    ("unreachable", "Could not be reached"),
                    ("gone", "Dead link"),
                    ("no_krithi", "No krithi on the page"),
                    ("no_link", "No link"),
                ],
                default="unfetched",
                max_length=12,
            ),
        ),
        migrations.AlterField(
            "task",
            "source",
            models.ForeignKey("imports.source", models.PROTECT, null=True, db_index=False, related_name="+"),
        ),
        migrations.AddConstraint(
            "importedkrithi", models.UniqueConstraint(fields=("song_list", "key"), name="one_listing_a_key")
        ),
    ]
