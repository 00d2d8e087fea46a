import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog.models import Krithi
from imports.duplicates import UnsavedSong, find_candidates
from imports.review.approving import approve
from tests.support.rows import song, stage

pytestmark = pytest.mark.django_db
BLOG = "https://thyagaraja-vaibhavam.blogspot.com"


def levels(title, composer="Thyagaraja", ragas=("Kalyani",), among=None, **details):
    (matches,) = find_candidates([UnsavedSong(title, composer, ragas, **details)], among=among)
    return {match.id: match.level for match in matches}


def test_names_as_typed_or_as_entries_find_rows_and_krithis():
    krithi, row = stage(song("Sundara vadana suguna"), song("Ela rava manasa"))
    approve(row_id=krithi.pk, user=None)
    assert levels("Sundhara Vadhana") == {krithi.pk: "strong"}
    assert levels("Ela rava manasa", row.composer_id, [row.raga_id]) == {row.pk: "strong"}
    assert levels("Ela rava manasa", ragas=["Todi"]) == {row.pk: "possible"}
    assert levels("Ela rava manasa", among=Krithi.objects.all()) == {}
    assert levels("Sundara vadana", among=Krithi.objects.filter(state="published")) == {}


def test_a_typed_raga_cell_is_read_as_a_list_would_be():
    (row,) = stage(song("Sundara vadana", "Ragamalika"))
    assert levels("Sundara vadana", ragas=["raagamaalika"]) == {row.pk: "strong"}


def test_a_runner_up_casts_doubt_unless_it_is_not_to_be_shown():
    one, two = stage(song("Sundara vadana suguna", url=f"{BLOG}/a"), song("Sundara vadana mukunda", url=f"{BLOG}/b"))
    approve(row_id=one.pk, user=None)
    assert levels("Sundara vadana") == {one.pk: "possible", two.pk: "possible"}
    assert levels("Sundara vadana", among=Krithi.objects.all()) == {one.pk: "strong"}


def test_many_songs_cost_the_same_few_reads():
    stage(song("Sundara vadana suguna"))
    with CaptureQueriesContext(connection) as queries:
        found = find_candidates([UnsavedSong("Sundara vadana", "Tyagaraja", ["Kalyani"])] * 50)
    assert [len(matches) for matches in found] == [1] * 50
    assert [query["sql"].split()[0] for query in queries] == ["SELECT"] * 3
