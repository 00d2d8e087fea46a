import pytest

from imports.parsing import NotAKrithi
from tests.support.krithi_pages import karnatik, sections

SONG = "pallavi<p>dEva\ndEva<p>anupallavi<p>pAvana<br>(dEva)<br>caraNam 1<p>rAma<p>hari<br>caraNam 2<p>kAma"
SECTIONS = ["pallavi: dEva dEva", "anupallavi: pAvana / (dEva)", "charanam 1: rAma / hari", "charanam 2: kAma"]


def test_a_whole_page():
    post = karnatik(
        f"{SONG}<hr><b>Meaning (courtesy a reader):</b><br>pallavi: O Lord of all!"
        "<hr><b>Notation:</b><br>pallavi<br>s r g"
        "<hr><b>Other information:</b> Sung often.<hr><b>Tamil script:</b><pre>பல்லவி\nதேவ தேவ\n\nஅனுபல்லவி\nபாவன (தேவ)\n"
        "சரணம் 1\nராம ஹரி\nசரணம் 2\nகாம</pre>"
    )
    assert (post.title, post.raga, post.tala) == ("dEva dEva", "tODi", "aadi")
    assert (post.composer, post.language, post.meaning) == ("Tyaagaraaja", "Telugu", "pallavi: O Lord of all!")
    assert sections(post) == SECTIONS
    assert sections(post, "tamil")[-1] == "charanam 2: காம"
    assert post.warnings == []


@pytest.mark.parametrize(
    "ending",
    [
        "",
        "<p>pallavi",
        "<hr>Sung by many",
        "<hr>Explanation:<p>caraNam 1<br>dEva means god",
        "<p>Meaning: pallavi: O Lord<p>caraNam 1: O Rama",
        "<p>Other information: A favourite<p>caraNam 3<br>unsung",
        "<hr>Meaning:<p>பல்லவி<br>தேவனே",
    ],
)
def test_nothing_after_the_lyric_leaks(ending):
    post = karnatik(SONG + ending)
    assert (sections(post), list(post.lyrics)) == (SECTIONS, ["latin"])


def test_an_empty_credit_stays_unknown():
    assert karnatik(SONG, language="").language is None


def test_a_repeat_of_the_pallavi_does_not_end_the_song():
    post = karnatik("pallavi<p>dEva<p>caraNam 1<p>rAma<p>pallavi<p>caraNam 2<p>hari<br>(pallavi)")
    assert sections(post) == ["pallavi: dEva", "charanam 1: rAma", "charanam 2: hari / (pallavi)"]


def test_credits_repeated_in_the_lyric_are_skipped():
    post = karnatik("pallavi<p>dEva. rAgA: tODi. Adi tALA. Tyagaraja.<p>1: dEva dEva<p>caraNam 2<p>hari")
    assert sections(post) == ["pallavi 1: dEva dEva", "charanam 2: hari"]


def test_a_varnam_keeps_its_swaras():
    post = karnatik("pallavi<p>dEva<p>muktAyi svaram<p>P , M G R<p>S R2 G M<p>caraNam<p>hari<p>svaram 1<p>P D N S")
    assert sections(post)[1:] == ["chittaswaram: P , M G R / S R2 G M", "charanam: hari", "chittaswaram 1: P D N S"]


def test_a_ragamalika_with_scales():
    post = karnatik(
        "pallavi<p>raagam: kaapi<br>22 kharaharapriya janya<br>Aa: S R2 M1<br>Av: S N2 D2<p>dEva"
        "<p>caraNam 1 (sAma)<p>rAma<p>caraNam 2: sindhu bhairavi<p>hari",
        raga="raagamaalika",
    )
    assert post.ragas == ["kaapi", "sAma", "sindhu bhairavi"]
    assert sections(post) == ["pallavi: dEva", "charanam 1: rAma", "charanam 2: hari"]


def test_a_bhajan_without_headings_is_read_with_a_warning():
    post = karnatik("main to is jag mE<br>hari hari")
    assert sections(post) == ["verse: main to is jag mE / hari hari"]
    assert "no section headings" in post.warnings[0]


def test_an_english_song_is_not_taken_for_remarks():
    assert sections(karnatik("pallavi<p>you are the lord of all", language="English")) == [
        "pallavi: you are the lord of all"
    ]


def test_a_variation_does_not_end_the_lyric():
    post = karnatik("pallavi<p>dEva<p>Variation: dEvA<p>caraNam<p>rAma")
    assert (sections(post), post.variants) == (["pallavi: dEva", "charanam: rAma"], ["dEvA"])


def test_a_lyric_cut_short_by_other_matter_is_reported():
    assert "incomplete" in karnatik("pallavi<p>dEva<p>Notation:<p>s r g<p>caraNam<p>rAma").warnings[0]


def test_tamil_with_more_lines_than_latin_loses_none():
    post = karnatik("pallavi<p>rAma<hr>Tamil:<p>பல்லவி<br>ராம<p>காம ஜனக ராம ராம ஹரி ஹரி")
    assert sections(post, "tamil") == ["pallavi: ராம / காம ஜனக ராம ராம ஹரி ஹரி"]
    assert "far longer in Tamil" in post.warnings[0]


def test_a_second_version_is_reported():
    assert "second version" in karnatik(f"{SONG}<p>pallavi<p>dEvA dEvA").warnings[0]


@pytest.mark.parametrize("song", ["", "pallavi<p>anupallavi<p>caraNam", "pallavi<p>Lyrics not available"])
def test_credits_without_a_lyric_are_no_success(song):
    with pytest.raises(NotAKrithi, match="No lyric"):
        karnatik(song)


@pytest.mark.parametrize("name", ["viruttam", "shlOkam", "padyam"])
def test_a_verse_before_the_pallavi_does_not_hide_the_song(name):
    post = karnatik(f"{name}<p>kAyEna vAcA<p>{SONG}")
    assert (sections(post), post.warnings) == (["verse: kAyEna vAcA", *SECTIONS], [])


def test_a_numbered_pallavi_is_no_second_version():
    assert sections(karnatik("pallavi 1<p>dEva<p>pallavi 2<p>rAma")) == ["pallavi 1: dEva", "pallavi 2: rAma"]


@pytest.mark.parametrize(
    ("song", "expected"),
    [
        ("pallavi dEva<p>anupallavi hara<p>caraNam rAma", ["pallavi: dEva", "anupallavi: hara", "charanam: rAma"]),
        (
            "pallavi<p>dEva<p>caraNam 1 rAma<br>caraNam 2 hari",
            ["pallavi: dEva", "charanam 1: rAma", "charanam 2: hari"],
        ),
        (
            "pallavi<p>pallavi pADi<p>caraNam nIvE<p>pallavi dEva",
            ["pallavi: pallavi pADi / caraNam nIvE / pallavi dEva"],
        ),
        ("caraNam caraNam rAma<br>tamizh<br>hari", ["verse: caraNam caraNam rAma / tamizh / hari"]),
    ],
)
def test_headings_that_run_into_the_words_are_told_from_words(song, expected):
    assert sections(karnatik(song)) == expected


@pytest.mark.parametrize("remark", ["<a href='/play'>Listen</a>", "*or kAmA", "Alternate version:"])
def test_a_closing_remark_is_left_out_and_reported(remark):
    post = karnatik(f"{SONG}<p>{remark}")
    assert (sections(post), "left out" in post.warnings[0]) == (SECTIONS, True)


def test_less_usual_headings():
    post = karnatik(
        "pallavi<p>dEva<br>(tiSra gati)<br>hara (nIvE gati)<p>jati<p>tA ki Ta<p>Additional caraNam<p>rAma"
        "<hr>Tamil:<p>எடுப்பு<br>தேவ<p>தொடுப்பு<br>ஹர<p>முடிப்பு<br>ராம"
    )
    assert sections(post) == ["pallavi: dEva / hara (nIvE gati)", "solkattu: tA ki Ta", "charanam: rAma"]
    assert sections(post, "tamil") == ["pallavi: தேவ", "anupallavi: ஹர", "charanam: ராம"]


def test_a_ragamalika_with_bare_raga_names():
    post = karnatik(
        "pallavi<p>(kaapi)<br>dEva<p>caraNam 1 - raagam sAma<p>rAma<br>(dEva)<p>caraNam 2<p>sindhu bhairavi: hari",
        raga="raagamaalika",
    )
    assert post.ragas == ["kaapi", "sAma", "sindhu bhairavi"]
    assert sections(post) == ["pallavi: dEva", "charanam 1: rAma / (dEva)", "charanam 2: hari"]
