import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.matching.cells import RagaCell, is_blank, read_raga_cell


@pytest.mark.parametrize(
    "text", ["", "  ", "?", "-", "—", "n/a", "N.A.", "Unknown", "(not known)", "Unknown raga", "Own/others"]
)
def test_placeholders_are_blank(text):
    assert is_blank(text)
    assert read_raga_cell(text) == RagaCell()


@pytest.mark.parametrize("text", ["Sri", "Neel", "Nata", "தோடி", "拉格", "2"])
def test_names_are_not_blank(text):
    assert not is_blank(text)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("kEdAra gauLa", ["kEdAra gauLa"]),
        ("tODi -", ["tODi"]),
        ("tODi / unknown", ["tODi"]),
        ("tODi?", ["tODi?"]),
        ("mukhAri - bhairavi", ["mukhAri", "bhairavi"]),
        ("mukhAri-bhairavi-mAnji", ["mukhAri", "bhairavi", "mAnji"]),
        ("Chamaram (Shanmukhapriya)", ["Chamaram", "Shanmukhapriya"]),
        ("Kapi or Ananda-bhairavi", ["Kapi", "Ananda-bhairavi"]),
        ("Kalika", ["Kalika"]),
        ("Newraga (incomplete)", ["Newraga"]),
        ("Newraga (29th mela (Shankarabharanam) janya)", ["Newraga"]),
    ],
)
def test_names_in_order_and_as_spelled(text, names):
    assert read_raga_cell(text) == RagaCell(tuple(names))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("rAga mAlikA", []),
        ("Raagamaalikai -", []),
        ("ராகமாலிகை", []),
        ("రాగమాలిక", []),
        ("Ragamalika (4 ragas)", []),
        ("rAgamAlika (incomplete)", []),
        ("chaturdasa rAgamAlikA", []),
        ("navarAgamAlikA", []),
        ("rAgamAlikA,shrI,Arabhi,shrI", ["shrI", "Arabhi", "shrI"]),
        ("Ragamalika: 1. Sri 2. Nata", ["Sri", "Nata"]),
        ("Sri → Nata (raga-malika)", ["Sri", "Nata"]),
    ],
)
def test_ragamalikas(text, names):
    assert read_raga_cell(text) == RagaCell(tuple(names), ragamalika=True)


@given(st.text() | st.lists(st.sampled_from(["raga", "malika", "Sri", "1.", *" ,-(/?"])).map("".join))
def test_every_name_is_a_piece_of_the_cell(text):
    assert all(name and name in text for name in read_raga_cell(text).names)
