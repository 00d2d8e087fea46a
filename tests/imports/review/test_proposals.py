import pytest

from catalog.editing import edit_krithi
from catalog.errors import Refusal
from catalog.history.journal import acting
from catalog.merging.krithis import merge_krithis
from catalog.models import Action, Krithi, Lyric
from imports.models import Proposal, RowLyric
from imports.review.approving import approve
from imports.review.correcting import correct
from imports.review.late_lyrics import fill_missing_lyrics
from imports.review.merging import merge
from imports.review.proposals import accept, accept_many, describe, dismiss, propose
from imports.work.jobs import start_job
from tests.support.review import as_shown, catalogued, fresh, lyric, rows_of, take_back, term
from tests.support.rows import song, stage

pytestmark = pytest.mark.django_db


def listed(krithi, **cells):
    row = fresh(krithi)
    return propose("manifest", {row: {"listed": row.listed | cells}})


def only_proposal():
    return Proposal.objects.get(status="open")


def test_a_proposal_reads_plainly_is_made_once_and_updates_row_and_krithi():
    [krithi] = catalogued(song("Nagumomu", "Kalyani"))
    assert [listed(krithi, title="Nagumomu ganaleni", ragas=["Abheri"], tala="Adi") for _ in range(2)] == [1, 0]
    proposal = only_proposal()
    assert describe([proposal])[proposal.pk] == [
        ("Title", "Nagumomu", "Nagumomu ganaleni", False),
        ("Tala", "", "Adi", False),
        ("Raga", "Kalyani", "Abheri", False),
    ]
    assert as_shown(krithi.pk)["ragas"] == ["Kalyani"]
    assert accept(proposal_id=proposal.pk, user=None)
    assert accept(proposal_id=proposal.pk, user=None) is None
    shown, row = as_shown(krithi.pk), fresh(krithi)
    assert (shown["titles"], shown["ragas"], shown["tala"]) == (["Nagumomu ganaleni"], ["Abheri"], "Adi")
    assert (row.title, row.raga.name, krithi.pages.get().raga_text) == ("Nagumomu ganaleni", "Abheri", "Abheri")


@pytest.mark.parametrize("overwrite", [False, True])
def test_a_curators_own_values_stay_unless_overwriting_is_asked_for(overwrite):
    [krithi] = catalogued(song("Nagumomu", lyrics=lyric("nagumomu")))
    edit_krithi(krithi_id=krithi.pk, user=None, values={"tala": term("tala", "Adi")}, lyrics=lyric("mine"))
    tamil = lyric("நகுமோமு", script="tamil")
    propose("page", {fresh(krithi): {"scraped": {"tala": "Misra Chapu"}, "lyrics": lyric("theirs") | tamil}})
    proposal = only_proposal()
    curated = {difference.label: difference.curated for difference in describe([proposal])[proposal.pk]}
    assert curated == {"Tala": True, "Latin lyric": True, "Tamil lyric": False}
    accept(proposal_id=proposal.pk, user=None, overwrite=overwrite)
    tala, words = ("Misra Chapu", "theirs") if overwrite else ("Adi", "mine")
    assert (Krithi.objects.get().tala_id, as_shown(krithi.pk)["lyrics"]) == (term("tala", tala), lyric(words) | tamil)


def test_an_unknown_raga_is_not_accepted_and_a_dismissed_change_does_not_return():
    [krithi] = catalogued(song("Nagumomu"))
    listed(krithi, ragas=["Qwertini"])
    with pytest.raises(Refusal, match="Qwertini"):
        accept(proposal_id=only_proposal().pk, user=None)
    dismiss(proposal_id=only_proposal().pk, user=None)
    assert listed(krithi, ragas=["Qwertini"]) == 0


def test_proposals_from_two_manifests_both_take_effect():
    [krithi] = catalogued(song("Nagumomu"))
    listed(krithi, tala="Adi")
    listed(krithi, title="Nagumomu ganaleni")
    ids = Proposal.objects.values_list("pk", flat=True)
    job = start_job(handler=accept_many, ids=ids, user=None, verb="accept", summary="Accepted")
    assert job.outcomes == {"accepted": 2}
    assert (as_shown(krithi.pk)["titles"], as_shown(krithi.pk)["tala"]) == (["Nagumomu ganaleni"], "Adi")


def fill(*arrivals):
    for row, words in arrivals:
        RowLyric.objects.update_or_create(id=row.pk, defaults={"scraped": words, "meaning": "A smiling face"})
        rows_of(row).update(scraped={"tala": "Adi"}, page="read")
    with acting(user=None, verb="backfill", summary="Fetched missing lyrics") as journal:
        return fill_missing_lyrics([row.pk for row, _ in arrivals], journal=journal)


def test_a_late_lyric_completes_the_krithi_and_its_approval_can_still_be_undone():
    [krithi] = catalogued(song("Nagumomu"))
    assert fill((krithi, lyric("nagumomu"))) == {"given a lyric": 1}
    shown = as_shown(krithi.pk)
    assert (shown["lyrics"], shown["tala"], krithi.pages.get().meaning) == (lyric("nagumomu"), "Adi", "A smiling face")
    assert Action.objects.get(verb="backfill").touched_catalog
    take_back(Action.objects.get(verb="approve"))
    assert (Lyric.objects.count(), fresh(krithi).has_lyric) == (0, True)


def test_late_lyrics_of_two_pages_are_two_readings():
    [krithi] = catalogued(song("Nagumomu", url="https://a.example/1"))
    [row] = stage(song("Nagumomu", url="https://b.example/1"))
    merge(row_id=row.pk, into_id=krithi.pk, user=None)
    fill((krithi, lyric("first")), (row, lyric("second")))
    assert [(it.reading, it.sections[0]["text"]) for it in Lyric.objects.all()] == [(0, "first"), (1, "second")]


def test_a_late_page_adds_its_other_scripts_to_a_lyric_that_a_curator_typed():
    [row] = stage(song("Nagumomu"))
    correct(row_id=row.pk, user=None, lyrics=lyric("mine"))
    approve(row_id=row.pk, user=None)
    edit_krithi(krithi_id=row.pk, user=None, lyrics=lyric("mine, improved"))
    tamil = lyric("நகுமோமு", script="tamil")
    fill((row, lyric("theirs") | tamil))
    assert as_shown(row.pk)["lyrics"] == lyric("mine, improved") | tamil
    assert [reading.sections[0]["text"] for reading in Lyric.objects.filter(reading=1)] == ["theirs"]


def test_krithis_that_are_parted_again_each_have_the_lyric_that_came_while_they_were_one():
    first, second = catalogued(song("Nagumomu"), song("Endaro"))
    wrong = merge_krithis(krithi_id=first.pk, into_id=second.pk, user=None)
    fill((first, lyric("nagumomu")), (second, lyric("endaro")))
    take_back(Action.objects.get(verb="backfill"))
    take_back(wrong)
    assert [as_shown(it.pk)["lyrics"] for it in (first, second)] == [lyric("nagumomu"), lyric("endaro")]


def test_a_page_that_returns_to_a_dismissed_state_withdraws_what_it_said_in_between():
    [krithi] = catalogued(song("Nagumomu", lyrics=lyric("nagumomu")))
    dismissed, between = ({fresh(krithi): {"lyrics": lyric(words)}} for words in ("first", "second"))
    propose("page", dismissed)
    dismiss(proposal_id=only_proposal().pk, user=None)
    assert [propose("page", state) for state in (between, between, dismissed)] == [1, 0, 0]
    assert not Proposal.objects.filter(status="open").exists()
