from uuid import uuid4

import pytest
from django.contrib import admin
from django.db import connection
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st
from indic_transliteration import sanscript

from catalog import search
from catalog.history.journal import acting
from catalog.matching.sounds import loose_key
from catalog.models import Alias, Deity, Krithi, Lyric, Raga, SearchEntry, Tala
from catalog.search import songs, trigrams
from catalog.search.keys import text_key
from grantha.first_run import seed
from imports.models import ImportedKrithi
from tests.support.krithis import add_krithi, pallavi
from tests.support.people import signed_in
from tests.support.rows import song, stage

pytestmark = pytest.mark.django_db

CONSONANTS = [
    "k",
    "gh",
    "c",
    "j",
    "T",
    "D",
    "N",
    "t",
    "dh",
    "n",
    "p",
    "bh",
    "m",
    "y",
    "r",
    "v",
    "z",
    "S",
    "h",
    "L",
    "kS",
    "nd",
    "tr",
    "jJ",
]
VOWELS = ["a", "A", "i", "I", "u", "U", "e", "ai", "o", "au", "aM", "iM"]
VATAPI, ENDARO, NIDHI, ESSAY = "vAtApi gaNa patiM", "endarO mahAnubhAvulu", "nidhi cAla sukhamA", "SrI mahA gaNa pati"


@pytest.fixture(autouse=True)
def through_the_index(monkeypatch):
    monkeypatch.setattr(songs, "FEW_SONGS", 0)


@pytest.fixture
def catalogue():
    add_krithi(ESSAY, ["Gowla"], "Muthuswami Dikshitar", lyrics=pallavi("ravatu mAM vAtApi pura vAsa"))
    add_krithi(VATAPI, ["Hamsadhwani"], "Muthuswami Dikshitar", lyrics=pallavi("bhUtAdi saMsEvita caraNaM"))
    add_krithi(ENDARO, ["Sri"], lyrics=pallavi("అందరికి వందనములు", "telugu"), other_titles=["Pancharatna 5"])
    add_krithi(NIDHI, ["Kalyani"], lyrics=pallavi("rAmuni sannidhi sEva sukhamA nijamuga palku manasA"))


def found(query, records=None):
    """Also checks that the ranked search and the complete one agree."""
    records = Krithi.objects.all() if records is None else records
    ranked = search.best_matches(records, query, 100)
    assert set(ranked) == set(search.matching(records, query).values_list("pk", flat=True))
    titles = dict(records.values_list("pk", "title"))
    return [titles[id] for id in ranked]


def test_any_spelling_or_script_finds_the_title_before_a_lyric_that_quotes_it(catalogue):
    for query in ["vatapi", "Vaathaapi", "vātāpi", "वातापि", "வாதாபி", "వాతాపి", "ವಾತಾಪಿ", "വാതാപി"]:
        assert found(query) == [VATAPI, ESSAY], query


@pytest.mark.parametrize("few", [0, 2000], ids=["by index", "by reading"])
def test_words_can_be_titles_lyrics_ragas_and_composers(catalogue, monkeypatch, few):
    monkeypatch.setattr(songs, "FEW_SONGS", few)
    expected = {
        "Vathapi Ganapathim": [VATAPI, ESSAY],
        "mahanubhavulu": [ENDARO],
        "pancharatna": [ENDARO],
        "andariki vandanamulu": [ENDARO],
        "hamsadvani": [VATAPI],
        "ganapati gaula": [ESSAY],
        "கல்யாணி ramuni": [NIDHI],
        "Muthuswamy Dikshithar vatapi": [VATAPI, ESSAY],
        "thyagaraja": [ENDARO, NIDHI],
        "manasa ramuni": [NIDHI],
        "vaasa": [ESSAY],
        "ni": [NIDHI],
        "n": [NIDHI],
        "kalyani vandanamulu": [],
        "%": [],
        '" OR *': [],
    }
    assert {query: found(query) for query in expected} == expected


@pytest.mark.parametrize("few", [0, 2000], ids=["by index", "by reading"])
def test_a_slip_or_a_longer_query_is_forgiven(catalogue, monkeypatch, few):
    monkeypatch.setattr(songs, "FEW_SONGS", few)
    add_krithi("jagadAnanda kArakA", ["Nata"])
    expected = {
        "endaro mahanubhavalu": ENDARO,
        "indaro mahanubhavulu": ENDARO,
        "எந்தரோ மகானுபாவுலு": ENDARO,
        "vatapi ganpatim": VATAPI,
        "vatapi ganapatim bhajeham varanasyam": VATAPI,
        "jagdananda karaka": "jagadAnanda kArakA",
        "ramuni sannidi seve sukhama": NIDHI,
    }
    assert {query: found(query)[0] for query in expected} == expected
    assert found("marivere dikkevaru") == []


def test_every_script_reading_and_name_is_searched_and_the_line_is_shown(catalogue):
    lyrics = pallavi("brOva bhAramA\nraghu rAma") | pallavi("బ్రోవ భారమా\nభువనమెల్ల నీవై", "telugu")
    terms = {"tala": Tala.objects.get(name="Adi"), "deity": Deity.objects.get(name="Rama"), "temple_text": "Ponnur"}
    krithi = add_krithi("brOva bhAramA", lyrics=lyrics, other_titles=["Kalashambudhi"], **terms)
    with acting(user=None, verb="merge", summary="Merged") as journal:
        journal.create([Lyric(krithi=krithi, script="latin", reading=1, sections=pallavi("SrI vAsudEva")["latin"])])
    lines = {
        "bhuvanamella": ("భువనమెల్ల నీవై", "telugu"),
        "vasudeva": ("SrI vAsudEva", "latin"),
        "bharama raghu": ("brOva bhAramA / raghu rAma", "latin"),
        "kalasambudi": ("Kalashambudhi", ""),
        "brova": None,
        "aadhi brova": None,
        "ponnur": None,
    }
    for query, line in lines.items():
        assert found(query) == [krithi.title], query
        assert search.matched_lines([krithi], query).get(krithi.pk) == line, query


def test_a_whole_title_comes_first_however_many_begin_with_it():
    for title in ["rAma bhakti", "rAma kathA", "rAma nAmamu", "rAma"]:
        add_krithi(title)
    best = search.Search(Krithi.objects.all(), "rama", 1)
    assert (Krithi.objects.get(pk=best.ids[0]).title, best.cut_short, best.everything().count()) == ("rAma", True, 4)


@given(
    st.lists(st.tuples(st.sampled_from(CONSONANTS), st.sampled_from(VOWELS)).map("".join), min_size=1, max_size=6),
    st.sampled_from(["devanagari", "tamil", "telugu", "kannada", "malayalam"]),
)
def test_the_quick_key_of_a_lyric_is_that_of_a_query(syllables, script):
    text = sanscript.transliterate("".join(syllables), sanscript.HK, script)
    assert text_key(text) == loose_key(text), text


def test_entries_of_an_earlier_release_are_written_again(catalogue):
    stage(song("Marubalka"))
    SearchEntry.objects.update(heading="", everything="", version=None)
    seed()
    assert found("nidhi") == [NIDHI]
    assert found("marubalka", ImportedKrithi.objects.all()) == ["Marubalka"]


def test_a_very_long_search_of_any_list_is_answered():
    client, query = signed_in("Administrator"), " ".join(f"w{number}" for number in range(1100))
    reverse("admin:index")
    for model in [model for model, model_admin in admin.site._registry.items() if model_admin.search_fields]:
        address = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        assert client.get(address, {"q": query}).status_code == 200, model


def test_a_limit_keeps_the_best_of_those_that_pass_the_filters(catalogue):
    vatapi, essay = (Krithi.objects.get(title=title).pk for title in (VATAPI, ESSAY))
    assert search.best_matches(Krithi.objects.all(), "vatapi", 1) == [vatapi]
    assert search.best_matches(Krithi.objects.exclude(pk=vatapi), "vatapi", 1) == [essay]


def test_search_follows_edits_and_new_names(catalogue):
    with acting(user=None, verb="edit", summary="Edited") as journal:
        journal.update([(Krithi.objects.get(title=NIDHI), {"title": "etavunara"})])
        journal.create([Alias(term=Raga.objects.get(name="Kalyani"), text="Evening favourite")])
    assert found("nidhi chala") == []
    assert found("ethavunara") == found("evening favourite") == ["etavunara"]


def test_staged_rows_are_found_even_by_a_name_that_is_not_resolved():
    stage(song("Marubalka", "Sriranjani", lyrics=pallavi("jara cOra bhajana")), song("Sarasa", "Pavalamalli"))
    rows = ImportedKrithi.objects.all()
    assert found("maru palka", rows) == found("chora bhajana", rows) == found("shree ranjani", rows) == ["Marubalka"]
    assert found("pavalamalli", rows) == ["Sarasa"]


def test_forgetting_a_row_keeps_the_entry_of_a_krithi(catalogue):
    [row] = stage(song("Marubalka"))
    search.forget([row.pk, *Krithi.objects.values_list("pk", flat=True)])
    assert found("marubalka", ImportedKrithi.objects.all()) == []
    assert found("nidhi") == [NIDHI]


def test_the_index_is_used(catalogue):
    if connection.vendor == "postgresql":
        connection.cursor().execute("SET LOCAL enable_seqscan = off")
    for column in trigrams.LEFT_OUT:
        assert f"search_{column}" in trigrams.entries_with(column, (("vatapi",),)).explain()


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL keeps its own indexes")
def test_the_index_follows_bulk_deletes_and_is_rebuilt_for_a_remade_table(catalogue):
    with connection.cursor() as cursor:
        SearchEntry.objects.filter(heading__contains="niti").delete()
        assert not cursor.execute(
            "SELECT rowid FROM search_heading WHERE search_heading MATCH 'nit AND suk'"
        ).fetchall()
        cursor.execute("DROP TRIGGER search_everything_insert")
        cursor.execute("DROP TRIGGER search_everything_update")
    add_krithi("brOva bhAramA", lyrics=pallavi("bhuvanamella nIvai"))
    assert found("bhuvanamella") == []
    trigrams.create_indexes()
    assert found("bhuvanamella") == ["brOva bhAramA"]


@pytest.mark.skipif(connection.vendor != "postgresql", reason="only PostgreSQL needs an extension")
def test_search_works_for_a_user_who_may_not_create_the_extension(caplog):
    role = f"plain_{uuid4().hex}"
    with connection.cursor() as cursor:
        cursor.execute(f"DROP EXTENSION pg_trgm CASCADE; CREATE ROLE {role}; SET LOCAL ROLE {role}")
        trigrams.create_indexes()
        cursor.execute("RESET ROLE")
    assert "its index could not be made" in caplog.text
    add_krithi(VATAPI)
    assert found("ganapati") == [VATAPI]


def test_no_query_is_an_error(catalogue):
    @settings(max_examples=40)
    @given(st.text(min_size=1).filter(str.strip))
    def searches(query):
        found(query)

    searches()
    assert found("rama " * 10_000) == []
