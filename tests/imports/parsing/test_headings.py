import pytest

from imports.parsing.headings import read_heading, read_raga
from imports.parsing.markup import Line

SPELLINGS = {
    ("pallavi", None): "pallavi|Pallavi:|PALLAVI -|[Pallavi]|पल्लवि|पलल्लवि|பல்லவி|పల్లవి|ಪಲ್ಲವಿ|പല്ലവി|P|प.",
    ("anupallavi", None): "anupallavi|Anu Pallavi|anu-pallavi|अनुपल्लवि|அனுபல்லவி|அநுபல்லவி|అనుపల్లవి|AP:|ಅ.",
    ("charanam", None): "caraNam|Charanam|caraṇaṁ|caraNamu|caraNams|चरणम्|चरणं|चरनम्|சரணம்|சரனம்|చరణం|ಚರಣ|ചരണമ്"
    "|சரணங்கள்|ചരണങ്ങൾ|ಚರಣಗಳು",
    (
        "charanam",
        2,
    ): "caraNam 2|caraNam2|Charanam - 2|Charanam II|caraNam (2)|caraNam: 2|2. caraNam|saraNam 2|चरणम् २|C2",
    ("samashti_charanam", None): "samashTi caraNam|Samasti Charanam|समष्टि चरणम्|ஸமஷ்டி சரணம்|సమష్టి చరణమ్",
    ("madhyama_kala", None): "(madhyama kAla sAhityam)|Madhyamakalam:|(मध्यम काल साहित्यम्)|(மத்4யம கால ஸாஹித்யம்)",
    ("swara_sahitya", 4): "svara sAhitya 4|Swara Sahityam 4|svara sAhitya 4(A)|ஸ்வர ஸாஹித்ய 4|स्व4.|స్వ4(A).|S4",
    ("chittaswaram", None): "ciTTa svaram|Chittai Swaram|muktAyi svaram|ettugaDa svarams|चिट्ट स्वरम्",
    ("verse", None): "SlOkam|viruttam|(noTTu svara sAhityam)",
}


@pytest.mark.parametrize(("meaning", "spellings"), SPELLINGS.items())
def test_headings_in_every_spelling(meaning, spellings):
    for spelling in spellings.split("|"):
        heading = read_heading(Line(spelling))
        assert heading and (heading.kind, heading.number, heading.text) == (*meaning, ""), spelling


@pytest.mark.parametrize(
    "text",
    [
        *("caraNam bhava tAraNambu", "SaraNam", "caraNamE", "pallava pAda", "sItAya", "pallavi pADE vELa"),
        *(
            "a A i I",
            "S sh s h",
            "P D N S",
            "(A)",
            "apa jaya",
            "P , M G R",
            "ச3 - ஜ",
            "ப4 வர",
            "स्वप्न लोक",
            "A: S R2 G3",
        ),
    ],
)
def test_look_alikes_are_not_headings(text):
    assert read_heading(Line(text)) is None


@pytest.mark.parametrize(
    "text", ["pallavi: dEva dEva", "Pallavi - dEva dEva", "caraNam 1. dEva dEva", "(madhyama kAlam) dEva dEva"]
)
def test_words_can_follow_a_heading(text):
    assert read_heading(Line(text)).text == "dEva dEva"


@pytest.mark.parametrize(
    ("text", "raga", "in_any_song"),
    [
        ("1. SrI rAgaM", "SrI", True),
        ("12. SrI ranjani rAgaM", "SrI ranjani", True),
        ("2. ஆரபி4 ராக3ம்", "ஆரபி4", True),
        ("raagam: kaapi", "kaapi", True),
        ("rAgam: kApi, tALam: Adi", "kApi", True),
        ("vilOma - nATa rAgaM", "nATa", False),
        ("नाट रागं", "नाट", False),
        ("(rAga kApi)", "kApi", False),
        ("rAga sudhA rasa", None, False),
    ],
)
def test_raga_lines(text, raga, in_any_song):
    assert read_raga(text, ragamalika=True) == raga
    assert read_raga(text, ragamalika=False) == (raga if in_any_song else None)
