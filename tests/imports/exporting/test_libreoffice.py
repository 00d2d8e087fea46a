import csv
import shutil
import subprocess

import pytest


@pytest.mark.skipif(
    not shutil.which("soffice"), reason="Install LibreOffice Calc to open an exported workbook with it."
)
def test_libreoffice_shows_an_exported_workbook_as_text(installation, tmp_path):
    songs = [
        ["=1+1 dEva", "Todi", "Tyagaraja", "dEva dEva"],
        ["வாதாபி கணபதிம்", "Hamsadhwani", "Dikshitar", "வாதாபி கணபதிம்"],
    ]
    with (tmp_path / "songs.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["Krithi", "Raga", "Composer", "Pallavi"], *songs])
    installation.run("import_manifest", "--no-fetch", "--auto-approve", tmp_path / "songs.csv")
    installation.run("export", "catalog", "--output", tmp_path / "catalog.xlsx")

    profile, as_utf8_csv = (
        f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}",
        "csv:Text - txt - csv (StarCalc):44,34,76",
    )
    command = ["soffice", profile, "--headless", "--convert-to", as_utf8_csv, "catalog.xlsx"]
    subprocess.run(command, cwd=tmp_path, env=installation.env, check=True, capture_output=True, timeout=180)

    with (tmp_path / "catalog.csv").open(newline="", encoding="utf-8") as file:
        shown = {(row["Title"].lstrip("'"), row["Ragas"]) for row in csv.DictReader(file)}
    assert shown == {(title, raga) for title, raga, *_ in songs}
