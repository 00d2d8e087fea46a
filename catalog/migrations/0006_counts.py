from collections import Counter, defaultdict
from typing import Any
from uuid import UUID, uuid5

from django.db import migrations, models
from django.db.models.functions import Lower

NAMESPACE = UUID("5b0d7a3e-6c1f-4f58-9a52-67e1c0a4d2b9")
KINDS = ("composer", "lyricist", "tala", "deity", "temple")


def count_published_krithis(apps: Any, schema_editor: Any) -> None:
    entry, count, krithi, link = (
        apps.get_model("catalog", name) for name in ("FeedEntry", "PublishedCount", "Krithi", "KrithiRaga")
    )
    counts: Counter[tuple[str, str]] = Counter()
    published = krithi._base_manager.filter(state="published", merged_into=None)
    rows = list(published.values_list("pk", *KINDS, Lower("form")))
    for start in range(0, len(rows), 500):
        places = defaultdict(set)
        for id, *values in rows[start : start + 500]:
            places[id] = {("all", ""), *((it, str(v)) for it, v in zip([*KINDS, "form"], values, strict=True) if v)}
        for id, raga in link.objects.filter(krithi__in=list(places)).values_list("krithi", "raga"):
            places[id].add(("raga", str(raga)))
        entries = list(entry.objects.filter(krithi__in=list(places)))
        for it in entries:
            it.places = sorted(places[it.krithi])
            counts.update(it.places)
        entry.objects.bulk_create(entries, update_conflicts=True, update_fields=["places"], unique_fields=["id"])
    count.objects.bulk_create(
        count(id=uuid5(NAMESPACE, f"{facet}\x1f{value}"), facet=facet, value=value, number=number)
        for (facet, value), number in counts.items()
    )


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0005_published"),
    ]

    operations = [
        migrations.CreateModel(
            name="PublishedCount",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("facet", models.CharField(db_index=True, max_length=40)),
                ("value", models.TextField(blank=True)),
                ("number", models.IntegerField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.RemoveField(
            model_name="feedentry",
            name="withdrawn",
        ),
        migrations.AddField(
            model_name="feedentry",
            name="places",
            field=models.JSONField(
                default=list, help_text="Each facet and value that counts it. Empty once withdrawn."
            ),
        ),
        migrations.AlterField(
            model_name="feedentry",
            name="krithi",
            field=models.UUIDField(null=True, unique=True),
        ),
        migrations.AddIndex(
            model_name="feedentry",
            index=models.Index(condition=models.Q(("krithi__isnull", False)), fields=["id"], name="feed_in_order"),
        ),
        migrations.RunPython(count_published_krithis, migrations.RunPython.noop),
    ]
