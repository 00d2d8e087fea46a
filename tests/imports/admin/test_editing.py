"""What a curator typed is kept, and so is what a colleague saved meanwhile."""

import pytest

from catalog.merging.krithis import merge_krithis
from catalog.models import Krithi, Raga
from imports.fetching.pages import new_page, store_pages
from imports.models import ImportedKrithi, RowLyric
from tests.support.people import person
from tests.support.review import as_shown, catalogued, fresh, lyric, term
from tests.support.rows import song, stage
from tests.support.tab import Tab

LYRICS = lyric("bantu reeti") | lyric("బంటు రీతి", script="telugu")


@pytest.fixture(params=["row", "krithi", "raga"])
def form(request, db):
    """A page to open, the record that it edits, and two of its fields."""
    if request.param == "raga":
        raga = term("raga", "Kalavati")
        return ("catalog_raga_edit", raga), lambda: Raga.objects.get(pk=raga), "notes", "name"
    if request.param == "row":
        (row,) = stage(song("Bantu reeti", lyrics=LYRICS))
        return ("imports_importedkrithi_edit", row.pk), lambda: fresh(row), "language", "title"
    (krithi,) = catalogued(song("Bantu reeti", lyrics=LYRICS))
    return ("catalog_krithi_edit", krithi.pk), Krithi.objects.get, "language", "title"


def test_edits_to_different_fields_both_succeed(tab, form):
    page, read, mine, theirs = form
    tab.open(*page)
    Tab(name="meera").open(*page).press("Save", **{theirs: "Qwerty"})
    tab.press("Save", **{mine: "Mine"})
    assert (getattr(read(), mine), getattr(read(), theirs)) == ("Mine", "Qwerty")


def test_saving_again_after_a_clash_replaces_only_the_field_that_clashed(tab, form):
    page, read, both, theirs = form
    tab.open(*page)
    Tab(name="meera").open(*page).press("Save", **{both: "Theirs", theirs: "Qwerty"})
    assert f"also changed {both.capitalize()}." in tab.press("Save", **{both: "Mine"}).text and "meera" in tab.text
    assert getattr(read(), both) == "Theirs"
    tab.press("Save")
    assert (getattr(read(), both), getattr(read(), theirs)) == ("Mine", "Qwerty")


def test_a_form_that_is_sent_twice_is_no_conflict(tab, form):
    page, _, field, _ = form
    twin = Tab(name="twin").open(*page)
    tab.open(*page).press("Save", **{field: "Mine"})
    assert twin.press("Save", **{field: "Mine"}).said == "There was nothing new to save."


def test_two_scripts_of_a_lyric_are_different_fields(tab):
    (krithi,) = catalogued(song("Bantu reeti", lyrics=LYRICS))
    tab.open("catalog_krithi_edit", krithi.pk)
    Tab(name="meera").open("catalog_krithi_edit", krithi.pk).press("Save", **{"lyrics-telugu-text": "బంటు"})
    tab.press("Save", **{"lyrics-latin-text": "bantu"})
    assert as_shown(krithi.pk)["lyrics"] == lyric("bantu") | lyric("బంటు", script="telugu")


def test_an_edit_of_a_row_that_was_just_approved_moves_to_its_krithi(tab):
    (row,) = stage(song("Bantu reeti", lyrics=LYRICS))
    tab.review(row).follow("Edit")
    Tab(name="meera").review(row).press("Approve")
    assert "approved by meera" in tab.press("Save", language="Telugu", **{"lyrics-latin-text": "bantu"}).text
    assert Krithi.objects.get().language == ""
    tab.press("Save")
    assert (Krithi.objects.get().language, as_shown(row.pk)["lyrics"]) == ("Telugu", LYRICS | lyric("bantu"))


def test_an_edit_of_a_row_that_was_just_rejected_is_kept_until_it_can_be_saved(tab):
    (row,) = stage(song("Bantu reeti"))
    tab.review(row).follow("Edit")
    meera = Tab(name="meera").review(row).press("Reject")
    assert "rejected by meera" in tab.press("Save", language="Telugu").text
    meera.press("Undo")
    tab.press("Save")
    assert fresh(row).edits == {"language": "Telugu"}


def test_an_edit_of_a_krithi_that_was_just_merged_moves_to_the_one_that_stays(tab):
    gone, kept = catalogued(song("Bantu reeti"), song("Nagumomu", tala="Adi"))
    tab.open("catalog_krithi_edit", gone.pk)
    merge_krithis(krithi_id=gone.pk, into_id=kept.pk, user=person(name="meera"))
    assert "by meera" in tab.press("Save", language="Telugu").text
    tab.press("Save")
    assert Krithi.objects.values_list("title", "tala__name", "language").get() == ("Nagumomu", "Adi", "Telugu")


def test_a_row_with_a_very_long_lyric_can_be_saved(tab):
    long = lyric("పల్లవి " * 20_000, *["చరణము " * 30] * 3500, script="telugu")
    (row,) = stage(song("Bantu reeti"))
    RowLyric.objects.create(id=row.pk, scraped=long)
    tab.open("imports_importedkrithi_edit", row.pk).press("Save", language="Telugu")
    assert fresh(row).language == "Telugu" and RowLyric.objects.get().lyrics == long


def test_a_form_past_the_limit_is_told_so(tab, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 100
    page = tab.client.post("/admin/catalog/raga/add/", {"notes": "a" * 200})
    assert page.status_code == 400 and "more than Grantha takes" in page.text and "PUBLIC_URL" not in page.text


def test_a_cell_that_names_no_raga_can_be_left_empty(tab):
    (row,) = stage(song("Bantu reeti", "Qwertini"))
    tab.review(row).follow("Edit").press("Save", empty_ragas="on").press("Approve")
    assert as_shown(row.pk)["ragas"] == []


def test_clearing_a_krithis_tala_clears_its_spelling(tab):
    (krithi,) = catalogued(song("Bantu reeti", tala="aadi"))
    tab.open("catalog_krithi_edit", krithi.pk).press("Save", tala="")
    assert Krithi.objects.values_list("tala", "tala_text").get() == (None, "")


def test_a_section_is_corrected_beside_the_pages_text(tab):
    (row,) = stage(song("Bantu reeti", language="Telugu", lyrics=lyric("bantu reeti\ntunta vinti")))
    assert "page’s text" not in tab.review(row).text
    ImportedKrithi.objects.filter(pk=row.pk).update(page_key=row.pk)
    store_pages([new_page(row.pk, row.url, b"<p>bantu reeti</p><p>anu &lt;b&gt;</p><p>tunta vinti</p>")])
    assert "anu <b>" in tab.review(row).follow("Compare with the page").texts("//*[@role='region']")[0]
    sections = {"was": ["", ""], "type": ["pallavi", "anupallavi"], "text": ["bantu reeti", "tunta vinti"]}
    tab.press("Save the lyric", **{f"lyrics-latin-{part}": values for part, values in sections.items()})
    assert tab.texts("//h3[@class='section-name']") == ["Pallavi", "Anupallavi"]
    assert (fresh(row).edits, fresh(row).language) == ({}, "Telugu")


def test_a_reading_that_a_merge_brought_meanwhile_survives_an_edit(tab):
    (kept,), (gone,) = (catalogued(song(title, lyrics=lyric(title))) for title in ("Bantu reeti", "Nagumomu"))
    tab.open("catalog_krithi_edit", kept.pk)
    merge_krithis(krithi_id=gone.pk, into_id=kept.pk, user=None)
    tab.press("Save", language="Telugu")
    assert (Krithi.objects.get().language, kept.lyric_readings.count()) == ("Telugu", 2)
