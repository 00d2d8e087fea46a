"""PostgreSQL counts from an index alone only where a table has been vacuumed, by default once a fifth has changed."""

from typing import Any

from django.db import migrations

COUNTED = ["imports_importedkrithi", "catalog_krithi", "catalog_provenance"]
SOONER = "autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_insert_scale_factor = 0.01"


def vacuum_sooner(_: Any, editor: Any) -> None:
    if editor.connection.vendor == "postgresql":
        for table in COUNTED:
            editor.execute(f"ALTER TABLE {table} SET ({SOONER})")


class Migration(migrations.Migration):
    dependencies = [("imports", "0008_exclusive_lanes")]
    operations = [migrations.RunPython(vacuum_sooner, migrations.RunPython.noop)]
