"""What a release stored opens whole.

Each folder here was written by that release, from the example list and made-up posts: its embedded database, a backup,
and its own exports. It holds approvals, a rejection, merges, an edit, a new composer, an open proposed change
(`corrections.csv`), a limited import (`later.csv`) and a bulk approve that has not started. Never write one again.
"""

import json
import lzma
import os
from pathlib import Path

import pytest

from tests.support.installation import ROOT, Installation

RELEASE = Path(__file__).parent / "0.1.0"
SONG = ["title", "other_titles", "composer", "ragas", "tala", "deity", "temple", "language", "lyrics"]
KEPT = {"catalog": [*SONG, "urls", "state"], "rows": [*SONG, "url", "status", "krithi", "listed", "scrape_error"]}
KRITHI_MERGE, PUBLISHING, EDIT, BULK_APPROVE = 8, 6, 5, 3  # numbers of actions


@pytest.fixture(params=["folder", "backup"])
def upgraded(request, tmp_path):
    with Installation(tmp_path) as installation:
        if request.param == "backup":
            installation.run("restore", RELEASE / "backup.jsonl.gz")
        else:
            (tmp_path / "home").mkdir()
            database = lzma.decompress((RELEASE / "grantha.sqlite3.xz").read_bytes())
            (tmp_path / "home/grantha.sqlite3").write_bytes(database)
            if os.environ.get("DATABASE_URL"):
                installation.run("restore", "--from-sqlite")
        yield installation


def krithis(installation):
    return {krithi["title"]: krithi for krithi in installation.export("catalog")}


def chosen_fields(installation, title):
    chosen = f"Choice.objects.filter(krithi__title={title!r}, dismissed='').values_list('field', flat=True)"
    script = f"from catalog.models import Choice; print(*sorted({chosen}))"
    return installation.run("shell", "--no-imports", "--command", script).split()


def test_a_release_opens_whole_and_its_work_goes_on(upgraded):
    for what, fields in KEPT.items():
        now = {entry["id"]: entry for entry in upgraded.export(what)}
        for was in map(json.loads, (RELEASE / f"{what}.jsonl").read_text("utf-8").splitlines()):
            assert {field: now[was["id"]][field] for field in fields} == {field: was[field] for field in fields}
    upgraded.run("doctor")
    before = krithis(upgraded)
    assert before["Jagadoddharana"]["disagreements"] == {"tala": [{"value": "Rupakam", "lists": ["corrections"]}]}
    assert json.loads(upgraded.run("resolve", "composer", stdin="Local\n"))["match"] == "A Local Composer"

    rows = len(upgraded.export("rows"))
    files = [ROOT / "imports/manifest/example.csv", RELEASE / "corrections.csv", RELEASE / "later.csv"]
    upgraded.run("import_manifest", "--no-fetch", *files)
    upgraded.run("approve")
    after = krithis(upgraded)
    assert (len(upgraded.export("rows")), len(after)) == (rows + 2, len(before) + 4)
    assert after["Kapali"]["tala"] is None  # a curator cleared it
    assert chosen_fields(upgraded, "Kapali") == ["language", "lyrics.tamil", "tala"]

    upgraded.run("undo", KRITHI_MERGE)
    upgraded.run("undo", EDIT)
    undone = krithis(upgraded)
    assert undone["Deva Deva Kalayami"]["urls"] == ["https://example.org/5"]
    assert (undone["Kapali"]["tala"], undone["Kapali"]["lyrics"]) == ("Adi", {})
    assert chosen_fields(upgraded, "Kapali") == []
    upgraded.run("undo", PUBLISHING)
    upgraded.run("undo", BULK_APPROVE)
    assert [row["status"] for row in upgraded.export("rows") if row["title"] == "Jagadoddharana"] == ["pending"] * 2
    assert "Kapali" not in krithis(upgraded)
    upgraded.run("doctor")
