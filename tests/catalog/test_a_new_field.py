"""A field that is added to `Song`, with its migrations, follows everywhere."""

import os
import shutil
import subprocess
import sys

from tests.support.installation import ROOT

LAST_FIELD = "    language = models.TextField(blank=True)\n"
USE = """
from catalog.admin.song_forms import KrithiForm
from catalog.editing import edit_krithi
from catalog.models import Krithi
from catalog.records import krithi_records
from imports.exporting.krithis import export_krithis
from tests.support.review import catalogued, disagreements, joined
from tests.support.rows import song

first, second = catalogued(song("Nagumomu", mood="longing"), song("Endaro"))
joined(first, song("Nagumomu", mood="joy"))
joined(second, song("Endaro", mood="reverence"))
assert [record["mood"] for record in krithi_records([first.pk, second.pk])] == ["longing", "reverence"]
assert disagreements(first.pk) == {"mood": [("joy", "other")]}
assert "mood" in KrithiForm().fields
edit_krithi(krithi_id=first.pk, user=None, values={"mood": "joy"})
headings, _, cells = export_krithis(Krithi.objects.all()).table()
assert (cells[headings.index("Mood")], disagreements(first.pk)) == ("joy", {})
print("It follows.")
"""
SET_UP = """
import django
django.setup()
from django.core.management import call_command
call_command("makemigrations", verbosity=0)
call_command("migrate", verbosity=0)
"""


def test_a_new_field_is_copied_chosen_edited_and_exported(tmp_path):
    for package in ("catalog", "imports", "grantha", "tests/support"):
        shutil.copytree(ROOT / package, tmp_path / package)
    (tmp_path / "tests/__init__.py").touch()
    model = tmp_path / "catalog/models/krithis.py"
    model.write_text(model.read_text().replace(LAST_FIELD, LAST_FIELD + LAST_FIELD.replace("language", "mood")))
    settings = {
        "DJANGO_SETTINGS_MODULE": "grantha.settings",
        "GRANTHA_HOME": str(tmp_path / "home"),
        "DATABASE_URL": "",
    }
    ran = subprocess.run(
        [sys.executable, "-c", SET_UP + USE], cwd=tmp_path, env=os.environ | settings, capture_output=True, text=True
    )
    assert ran.stdout == "It follows.\n", ran.stderr
