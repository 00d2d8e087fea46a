import pytest

from catalog.models import Krithi
from imports.models import Candidate, ImportedKrithi
from imports.review.strong_merges import merge_all_strong, plan_merges
from tests.support.review import as_shown, catalogued, fresh, picture, take_back
from tests.support.rows import song, stage

pytestmark = pytest.mark.django_db
TITLE = "Manasuloni marmamu"


def copies(raga, *sites, composer="Tyagaraja"):
    return [song(TITLE, raga, composer, url=f"https://{site}.example/1") for site in sites]


def merged():
    """Does a bulk merge, which must do what its preview said, and leave nothing for a second one."""
    rows = ImportedKrithi.objects.all()
    promised = plan_merges(rows).counts
    job = merge_all_strong(rows=rows, user=None)
    assert job.outcomes == promised and not plan_merges(rows).outcomes
    return job


def statuses(rows):
    return sorted(fresh(row).status for row in rows)


def test_a_doubtful_copy_stays_pending_and_does_not_hold_back_the_plain_ones():
    *plain, doubtful = stage(*copies("Hindolam", "a", "b"), *copies("Varamu", "c"))
    before = picture()
    job = merged()
    assert (statuses(plain), statuses([doubtful])) == (["approved", "merged"], ["pending"])
    assert Candidate.objects.get(song=doubtful.pk).other == Krithi.objects.get().pk
    take_back(job)
    assert picture() == before


def test_of_two_sets_of_copies_that_may_be_one_song_only_one_is_approved():
    rows = stage(*copies("Hindolam", "a", "b"), *copies("Varamu", "c", "d"))
    merged()
    assert statuses(rows) == ["approved", "merged", "pending", "pending"]
    assert (as_shown(Krithi.objects.get().pk)["ragas"], statuses(rows[2:])) == (["Hindolam"], ["pending"] * 2)


@pytest.mark.parametrize(("raga", "composer"), [("Hinolam", "Tyagaraja"), ("Hindolam", "")])
def test_a_row_that_cannot_become_a_krithi_follows_its_copies_in_the_same_merge(raga, composer):
    rows = stage(*copies("Hindolam", "a", "b"), *copies(raga, "c", composer=composer))
    merged()
    assert statuses(rows) == ["approved", "merged", "merged"]
    assert as_shown(Krithi.objects.get().pk)["ragas"] == ["Hindolam"]


@pytest.mark.parametrize(
    ("raga", "composer", "status"),
    [
        ("Hinolam", "Tyagaraja", "merged"),
        ("Qwertini", "Tyagaraja", "pending"),
        ("Hindolam / Qwertini", "Tyagaraja", "pending"),
        ("Hinolam", "Qwerty Iyer", "pending"),
    ],
)
def test_an_unknown_name_joins_a_krithi_only_if_it_is_its_raga_misspelt(raga, composer, status):
    [krithi] = catalogued(song(TITLE, "Hindolam"))
    rows = stage(*copies(raga, "a", composer=composer))
    merged()
    assert (statuses(rows), as_shown(krithi.pk)["ragas"]) == ([status], ["Hindolam"])
