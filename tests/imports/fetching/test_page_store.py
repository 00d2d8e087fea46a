from io import StringIO
from unittest.mock import MagicMock

import pytest
from django.core.management import call_command

from catalog.history.wording import history_of
from catalog.models import Action, Disagreement, Krithi, Lyric
from catalog.signals import catalog_changed
from imports.fetching import pages
from imports.management.commands import import_posts
from imports.models import ImportedKrithi, RowLyric, StoredPage
from imports.review.approving import approve_all
from imports.stages.fetch import commands, services
from imports.work import leases, queue
from tests.support.fetching import fetch, fresh, pallavi_of
from tests.support.rows import claim, make_worker, run_pipeline, song, stage
from tests.support.site import BLOG, BROKEN, GONE, Answer

on_the_database = pytest.mark.usefixtures("sound")
NEW_WORDS = "kotta mATalu pallavi lOna"


def run(service):
    queued = service(rows=ImportedKrithi.objects.all(), user=None)
    run_pipeline()
    return queued


def imported(posts):
    return fetch(posts, "fetch", "check")


def approve():
    approve_all(rows=ImportedKrithi.objects.all(), user=None)


@pytest.fixture
def command(monkeypatch):
    """Runs a command with this process as its worker."""
    monkeypatch.setattr(commands, "workers", MagicMock())
    monkeypatch.setattr(commands, "wait_for", lambda *_: run_pipeline())

    def run_command(*words):
        call_command(*words, stdout=(said := StringIO()))
        return said.getvalue()

    return run_command


@on_the_database
def test_refreshing_an_unchanged_page_is_conditional_and_leaves_no_trace(site):
    imported(site.add_posts(1))
    actions = Action.objects.count()
    assert run(services.refresh).rows == 1
    assert (site.log[-1].status, Action.objects.count()) == (304, actions)


@on_the_database
def test_refresh_shows_the_change_and_keeps_edits(site, command):
    post, _ = posts = site.add_posts(2)
    row, _ = imported(posts)
    edited = {"tamil": [{"type": "pallavi", "text": "ராம"}]}
    RowLyric.objects.filter(pk=row.pk).update(edited=edited)
    ImportedKrithi.objects.filter(pk=row.pk).update(edits={"title": "Mine"})
    before, post.pallavi = post.pallavi, NEW_WORDS
    said = command("refresh")
    assert f"    - Pallavi: {before}\n    + Pallavi: {NEW_WORDS}\n" in said
    assert said.endswith("2 read\n1 changed\n")
    assert (fresh([row])[0].title, pallavi_of(row), RowLyric.objects.get(pk=row.pk).edited) == (
        "Mine",
        NEW_WORDS,
        edited,
    )
    assert any(NEW_WORDS in line.after for entry in history_of(row.pk) for line in entry.lines)


@on_the_database
def test_refreshing_many_pages_uses_the_feed(site):
    site.feed, posts = "full", site.add_posts(12)
    rows = imported(posts)
    posts[11].pallavi = NEW_WORDS
    run(services.refresh)
    assert pallavi_of(rows[11]) == NEW_WORDS
    assert len(site.asked(".html")) <= 3 + 3 + 1  # the samples of both readings, and the post that changed


@on_the_database
@pytest.mark.parametrize("answer", [GONE, BROKEN, Answer(body="<p>This blog has been removed.</p>")])
def test_a_failed_refresh_loses_nothing(site, answer):
    [post] = site.add_posts(1)
    rows, stored = imported([post]), bytes(StoredPage.objects.get().content)
    site.always(post.url, answer)
    run(services.refresh)
    [row] = fresh(rows)
    assert (row.page, row.pallavi, bytes(StoredPage.objects.get().content)) == ("read", post.pallavi, stored)
    assert row.scrape_error


@on_the_database
def test_a_refresh_that_keeps_killing_its_worker_leaves_the_row_read(site):
    rows = imported(site.add_posts(1))
    services.refresh(rows=ImportedKrithi.objects.all(), user=None)
    for _ in range(queue.ATTEMPTS):
        claim(worker=(worker := make_worker()), stage="scrape", most=1)
        leases.release(worker, crashed=True)
    [row] = fresh(rows)
    assert (row.page, row.scrape_error) == ("read", "It stopped or froze the worker 3 times.")


@on_the_database
def test_a_changed_page_of_an_approved_krithi_is_one_disagreement(site, command):
    [post] = site.add_posts(1)
    [row] = imported([post])
    approve()
    before, post.pallavi = post.pallavi, NEW_WORDS
    assert NEW_WORDS in command("refresh")
    run(services.refresh)
    assert Disagreement.objects.get().sections[0]["text"] == NEW_WORDS
    assert (Lyric.objects.get().sections[0]["text"], pallavi_of(row)) == (before, NEW_WORDS)
    post.pallavi = before
    run(services.refresh)
    assert (Disagreement.objects.count(), Lyric.objects.count()) == (0, 1)


@on_the_database
def test_reparse_lets_a_better_reader_try_with_no_request(site, monkeypatch, command):
    posts = site.add_posts(2)
    with monkeypatch.context() as old_reader:
        old_reader.setattr(pages, "parse_page", MagicMock(side_effect=pages.NotAKrithi("No lyric.")))
        rows = imported(posts)
    stage(song("Never fetched"))
    site.log.clear()
    assert command("reparse") == "2 read\n"
    assert [(row.pallavi, row.scrape_error) for row in fresh(rows)] == [(post.pallavi, "") for post in posts]
    assert (site.log, StoredPage.objects.filter(unread=True).count()) == ([], 0)


@on_the_database
def test_reparse_does_not_swallow_a_refresh(site):
    [post] = site.add_posts(1)
    [row], post.pallavi = imported([post]), NEW_WORDS
    services.refresh(rows=ImportedKrithi.objects.all(), user=None)
    run(services.reparse)
    assert pallavi_of(row) == NEW_WORDS


@on_the_database
def test_late_lyrics_reach_their_krithis_as_one_change(site, django_capture_on_commit_callbacks):
    posts = site.add_posts(60)
    for some in (posts[:55], posts[55:]):
        stage(*(song(post.title, post.raga, url=post.url) for post in some))
    approve()
    catalog_changed.connect(heard := MagicMock(spec=lambda **_: None))
    with django_capture_on_commit_callbacks(execute=True):
        run(services.fetch_missing)
    catalog_changed.disconnect(heard)
    assert (Krithi.objects.count(), heard.call_count, Disagreement.objects.count()) == (60, 1, 0)
    assert {lyric.sections[0]["text"] for lyric in Lyric.objects.all()} == {post.pallavi for post in posts}


@on_the_database
def test_fetch_missing_is_filtered_and_repeats_nothing(site, command):
    posts = site.add_posts(2) + site.add_posts(1, "songs.example")
    stage(*(song(post.title, post.raga, url=post.url) for post in posts))
    site.always(posts[1].url, GONE)
    assert command("fetch_missing", "--dry-run").endswith(f"fetch: 3.\n  songs.example: 1\n  {BLOG}: 2\n")
    assert site.log == []
    said = command("fetch_missing", "--source", BLOG)
    assert sorted(said.splitlines()) == ["1 failed: The link is dead (HTTP 404 Not Found).", "1 read"]
    assert command("fetch_missing", "--source", BLOG) == "There are no pages to fetch.\n"
    site.always(posts[1].url, None)
    assert command("fetch_missing", "--all") == "2 read\n"


@on_the_database
def test_import_posts_takes_a_new_blog_to_the_end(site, command, monkeypatch):
    site.feed, posts = "full", site.add_posts(3, "new-songs.blogspot.com")
    monkeypatch.setattr(import_posts, "workers", MagicMock())
    monkeypatch.setattr(import_posts, "time", MagicMock(sleep=lambda _: run_pipeline()))
    assert command("import_posts", "new-songs.blogspot.com").startswith("New posts: 3.")
    assert set(ImportedKrithi.objects.values_list("pallavi", flat=True)) == {post.pallavi for post in posts}
