from typing import Any

import django.db.models.functions.text
from django.db import migrations, models


def enter_published_krithis(apps: Any, schema_editor: Any) -> None:
    """The feed starts with what an earlier release had published."""
    entry = apps.get_model("catalog", "FeedEntry")
    krithis = apps.get_model("catalog", "Krithi")._base_manager.filter(state="published", merged_into=None)
    ids = list(krithis.exclude(pk__in=entry.objects.values("krithi")).order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(ids), 2000):
        entry.objects.bulk_create([entry(krithi=id) for id in ids[start : start + 2000]])


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0004_work"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="krithi",
            index=models.Index(
                models.F("state"),
                models.F("composer"),
                django.db.models.functions.text.Lower("title"),
                models.F("id"),
                condition=models.Q(("merged_into", None), ("state", "published")),
                name="published_by_composer",
            ),
        ),
        migrations.AddIndex(
            model_name="krithi",
            index=models.Index(
                models.F("state"),
                models.F("lyricist"),
                django.db.models.functions.text.Lower("title"),
                models.F("id"),
                condition=models.Q(("merged_into", None), ("state", "published")),
                name="published_by_lyricist",
            ),
        ),
        migrations.AddIndex(
            model_name="krithi",
            index=models.Index(
                models.F("state"),
                models.F("tala"),
                django.db.models.functions.text.Lower("title"),
                models.F("id"),
                condition=models.Q(("merged_into", None), ("state", "published")),
                name="published_by_tala",
            ),
        ),
        migrations.AddIndex(
            model_name="krithi",
            index=models.Index(
                models.F("state"),
                models.F("deity"),
                django.db.models.functions.text.Lower("title"),
                models.F("id"),
                condition=models.Q(("merged_into", None), ("state", "published")),
                name="published_by_deity",
            ),
        ),
        migrations.AddIndex(
            model_name="krithi",
            index=models.Index(
                models.F("state"),
                models.F("temple"),
                django.db.models.functions.text.Lower("title"),
                models.F("id"),
                condition=models.Q(("merged_into", None), ("state", "published")),
                name="published_by_temple",
            ),
        ),
        migrations.AddIndex(
            model_name="krithi",
            index=models.Index(
                models.F("state"),
                django.db.models.functions.text.Lower("form"),
                django.db.models.functions.text.Lower("title"),
                models.F("id"),
                condition=models.Q(("merged_into", None), ("state", "published")),
                name="published_by_form",
            ),
        ),
        migrations.RunPython(enter_published_krithis, migrations.RunPython.noop),
    ]
