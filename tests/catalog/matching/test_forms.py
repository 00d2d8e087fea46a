import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.matching.forms import form_of, is_no_composition, is_only_form, read_title
from catalog.matching.sounds import plain_words


@pytest.mark.parametrize(
    ("title", "form", "words"),
    [
        ("Sundari (varNa)", "varnam", "sundari"),
        ("Sundari ninne-varnam", "varnam", "sundari ninne"),
        ("Ata tala varnam Sundari", "varnam", "sundari"),
        ("Sundari Pada Varnam", "varnam", "sundari"),
        ("வர்ணம்: Sundari", "varnam", "sundari"),
        ("Thillana (dhim tana)", "tillana", "dhim tana"),
        ("Ela rava - jaavali", "javali", "ela rava"),
        ("Ela rava-padam", "padam", "ela rava"),
        ("Padam: Ela rava", "padam", "ela rava"),
        ("Padam panindene", "", "padam panindene"),
        ("Nila varnam bhaje", "", "nila varnam bhaje"),
        ("Kanaka varna (2)", "", "kanaka varna 2"),
        ("Mangalam jaya", "", "mangalam jaya"),
        ("1:02:33 Ela rava", "", "ela rava"),
        ("12. Ela rava", "", "ela rava"),
        ("Ela rava Lyrics and Meaning | Some Site", "", "ela rava"),
        ("Ela rava song with English meaning", "", "ela rava"),
        ("Kriti: Ela rava - Raga Todi", "krithi", "ela rava"),
        ("Carnatic Songs - Ela rava", "", "ela rava"),
        ("Lyrics of Ela rava", "", "ela rava"),
        ("Raga sudha", "", "raga sudha"),
        ("Lyrics", "", "lyrics"),
    ],
)
def test_the_form_and_the_songs_own_words(title, form, words):
    assert (form_of(title), " ".join(plain_words(read_title(title).words))) == (form, words)
    assert not is_only_form(title, "Todi") and not is_no_composition(title)


@pytest.mark.parametrize("title", ["Varnam", "0:00 varNam", "Thillana in Todi", "tillAnA (tODi)", "Padam", "Javali 2"])
def test_only_a_form(title):
    assert is_only_form(title, "Thodi") and not is_no_composition(title)


@pytest.mark.parametrize(
    "title", ["Varnam (Ata tala)", "Tillana by Lalgudi", "Meera bhajan", "Tyagaraja kriti", "Thevaram"]
)
def test_a_description_names_no_song(title):
    assert is_only_form(title, "Todi") and not is_no_composition(title)


@pytest.mark.parametrize("title", ["Adi Sesha", "Tyagaraja padam", "Varnam Adi Siva", "Eka", "Mira"])
def test_a_word_that_can_describe_a_form_can_also_be_a_songs_own(title):
    assert not is_only_form(title, "Todi")


@pytest.mark.parametrize(
    "title", ["RTP", "Ragam Tanam Pallavi", "Alapana & tanam", "viruttam", "12:05 shlOkam", "Tani"]
)
def test_no_composition(title):
    assert is_no_composition(title) and is_only_form(title) and not form_of(title)


@pytest.mark.parametrize("title", ["Slokam + Sundari", "Sundari (ragam tanam kriti)", "Tanamide", "Pallavi gopala"])
def test_a_song_sung_with_an_improvisation_is_a_composition(title):
    assert not is_no_composition(title) and not is_only_form(title)


@given(st.text(max_size=400) | st.lists(st.sampled_from([*"()-:+/| ", "varnam", "RTP", "ela"])).map("".join))
def test_any_text_can_be_read(title):
    assert not is_only_form(title) or form_of(title) or is_no_composition(title)
