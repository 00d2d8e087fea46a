import shutil

import pytest

from catalog.ids import term_id
from catalog.models import Alias, Composer, Raga, ShippedRecord, Tala, Term
from catalog.vocabulary import loader, shipped
from catalog.vocabulary.loader import load_vocabulary, vocabulary_digest

pytestmark = pytest.mark.django_db


@pytest.fixture
def release(tmp_path, monkeypatch):
    """Edits a copy of the data files, as a later release would, and loads it."""
    data = shutil.copytree(shipped.DATA, tmp_path / "data")
    monkeypatch.setattr(shipped, "DATA", data)
    monkeypatch.setattr(loader, "DATA", data)

    def edit(file, old, new):
        text = (data / file).read_text()
        assert old in text
        (data / file).write_text(text.replace(old, new, 1))
        load_vocabulary()

    return edit


def everything():
    return [list(model.objects.order_by("pk").values()) for model in (Term, Alias, ShippedRecord)]


def raga(name):
    return Raga.objects.get(name=name)


def test_a_new_database_holds_every_entry():
    assert Term.objects.count() == len(shipped.shipped_entries())
    assert Alias.objects.count() == sum(len(entry.aliases) for entry in shipped.shipped_entries())
    assert raga("Mohanam").pk == term_id("raga", "Mohanam")
    assert raga("Mohanam").parent.melakarta == 28
    assert raga("Chamaram").counterpart == raga("Shanmukhapriya")
    assert raga("Shuddha Saveri").aliases.filter(text="Devakriya", scope__name="Muthuswami Dikshitar").exists()
    assert Tala.objects.values_list("jati", "kalai", "beats").get(name="Adi (2 kalai)") == ("chatusra", 2, 8)


def test_loading_again_changes_nothing(django_assert_max_num_queries):
    before = everything()
    with django_assert_max_num_queries(8):
        load_vocabulary()
    assert everything() == before


def test_edits_merges_and_deletions_stay():
    Raga.objects.filter(name="Mohanam").update(name="Mohana", arohana="S")
    Raga.objects.filter(name="Bhup").update(merged_into=term_id("raga", "Mohanam"))
    raga("Jonpuri").delete()
    Alias.objects.filter(text="Hanumatodi").delete()
    Alias.objects.filter(text="Mechakalyani").update(text="Mecha Kalyani")
    before = everything()
    load_vocabulary()
    assert everything() == before


def test_a_release_corrects_only_what_no_curator_changed(release):
    digest = vocabulary_digest()
    Raga.objects.filter(name="Mohanam").update(arohana="mine")
    release("janyas.csv", "Mohanam,28,S R2 G3 P D2 S,S D2 P G3 R2 S,,", "Mohanam,65,S P S,S G3 S,,Bhup")
    mohanam = raga("Mohanam")
    assert (mohanam.arohana, mohanam.avarohana) == ("mine", "S G3 S")
    assert (mohanam.parent.name, mohanam.counterpart.name) == ("Kalyani", "Bhup")
    assert vocabulary_digest() != digest
    release("janyas.csv", "S G3 S,,Bhup", "S G3 S,,")
    assert raga("Mohanam").counterpart is None


def test_a_release_withdraws_an_alias_unless_a_curator_changed_it(release):
    Alias.objects.filter(text="Janatodi").update(text="Jana Todi")
    release("melakartas.csv", "Hanumatodi; Janatodi", "")
    assert [alias.text for alias in raga("Todi").aliases.all()] == ["Jana Todi"]


def test_a_new_entry_gives_way_to_a_curators_own(release):
    own = Composer.objects.create(name="Veenaa Dhanammaal")
    release("composers.csv", "Vaali,", "Veena Dhanammal,Dhanam\nVaali,")
    assert not Composer.objects.filter(name="Veena Dhanammal").exists()
    assert Alias.objects.get(text="Dhanam").term_id == own.pk


def test_a_new_entry_gives_way_to_another_spelling_that_a_curator_added_or_taught(release):
    own = Raga.objects.create(name="Pavala Mallikai", arohana="S P S")
    Alias.objects.create(term=raga("Todi"), text="Thamaraivalli")
    count = Raga.objects.count()
    release("janyas.csv", "Mohanam,28", "Pavalamallika,28,S G3 S,,,,,\nTamaraivalli,8,,,,,,\nMohanam,28")
    release("melakartas.csv", "Pavani,", "Pavani,Pavalamalika")
    assert (Raga.objects.count(), raga(own.name).arohana) == (count, "S P S")
    assert not Alias.objects.filter(text="Pavalamalika").exists()


def test_new_links_and_aliases_follow_merges_and_skip_deletions(release):
    Raga.objects.filter(name="Pavani").update(merged_into=term_id("raga", "Todi"))
    raga("Jonpuri").delete()
    release("janyas.csv", "Jaunpuri", "Jaunpuri; Yavanapuri\nNewraga,41,,,,Jonpuri,")
    release("melakartas.csv", "Pavani,", "Pavani,Kumbhipavani")
    assert (raga("Newraga").parent.name, raga("Newraga").counterpart) == ("Todi", None)
    assert Alias.objects.get(text="Kumbhipavani").term.name == "Todi"
    assert not Alias.objects.filter(text="Yavanapuri").exists()
