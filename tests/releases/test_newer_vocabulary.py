"""Today's vocabulary reaches the database that 0.1.0 wrote, in which a curator has got there first."""

import json
import lzma
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.installation import Installation

RELEASE = Path(__file__).parent / "0.1.0"
SUNG = "SELECT krithi_id, name FROM catalog_krithiraga JOIN catalog_term ON raga_id = catalog_term.id ORDER BY 1, 2"
DETAILS = "SELECT it.arohana, parent.name FROM catalog_term it JOIN catalog_term parent ON it.parent_id = parent.id"
CURATED = """
    INSERT INTO catalog_term (id, kind, name, notes, arohana, avarohana, borrows_notes, jati, nadai) VALUES
        (lower(hex(randomblob(16))), 'composer', 'Chinnayya', '', '', '', 0, '', ''),
        (lower(hex(randomblob(16))), 'raga', 'Vishnupriya', '', '', '', 0, '', '');
    INSERT INTO catalog_alias (id, term_id, text)
        SELECT lower(hex(randomblob(16))), id, 'Vajrakanthi' FROM catalog_term WHERE name = 'Abheri';
    UPDATE catalog_term SET arohana = 'S R2 M1 P S' WHERE name = 'Huseni';
    UPDATE catalog_term SET name = 'Suraranjini' WHERE name = 'Sriranjani';
"""


@pytest.mark.skipif("DATABASE_URL" in os.environ, reason="opens the embedded database")
def test_new_entries_and_corrections_arrive_and_curators_changes_stay(tmp_path):
    with Installation(tmp_path) as installation:
        (path := tmp_path / "home/grantha.sqlite3").parent.mkdir()
        path.write_bytes(lzma.decompress((RELEASE / "grantha.sqlite3.xz").read_bytes()))
        with closing(sqlite3.connect(path)) as database:
            database.executescript(CURATED)
            sung = database.execute(SUNG).fetchall()

        def resolved(kind, *names):
            answers = installation.run("resolve", kind, stdin="\n".join(names) + "\n")
            return [json.loads(line)["match"] for line in answers.splitlines()]

        assert resolved("composer", "Chinnaiah", "Traditional") == ["Chinnayya", "Traditional"]
        assert resolved("raga", "Vishnupriya", "Vajrakanti", "Suraranjani", "Tatillatika") == [
            *("Vishnupriya", "Abheri", "Suraranjini", "Tatillatika")
        ]
        with closing(sqlite3.connect(path)) as database:
            assert database.execute(SUNG).fetchall() == sung != []
            assert database.execute(f"{DETAILS} WHERE it.name = 'Huseni'").fetchone()[0] == "S R2 M1 P S"
            assert database.execute(f"{DETAILS} WHERE it.name = 'Chayanata'").fetchone()[1] == "Vagadhishwari"
