from django.core.management import call_command
from django.urls import reverse

from catalog.models import Provenance
from imports.models import ImportedKrithi, SongList
from tests.support.manifests import as_csv, imported, link
from tests.support.people import signed_in


def two_lists():
    for name, raga in (("ours", "Abheri"), ("theirs", "Revati")):
        batch = imported(as_csv(["Nagumomu", raga, link(1)]), name=f"{name}.csv", composer="Tyagaraja")
        call_command("batch", "merge-strong", batch.pk)
        call_command("approve")
    return reverse("admin:imports_songlist_change", args=[batch.song_list_id])


def test_a_list_shows_its_versions_songs_and_agreement(admin_client):
    url = two_lists()
    imported(as_csv(["Nagumomu", "Revati", link(1)], ["Endaro", "Sri", link(2)]), name="theirs.xlsx")
    page = admin_client.get(url)
    assert [batch.name for batch in page.context["page"]] == ["theirs.xlsx", "theirs.csv"]
    agreement = page.context["agreement"]
    assert (page.context["songs"], agreement.compared - agreement.agreed) == (2, 1)
    assert f"{page.context['share']}<" in admin_client.get(reverse("admin:imports_songlist_changelist")).text


def test_two_curators_change_its_name_and_its_authority_from_stale_pages(admin_client):
    url, seen = two_lists(), {"initial-name": "theirs", "initial-authority": 2, "name": "theirs", "authority": 2}
    assert "already exists" in admin_client.post(url, seen | {"name": "ours"}).text
    admin_client.post(url, seen | {"name": "A book"})
    admin_client.post(url, seen | {"authority": 5})
    assert dict(SongList.objects.values_list("name", "authority")) == {"ours": 2, "A book": 5}
    listing = ImportedKrithi.objects.get(song_list__name="A book")
    assert Provenance.objects.values_list("list_name", "authority").get(pk=listing.pk) == ("A book", 5)


def test_a_viewer_changes_nothing(db):
    url, viewer = two_lists(), signed_in("Viewer")
    assert (viewer.get(url).status_code, viewer.post(url, {"name": "x", "authority": 1}).status_code) == (200, 403)
