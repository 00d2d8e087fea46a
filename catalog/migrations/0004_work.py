import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0003_readers"),
    ]

    operations = [
        migrations.AlterModelTable(name="Gate", table="catalog_gate"),
        migrations.RenameModel(old_name="Gate", new_name="CatalogState"),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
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
                ("worker", models.UUIDField(editable=False, help_text="The one that holds it now.", null=True)),
                (
                    "crashes",
                    models.PositiveSmallIntegerField(
                        default=0, editable=False, help_text="Since it last made progress."
                    ),
                ),
                ("error", models.TextField(blank=True, editable=False)),
                ("handler", models.TextField(help_text="A dotted path, so moving a handler takes a data migration.")),
                ("options", models.JSONField(default=dict)),
                ("total", models.PositiveIntegerField()),
                ("done", models.PositiveIntegerField(default=0)),
                ("outcomes", models.JSONField(default=dict)),
                (
                    "at_a_time",
                    models.PositiveSmallIntegerField(
                        help_text="Where a whole chunk would keep others waiting.", null=True
                    ),
                ),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "action",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="job", to="catalog.action"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="JobItem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("song", models.UUIDField()),
                (
                    "job",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="catalog.job",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddIndex(
            model_name="jobitem",
            index=models.Index(fields=["job", "id"], name="items_of_a_job"),
        ),
    ]
