import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.matching.titles import LONGEST_KEY, Likeness, best_match, read_keys, title_keys

WORDS = st.sampled_from(["SrI", "rAma", "nannu", "pAlayAm", "kamalAmbikAyai", "O", "manasA", "bhajEham", "enduku"])


def likeness(title, other):
    return best_match(title_keys(title), title_keys(other)).likeness


@pytest.mark.parametrize(
    ("title", "other", "expected"),
    [
        ("Vaathaapi Ganapathim", "vAtApi gaNa patiM", Likeness.SAME),
        ("वातापि गणपतिं", "Vatapi Ganapatim", Likeness.SAME),
        ("வாதாபி கணபதிம்", "Vatapi Ganapatim", Likeness.SAME),
        ("Ninnukori (varnam)", "ninnu kOri", Likeness.SAME),
        ("(jananI) ninu vinA", "Janani ninnuvina", Likeness.SAME),
        ("(jananI) ninu vinA", "Ninnuvina", Likeness.SAME),
        ("Yevarura", "evarurA ninu vinA", Likeness.SAME_OPENING),
        ("Chintayamaa", "cintaya mA kanda", Likeness.SAME_OPENING),
        ("Marubalka", "mAru palkaga", Likeness.SAME_OPENING),
        ("Padmanabham", "padmanAbhaM namAmi", Likeness.SAME_OPENING),
        ("Padmanabham", "padmanAbham anisham", Likeness.SAME_OPENING),
        ("Brochevarevarura", "brOcEvArevurarA", Likeness.RESPELLED),
        ("Karuna ela rada", "karuNayEla rAdA", Likeness.RESPELLED),
        ("Sarasijanabha sodari", "sarasinAbha sOdari", Likeness.RESPELLED),
        ("Palinchu devi", "pAlincu dEvA", Likeness.OTHER_LAST_VOWEL),
        ("Somanatham", "sOmanAthAya namastE", Likeness.SIMILAR),
        ("sOmESvarAya", "sOmESvarENa", Likeness.SIMILAR),
        ("Varada varada varada", "varada varada vIrudE", Likeness.SIMILAR),
        ("sOmAmbAM", "sOmAmbikayA rakshitOham", Likeness.SIMILAR),
        ("sundarESvara", "sundarESvarAya namastE", Likeness.SIMILAR),
        ("navaratna vallIM", "navaratna lingam", Likeness.SIMILAR),
        ("mA bharata", "mA baharata", Likeness.SIMILAR),
        ("Varnam Sundari - lyrics and meaning", "Sundari (varNa)", Likeness.SAME),
        ("gaurI patiM", "gaurI vatiM", Likeness.SIMILAR),
        ("SrI sOma nAthaM", "sOma nAthaM", Likeness.SIMILAR),
        ("Nagumomu", "Nannu brova", Likeness.UNLIKE),
        ("সোনার তরী", "সোনার তরী", Likeness.SAME),
        ("সোনার তরী", "আকাশ ভরা", Likeness.UNLIKE),
        ("???", "Nagumomu", Likeness.UNLIKE),
    ],
)
def test_likeness(title, other, expected):
    assert likeness(title, other) == likeness(other, title) == expected


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Nagumomu", ""),
        ("Nagumomu II", "2"),
        ("Nagumomu (IV)", "4"),
        ("Nagumomu-2", "2"),
        ("Nagumomu (version 02)", "2"),
        ("Nagumomu (another version)", "version"),
    ],
)
def test_numbers_and_versions_are_kept_apart_from_the_sounds(title, expected):
    assert read_keys(title).numbering == expected
    assert title_keys(title) == title_keys("Nagumomu")


@given(st.lists(WORDS, min_size=1, max_size=4), st.lists(WORDS, max_size=3))
def test_a_title_cut_at_any_word_is_the_opening_of_the_whole(opening, rest):
    assert likeness(" ".join(opening), " ".join(opening + rest)) >= Likeness.SAME_OPENING


@given(st.text(max_size=400), st.text(max_size=30))
def test_any_text_has_short_keys_and_matches_the_same_in_either_order(title, other):
    assert all(0 < len(key) <= LONGEST_KEY + 1 for key in title_keys(title))
    assert likeness(title, title) == Likeness.SAME
    assert best_match(title_keys(title), title_keys(other)) == best_match(title_keys(other), title_keys(title))
