from collections import Counter, defaultdict

import pytest

from catalog.matching.names import NameIndex, lookup_keys
from catalog.vocabulary.scales import melakarta_notes, melakarta_scale
from tests.support.vocabulary import ENTRIES, KINDS, resolved, shipped_names

RAGAS = {entry.name: entry for entry in ENTRIES if entry.kind == "raga"}


@pytest.mark.parametrize(
    ("name", "notes"),
    [
        ("Kanakangi", "S R1 G1 M1 P D1 N1"),
        ("Mayamalavagowla", "S R1 G3 M1 P D1 N3"),
        ("Kharaharapriya", "S R2 G2 M1 P D2 N2"),
        ("Kalyani", "S R2 G3 M2 P D2 N3"),
        ("Rasikapriya", "S R3 G3 M2 P D3 N3"),
    ],
)
def test_melakarta_scales(name, notes):
    arohana, avarohana = melakarta_scale(RAGAS[name].details["melakarta"])
    assert arohana.split() == avarohana.split()[::-1] == [*notes.split(), "S"]


def test_there_are_72_different_melakartas():
    numbers = [raga.details["melakarta"] for raga in RAGAS.values() if "melakarta" in raga.details]
    assert numbers == list(range(1, 73))
    assert len(set(map(melakarta_notes, numbers))) == 72


def test_a_janya_fits_its_parent_or_is_marked_as_borrowing():
    misfits = []
    for raga in RAGAS.values():
        if "parent" in raga.links and not raga.details["borrows_notes"]:
            notes = set(f"{raga.details['arohana']} {raga.details['avarohana']}".split())
            if not notes <= set(melakarta_notes(RAGAS[raga.links["parent"]].details["melakarta"])):
                misfits.append(raga.name)
    assert misfits == []


def test_what_is_marked_as_cross_checked_is_there():
    for raga in RAGAS.values():
        assert raga.checked in ("", "name", "parent", "scale")
        assert raga.checked != "parent" or "parent" in raga.links
        assert raga.checked != "scale" or raga.details["arohana"]
    assert RAGAS["Chayanata"].links["parent"] == "Vagadhishwari"
    assert all(RAGAS[name].details["arohana"] for name in ("Huseni", "Sindhubhairavi"))


def test_no_raga_is_taken_for_another_when_the_vocabulary_lacks_it():
    """But for the few pairs that differ only as two spellings of one name do."""
    names = [name for name in shipped_names("raga") if name.scope is None]
    keys = {name: lookup_keys("raga", name.text) for name in names}
    sharing = defaultdict(set)
    for name in names:
        for key in keys[name]:
            sharing[key].add(name)
    confused = set()
    for name in names:
        others = {other for key in keys[name] for other in sharing[key] if other.term != name.term}
        if match := NameIndex("raga", others).match(name.text):
            confused.add(frozenset((name.term, match.term)))
    assert {" / ".join(sorted(pair)) for pair in confused} == {
        "Kalavathi / Kalavati",
        "Kafi / Kapi",
        "Kanada / Kannada",
        "Gaud Malhar / Gaudamalhar",
    }


def test_links_and_scopes_name_shipped_entries():
    composers = {entry.name for entry in ENTRIES if entry.kind == "composer"}
    assert {name for raga in RAGAS.values() for name in raga.links.values()} <= RAGAS.keys()
    assert {scope for raga in RAGAS.values() for _, scope in raga.aliases if scope} <= composers
    assert RAGAS["Chamaram"].links["counterpart"] == "Shanmukhapriya"


@pytest.mark.parametrize("kind", KINDS)
def test_every_name_and_alias_resolves_to_its_own_entry(kind):
    names = shipped_names(kind)
    assert [name for name in names if resolved(kind, name.text, name.scope) != name.term] == []
    assert max(Counter((name.text, name.scope) for name in names).values()) == 1


@pytest.mark.parametrize("kind", KINDS)
def test_no_alias_is_a_regular_spelling(kind):
    names = shipped_names(kind)
    for alias in names:
        if alias.text != alias.term and alias.scope is None:
            others = [name for name in names if name.term == alias.term and name != alias]
            match = NameIndex(kind, others).match(alias.text)
            assert match is None or match.confidence < 0.9, alias
