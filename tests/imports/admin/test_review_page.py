import pytest

from catalog.editing import edit_krithi
from catalog.models import Action, Krithi
from imports.duplicates.candidates import mark_rows
from imports.models import Candidate, ImportedKrithi
from tests.support.review import as_shown, catalogued, fresh, lyric, term
from tests.support.rows import song, stage
from tests.support.tab import Tab

TITLES = ["Bantu reeti kolu", "Endaro mahanubhavulu", "Nagumomu ganaleni", "Sobhillu saptasvara"]
ROWS = "imports_importedkrithi_changelist"


def elsewhere(title, raga="Kalyani", **details):
    return song(title, raga, url=f"https://other.example/{title}/{raga}", **details)


def test_each_decision_leads_to_the_next_row_and_the_last_leads_home(tab):
    rows = stage(*map(song, TITLES))
    tab.open(ROWS).follow("Review these")
    assert (tab.title, "4 left in the list" in tab.text) == (TITLES[0], True)
    assert tab.press("Approve").title == TITLES[1]
    assert tab.press("Reject", reason="Not a krithi").title == TITLES[2]
    assert tab.press("Later").title == TITLES[3]
    assert tab.press("Approve").title == "Home"
    assert [fresh(row).status for row in rows] == ["approved", "rejected", "pending", "approved"]
    assert "Not a krithi" in tab.review(rows[1]).text
    assert tab.open(ROWS, query="?show=later").follow("Review these").title == TITLES[2]


@pytest.mark.parametrize(
    ("query", "expected"),
    [("", [0, 1, 2, 3]), ("?o=-1", [3, 2, 1, 0]), ("?q=nagumomu", [2]), ("?show=blocked", [1, 3])],
)
def test_the_queue_is_the_list_that_the_curator_came_from(tab, query, expected):
    stage(*(song(title, raga) for title, raga in zip(TITLES, ["Todi", "Todi - Mohanam"] * 2, strict=True)))
    tab.open(ROWS, query=query).follow("Review these")
    seen = []
    while tab.title != "Home":
        seen.append(TITLES.index(tab.title))
        tab.press("Reject")
    assert seen == expected


@pytest.mark.parametrize("query", ["", "?o=5", "?o=-5"])
def test_skipping_visits_rows_that_sort_alike_once_each_and_starts_again(tab, query):
    stage(*(song("Jaya mangalam", composer=composer) for composer in ("Tyagaraja", "Syama Sastri", "Swathi Thirunal")))
    tab.open(ROWS, query=query).follow("Review these")
    seen = [tab.url, *(tab.follow("Skip").url for _ in range(3))]
    assert len(set(seen)) == 3 and seen[0] == seen[3]


def test_undo_returns_to_the_row(tab):
    first, _ = stage(*map(song, TITLES[:2]))
    assert tab.review(first).press("Approve").press("Undo").title == TITLES[0]
    assert fresh(first).status == "pending" and not Krithi.objects.exists()


def test_one_row_can_be_taken_out_of_a_bulk_approval(tab):
    first, _ = catalogued(*map(song, TITLES[:2]))
    tab.review(first).press("Undo this decision")
    assert [krithi.title for krithi in Krithi.objects.all()] == [TITLES[1]]


def test_a_candidate_is_shown_with_its_evidence_and_merged_with_the_curators_choice(tab):
    (krithi,) = catalogued(song("Manasuloni marmamu", "Hindolam"))
    (row,) = stage(elsewhere("manasulOni marmamulu telusukO", "Varamu", tala="Adi"))
    tab.review(row)
    assert {"telusukO", "Varamu", "Hindolam"} <= set(tab.texts("//mark"))
    assert "The ragas differ" in tab.texts("//li[@class='doubt']")[0]
    tab.press("Merge", **{"take-ragas": "other"})
    assert (as_shown(krithi.pk)["ragas"], as_shown(krithi.pk)["tala"]) == (["Varamu"], "Adi")


def test_not_a_duplicate_leaves_the_row_ready_and_approving_as_new_closes_the_pair(tab):
    catalogued(*map(song, TITLES[:2]))
    first, second = stage(*map(elsewhere, TITLES[:2]))
    assert tab.review(first).press("Not a duplicate").title == TITLES[1]
    assert not tab.page.xpath("//*[@data-key='a']")
    tab.press("Approve as new")
    assert (fresh(first).status, fresh(first).duplicate) == ("pending", "")
    assert fresh(second).status == "approved" and not Candidate.objects.exists()


def test_dismissing_one_of_several_candidates_stays_on_the_row(tab):
    (row, *_) = stage(*(elsewhere("Manasuloni marmamu", raga) for raga in ("Todi", "Varamu", "Hindolam")))
    assert tab.review(row).press("These differ").url.endswith(f"{row.pk}/change/")
    assert Candidate.objects.filter(song=row.pk).count() == 1


def test_a_row_can_be_merged_into_a_song_that_was_no_candidate(tab):
    (krithi,) = catalogued(song(TITLES[0]))
    (row,) = stage(elsewhere(TITLES[1]))
    tab.open("imports_importedkrithi_merge", row.pk, query="?q=bantu riti").follow(TITLES[0]).press("Merge")
    assert fresh(row).krithi == krithi


def test_one_click_settles_competing_ragas(tab):
    (row,) = stage(song(TITLES[0], "Todi - Mohanam"))
    assert tab.review(row).texts("//button[@disabled]") == ["Approve A"]
    tab.press("Mohanam").press("Approve")
    assert as_shown(row.pk)["ragas"] == ["Mohanam"]


def test_a_spelling_is_taught_in_place_for_every_row(tab):
    rows = stage(*(song(title, "Kalyanee bis") for title in TITLES[:2]))
    answer = tab.review(rows[0]).page.xpath("//input[@type='radio']")[0].name
    tab.press("Save the answer", **{answer: term("raga", "Kalyani")})
    assert [fresh(row).raga.name for row in rows] == ["Kalyani"] * 2


def test_a_correction_changes_only_what_was_edited_and_keeps_the_queue(tab):
    (row,) = stage(song(TITLES[0], "Todi - Mohanam", lyrics=lyric("bantu reeti", "roma\ncamanu")))
    tab.open(ROWS, query="?show=blocked").follow("Review these").follow("Edit")
    tab.press("Save", title="Bantu riti", **{"lyrics-latin-text": ["bantu riti", "roma\r\ncamanu"]})
    assert fresh(row).edits == {"title": "Bantu riti"} and "blocked" in tab.url
    assert tab.texts("//p[@class='lyric']") == ["bantu riti", "roma camanu"]


@pytest.mark.parametrize("button", ["Approve", "Reject", "Merge", "Not a duplicate"])
def test_a_decision_on_a_page_that_another_curator_overtook_is_refused(tab, button):
    catalogued(song(TITLES[0]))
    (row,) = stage(elsewhere(TITLES[0]))
    tab.review(row)
    Tab(name="second").review(row).follow("Edit").press("Save", language="Telugu")
    assert "last change was by second: Corrected" in tab.press(button).said
    assert (fresh(row).status, fresh(row).duplicate) == ("pending", "strong")


def test_a_viewer_reads_everything_and_is_offered_nothing(db):
    (krithi,) = catalogued(song(TITLES[0]))
    rows = stage(elsewhere(TITLES[0], "Todi - Kalyani"), song(TITLES[1], "Kalyanee bis"))
    viewer = Tab("Viewer")
    assert "The titles sound the same" in viewer.review(rows[0]).text
    assert [viewer.review(record).buttons for record in (*rows, krithi)] == [["Next S"], ["Next S"], []]
    assert viewer.review(rows[0]).follow("Next").title == TITLES[1]
    for page in ("mention", "candidate", "source", "resolution"):
        assert viewer.open(f"imports_{page}_changelist").buttons == []
    assert viewer.open("index").buttons == viewer.open("imports_batch_change", rows[0].batch_id).buttons == []


def test_a_cell_that_manifest_and_page_share_is_quoted_once(tab):
    (row,) = stage(song("Gandhamu", "Todi - Mohanam", scraped={"raga": "Todi - Mohanam"}))
    assert "Competing ragas: “Todi - Mohanam” names more than one." in tab.review(row).text


DECISIONS = ["Approve as new", "Reject", "Merge", "Not a duplicate"]


@pytest.mark.parametrize("first", DECISIONS)
@pytest.mark.parametrize("second", DECISIONS)
def test_the_later_of_two_curators_is_told_who_decided_and_changes_nothing(tab, first, second):
    catalogued(song(TITLES[0]))
    (row,) = stage(elsewhere(TITLES[0]))
    tab.review(row)
    Tab(name="meera").review(row).press(first)
    actions = Action.objects.count()
    tab.press(second)
    (refusal,) = tab.texts("//ul[@class='messagelist']/li[@class='error']")
    assert "by meera" in refusal and ("not applied" in refusal or "nothing was done" in refusal)
    assert Action.objects.count() == actions and not tab.texts("//li[@class='success']")


def test_a_new_title_keeps_the_rows_place_in_the_queue(tab):
    stage(*map(song, TITLES))
    tab.open(ROWS).follow("Review these").follow("Edit").press("Save", title="Paramatmudu")
    assert tab.press("Approve").title == TITLES[1]


def test_skipping_offers_the_last_undo_and_says_when_it_starts_again(tab):
    first, *_ = stage(*map(song, TITLES[:3]))
    tab.review(first).press("Approve").follow("Skip")
    assert "end of the list" not in tab.said
    assert "end of the list" in tab.follow("Skip").said
    assert tab.press("Undo").title == TITLES[0] and fresh(first).status == "pending"


def test_a_listing_without_a_link_cites_its_list_and_reference(tab):
    catalogued(song(TITLES[0], url=""))
    (row,) = stage(song(TITLES[0], url=""), list_name="Kriti mani malai")
    ImportedKrithi.objects.filter(pk=row.pk).update(reference="p. 12")
    assert "Kriti mani malai, p. 12" in tab.review(row).text
    assert "Kriti mani malai, p. 12" in tab.open(ROWS).text


@pytest.mark.parametrize(("first", "second"), [("differ", "merge"), ("merge", "differ"), ("merge", "merge")])
def test_the_later_of_two_curators_on_two_krithis_is_told_who_decided(tab, first, second):
    _, other = catalogued(song(TITLES[0]), song(TITLES[1], url=""))
    edit_krithi(krithi_id=other.pk, user=None, values={"title": TITLES[0]})

    def ready_to(tab, choice):
        tab.open("imports_candidate_changelist")
        if choice == "merge":
            tab.follow("Merge")
        return lambda: tab.press("Merge" if choice == "merge" else "These differ")

    late = ready_to(tab, second)
    ready_to(Tab(name="meera"), first)()
    actions = Action.objects.count()
    assert "by meera" in late().texts("//li[@class='error']")[0] and Action.objects.count() == actions


@pytest.mark.parametrize("strong", [0, 1])
def test_of_two_candidates_that_are_as_alike_the_strong_one_comes_first(tab, strong):
    krithis = catalogued(song("Endaro"), song("Sobhillu"))
    [row] = stage(song("Nagumomu"))
    for place, krithi in enumerate(krithis):
        level = "strong" if place == strong else "possible"
        Candidate.objects.create(song=row.pk, other=krithi.pk, level=level, score=1, evidence=[])
    mark_rows([row.pk])
    assert tab.review(row).texts("//h1") == ["Nagumomu Strong duplicate"]
    assert f"If you merge it into “{krithis[strong]}”" in tab.text
