import re

import pytest

from imports.parsing import page_from_feed, parse_page
from tests.support.krithi_pages import INTRODUCTION, SYAMA, TYAGARAJA, breaks, essay, sections

LATIN = (
    "<span>P</span> <sup>1</sup>dEva dEva\nnanu kAvavE\n\n<span>A</span> pAvana nAma (dEva)\n\n"
    "<span>C1</span> rAma rAma <sup>2</sup>ghana\nnIla varNa (dEva)\n\n"
    "<span>C2</span> kAma janaka\nvEga rAvE (dEva)\n\n"
)
PROSE = (
    "<b>Gist</b>\nO Lord! Please protect me.\n\n<b>Word-by-word Meaning</b>\n\n<span>P</span> O Lord (dEva)!\n\n"
    "Notes –\nVariations – (Pathanthara)\n<sup>2</sup> – ghana – ghanA.\n\nReferences –\nA book.\n\n"
)
DEVANAGARI = (
    "Devanagari\n\nऎ,कॆ.. - e,ke..(short);\n\nप. देव देव\nननु काववे\n\nअ. पावन नाम (देव)\n\n"
    "च1. राम राम घन\nनील वर्ण (देव)\n\nच2 काम जनक\nवेग रावे (देव)\n\n"
)
TAMIL = (
    "Tamil\n\nக,ச,ட - 2-ख छ ठ\n(ச3 - ஜ)\n\nப. தே<sup>3</sup>வ தே<sub>3</sub>வ\nநனு காவவே\n\nஅ. பாவன நாம (தே3வ)\n\n"
    "ச1. ராம ராம க4ன\nநீல வர்ண (தே3வ)\n\nச2. காம ஜனக\nவேக3 ராவே (தே3வ)\n\n"
)
TAMIL_PROSE = "தேவனே! என்னைக்\nகாப்பாயாக\n\n1. இராமா! கார்முகில்\nவண்ணனே\n\nகாமன் - மன்மதன்\n\n"
WHOLE = LATIN + PROSE + DEVANAGARI + TAMIL + TAMIL_PROSE + "Updated on 1 Jan 2010"


def test_a_whole_post():
    post = essay(WHOLE)
    assert (post.title, post.raga, post.tala, post.composer) == ("dEva dEva", "tODi", "Adi", "Thyagaraja")
    assert (post.form, post.language, post.ragas, post.warnings) == ("kRti", None, [], [])
    assert (post.meaning, post.variants) == ("O Lord! Please protect me.", ["ghana – ghanA."])
    assert sections(post) == [
        "pallavi: dEva dEva / nanu kAvavE",
        "anupallavi: pAvana nAma (dEva)",
        "charanam 1: rAma rAma ghana / nIla varNa (dEva)",
        "charanam 2: kAma janaka / vEga rAvE (dEva)",
    ]
    assert sections(post, "devanagari")[3] == "charanam 2: काम जनक / वेग रावे (देव)"
    assert sections(post, "tamil")[::3] == ["pallavi: தே3வ தே3வ / நனு காவவே", "charanam 2: காம ஜனக / வேக3 ராவே (தே3வ)"]


MARKUPS = {
    "div a line": lambda text: "".join(f"<div>{line or '<br>'}</div>" for line in text.split("\n")),
    "div a stanza": lambda text: "".join(f"<div>{breaks(part)}</div>" for part in text.split("\n\n")),
    "p a line": lambda text: "".join(f"<p>{line}</p>\n" for line in text.split("\n")),
    "p a stanza": lambda text: "".join(f"<P>{breaks(part)}" for part in text.split("\n\n")),
    "span a line": lambda text: "<BR>\r\n".join(f"<span>&nbsp;{line}</span>" for line in text.split("\n")),
    "pre": lambda text: f"<pre>{text}</pre>",
    "no blank lines": lambda text: breaks(text.replace("\n\n", "\n")),
    "plain markers": lambda text: breaks(re.sub("</?span>", "", text)),
    "no space after markers": lambda text: breaks(text.replace("</span> ", "</span>")),
    "no script labels": lambda text: breaks(re.sub("(Devanagari|Tamil)\n", "", text)),
}


@pytest.mark.parametrize("markup", MARKUPS)
def test_markup_does_not_change_the_lyric(markup):
    page = page_from_feed("Thyagaraja Kriti", MARKUPS[markup](INTRODUCTION + WHOLE))
    assert parse_page(page, TYAGARAJA).lyrics == essay(WHOLE).lyrics


@pytest.mark.parametrize(
    "prose",
    [
        "<hr>பல்லவி\nதேவனே! காப்பாய்\n\nசரணம் 1\nஇராமா!",
        "ப. தேவனே! காப்பாய்\n\nச1. இராமா!",
        "தேவனே! காப்பாய்\n\nஅ. புனிதனே!\n\nச1. இராமா!",
        "காமன் - மன்மதன்",
        "",
    ],
)
def test_tamil_prose_stays_out_however_it_is_headed(prose):
    post = essay(LATIN + TAMIL + prose)
    assert post.lyrics["tamil"] == essay(WHOLE).lyrics["tamil"]


def test_a_second_paragraph_of_tamil_lyric_is_kept():
    post = essay("pallavi\nrAma rAma\n\nkAma janaka\n\nTamil\nபல்லவி\nராம ராம\n\nகாம ஜனக\n\nஇராமா! மன்மதனின் தந்தையே!")
    assert sections(post, "tamil") == ["pallavi: ராம ராம / காம ஜனக"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("P rAma\nA rAjuni\n\nA sIta\n\nC hari", ["pallavi: rAma / A rAjuni", "anupallavi: sIta", "charanam: hari"]),
        ("P rAma\nA rAjuni\n\nC hari\n\nA vELa", ["pallavi: rAma / A rAjuni", "charanam: hari / A vELa"]),
        ("<b>P</b> rAma\n\nA rAjuni\n\n<b>A</b> sIta", ["pallavi: rAma / A rAjuni", "anupallavi: sIta"]),
        ("P rAma\n<span>A rAjuni</span>\n\nC hari", ["pallavi: rAma / A rAjuni", "charanam: hari"]),
        ("pallavi\nA daya\n\ncaraNam\nA vELa", ["pallavi: A daya", "charanam: A vELa"]),
        (
            "P rAma\nA sIta\nC1 hari\nC2 hara",
            ["pallavi: rAma", "anupallavi: sIta", "charanam 1: hari", "charanam 2: hara"],
        ),
        ("P rAma\n\nC1 tvac-\ncaraNam\nbhava", ["pallavi: rAma", "charanam 1: tvac- / caraNam / bhava"]),
        ("P rAma\n\ncaraNam\n1. hari\n\n2. hara", ["pallavi: rAma", "charanam 1: hari", "charanam 2: hara"]),
        ("rAma\n\nanupallavi\nsIta", ["pallavi: rAma", "anupallavi: sIta"]),
        ("C1 hari\n\nC2 hara", ["charanam 1: hari", "charanam 2: hara"]),
        ("P 1rAma² sIta[3]", ["pallavi: rAma sIta"]),
        (
            "P rAma\n<hr>svara sAhitya\n\nS1 hari\n<hr>S2 hara",
            ["pallavi: rAma", "swara_sahitya 1: hari", "swara_sahitya 2: hara"],
        ),
    ],
)
def test_markers_are_told_from_words(text, expected):
    assert sections(essay(text)) == expected


@pytest.mark.parametrize(
    ("sentence", "raga", "tala"),
    [
        ("In the kRti ‘rAga sudhA’ – rAga AndOLika, SrI tyAgarAja sings.", "AndOLika", None),
        ("In the kRti 'rAga sudhA' - rAga SrI (tALa Adi (2 kalai)), SrI tyAgarAja sings.", "SrI", "Adi (2 kalai)"),
        ("In this varNaM “rAga sudhA” – rAga SrI ranjani SrI tyAgarAja sings.", "SrI ranjani", None),
        ("In the kRti ‘rAga sudhA’ – rAga kEsari - kannaDa (k/cApu tALa), he sings.", "kEsari - kannaDa", "k/cApu"),
        ("In the kRti ‘rAga sudhA’ (rAga nATa) from the opera, he sings.", "nATa", None),
        ("In the kRti ‘rAga sudhA’ – rAga nATa – tALa miSra cApu, he sings.", "nATa", "miSra cApu"),
    ],
)
def test_the_introduction(sentence, raga, tala):
    post = essay("P rAma", introduction=f"{sentence}\n")
    assert (post.title, post.raga, post.tala) == ("rAga sudhA", raga, tala)


@pytest.mark.parametrize(
    ("title", "composer"),
    [
        ("Syama Sastry Kriti - Deva - Raga Todi", "Syama Sastry"),
        ("Deva - Todi Raga - Kovur Pancharatna Kriti", "Syama Sastri"),
    ],
)
def test_the_post_title_fills_in_for_a_missing_introduction(title, composer):
    post = parse_page(page_from_feed(title, "pallavi<br>dEva"), SYAMA)
    assert (post.title, post.raga, post.composer) == ("Deva", "Todi", composer)


@pytest.mark.parametrize(
    ("credit", "composer", "language"),
    [
        ("Thyagarja", "Tyagaraja", None),
        ("Thyagaraja Telugu", "Thyagaraja", "Telugu"),
        ("Subbaraya", "Subbaraya", None),
    ],
)
def test_the_credit_in_the_post_title(credit, composer, language):
    post = essay("P rAma", title=f"{credit} Kriti - Deva")
    assert (post.composer, post.language) == (composer, language)


def test_a_remark_is_left_out_and_reported():
    post = essay("P rAma\n\nC1 hari\n(This line is not given in some books)\nhara")
    assert sections(post)[1] == "charanam 1: hari / hara"
    assert post.warnings == ["This line was left out of the lyric: “(This line is not given in some books)”"]


def test_scripts_that_disagree_on_the_sections_are_reported():
    assert essay(LATIN + DEVANAGARI.replace("अ. ", "") + TAMIL).warnings == [
        "The scripts disagree on the sections: Devanagari has 1 pallavi, 2 charanam, "
        "but Latin has 1 pallavi, 1 anupallavi, 2 charanam."
    ]


def test_a_far_longer_section_is_reported():
    post = essay(LATIN + DEVANAGARI.replace("पावन नाम", "पावन नाम " * 4) + TAMIL)
    assert post.warnings == ["The anupallavi is far longer in Devanagari than in the other scripts."]


def test_a_gist_on_its_labels_line_stays_out():
    post = essay("P rAma\n\nC dEva\n\n<b>Gist</b> O Lord rAma!")
    assert (sections(post), post.meaning) == (["pallavi: rAma", "charanam: dEva"], "O Lord rAma!")
