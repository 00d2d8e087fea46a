from catalog.lexicon import current_lexicon
from catalog.merging.krithis import merge_krithis
from catalog.models import Action, Composer, Deity, Raga
from tests.support.forms import form_values
from tests.support.krithis import add_krithi
from tests.support.people import said

RAGAS = "/admin/catalog/raga/"


def test_a_raga_is_added_with_a_name_kept_for_one_composer(curator):
    tyagaraja = Composer.objects.get(name="Tyagaraja").pk
    form = {"name": "Pavalamalli", "aliases": ["Coral jasmine", "Night bloom"], "aliases-scope": ["", tyagaraja]}
    assert "only for Tyagaraja" in curator.post(f"{RAGAS}add/", form, follow=True).text
    raga, match = Raga.objects.get(name="Pavalamalli").pk, current_lexicon().match
    assert (match("raga", "Coral jasmine"), match("raga", "Night bloom", tyagaraja)) == (raga, raga)
    assert "already in the vocabulary" in curator.post(f"{RAGAS}add/", form).text


def test_saving_an_untouched_form_changes_nothing(curator):
    for kind, name in [("raga", "Kalavati"), ("tala", "Adi (2 kalai)"), ("composer", "Tyagaraja")]:
        url = f"/admin/catalog/{kind}/{current_lexicon().match(kind, name)}/edit/"
        assert curator.post(url, form_values(curator.get(url))).status_code == 302
    assert not Action.objects.exists()


def test_uses_count_each_live_krithi_once(curator):
    kept, gone = add_krithi("One", ["Sahana", "Todi", "Sahana"]), add_krithi("Two", ["Sahana"])
    merge_krithis(krithi_id=gone.pk, into_id=kept.pk, user=None)
    assert curator.get(RAGAS, {"q": "sahaana"}).context["cl"].result_list[0].uses == 1
    assert curator.get("/admin/catalog/composer/", {"o": "3"}).context["cl"].result_list[0].uses == 1


def test_autocomplete_understands_any_script(curator):
    query = {"app_label": "catalog", "model_name": "krithiraga", "field_name": "raga", "term": "தோடி"}
    assert curator.get("/admin/autocomplete/", query).json()["results"][0]["text"] == "Todi"


def test_only_what_is_unused_can_be_deleted(curator):
    used, unused = Deity.objects.all()[:2]
    add_krithi("One", deity=used)
    both = {"action": "delete_unused", "_selected_action": [used.pk, unused.pk]}
    assert used.name in said(curator.post("/admin/catalog/deity/", both))
    assert Deity.objects.filter(pk__in=[used.pk, unused.pk]).count() == 2
    curator.post(f"/admin/catalog/deity/{unused.pk}/remove/")
    assert not Deity.objects.filter(pk=unused.pk).exists()
    assert Action.objects.latest("pk").verb == "delete"


def test_a_merged_raga_redirects(curator):
    gone, kept = Raga.objects.get(name="Sahana"), Raga.objects.get(name="Abheri")
    url = f"{RAGAS}{gone.pk}/merge/{kept.pk}/"
    curator.post(url, form_values(curator.get(url), "//form[.//*[@name='version']]"))
    assert curator.get(f"{RAGAS}{gone.pk}/change/").url == f"{RAGAS}{kept.pk}/change/"


def test_a_look_alike_is_added_only_once_its_box_is_ticked(curator):
    assert "is a different raga" not in curator.get(f"{RAGAS}add/").text
    page = curator.post(f"{RAGAS}add/", {"name": "Mohannam", "notes": "Mine"})
    assert "already read as the raga “Mohanam”" in page.text and "“Mohannam” is a different raga" in page.text
    ticked = form_values(page) | {"different": "Mohannam"}
    assert "already read as the raga “Todi”" in curator.post(f"{RAGAS}add/", ticked | {"name": "Thodi"}).text
    curator.post(f"{RAGAS}add/", ticked)
    assert Raga.objects.get(name="Mohannam").notes == "Mine"


def test_ragas_are_listed_by_origin(curator):
    listed = curator.get(RAGAS, {"origin": "cross-checked", "q": "Kalyani"}).context["cl"].result_list
    assert listed[0].name == "Kalyani"
    assert "agree on its name, parent and scale" in curator.get(f"{RAGAS}{listed[0].pk}/change/").text
    assert not curator.get(RAGAS, {"origin": "added-by-a-curator"}).context["cl"].result_list
