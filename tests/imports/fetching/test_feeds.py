import json

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from imports.fetching import services
from imports.fetching.failures import Final
from imports.fetching.feed import parse_feed
from imports.models import Batch, ImportedKrithi, Pace, PostImport, Source, StoredPage, Visit
from imports.stages import intake
from imports.stages.fetch import lane
from imports.stages.pipeline import PIPELINE
from imports.work import leases
from imports.work.steps import lanes_with_work
from tests.support.fetching import fetch, fresh, pallavi_of, queue_posts
from tests.support.rows import make_worker, run_pipeline
from tests.support.site import BLOG, BROKEN, CUT, Answer, redirect, write_manifest

FEED = f"{BLOG}/feeds/posts/default"
on_the_database = pytest.mark.usefixtures("sound")


def import_posts():
    job = services.import_posts(source=Source.objects.get(host=BLOG), user=None)
    run_pipeline()
    job.refresh_from_db()
    return job


@on_the_database
def test_a_full_feed_stands_in_for_the_pages_that_it_has(site):
    site.feed = "full"
    posts = site.add_posts(75)
    posts[3].is_krithi = False
    rows = fetch([*posts[:25], f"http://{BLOG}/2020/01/not-in-the-feed.html"])
    assert [pallavi_of(row) for row in rows[4:25]] == [post.pallavi for post in posts[4:25]]
    assert [rows[3].page, rows[-1].page] == ["no_krithi", "gone"]
    assert (len(site.asked(FEED)), len(site.asked(".html")), StoredPage.objects.count()) == (3, 2, 25)


@on_the_database
@pytest.mark.parametrize(
    ("feed", "answer"),
    [
        ("summary", None),
        ("off", None),
        ("full", BROKEN),
        ("full", CUT),
        ("full", Answer(body="<html>")),
        ("full", redirect("http://feeds.example/blog")),
    ],
)
def test_a_useless_feed_costs_one_request(site, feed, answer):
    site.feed = feed
    site.always(FEED, answer)
    assert {row.page for row in fetch(site.add_posts(12))} == {"read"}
    assert len(site.log) == 1 + 1 + 12


@on_the_database
def test_a_few_pages_or_another_kind_of_site_need_no_feed(site):
    fetch(site.add_posts(10) + site.add_posts(12, "songs.example"))
    assert not site.asked("/feeds/")


@on_the_database
def test_a_feed_has_one_reader_and_the_next_carries_on(site, settings):
    site.feed, settings.GRANTHA_HOST_RATE = "full", 300
    rows, first = queue_posts(site.add_posts(50)), make_worker()
    while not Visit.objects.filter(feed_start__gt=1).exists():
        lane.work(first)
    assert not lane.work(make_worker())
    leases.release(first, crashed=True)
    Pace.objects.all().delete()  # rather than wait out the dead worker's time
    run_pipeline("fetch")
    assert {row.page for row in fresh(rows)} == {"read"}
    assert (len(site.asked("start-index=1&")), site.asked(".html")) == (1, [])


@on_the_database
def test_all_posts_are_imported_with_one_reading_of_the_feed(site, tmp_path):
    site.feed = "full"
    known, essay, *posts = site.add_posts(15)
    essay.is_krithi = False
    intake.accept(name="one.csv", content=write_manifest(tmp_path / "a", [known]).read_bytes(), user=None, fetch=False)
    run_pipeline()
    job = import_posts()
    assert job.result == "New posts: 13. Already imported: 1. Without a krithi: 1."
    assert {(row.title, row.pallavi) for row in job.batch.rows} == {(post.title, post.pallavi) for post in posts}
    assert (job.batch.status, len(site.log)) == ("finished", 3)
    assert (import_posts().batch, ImportedKrithi.objects.count(), lanes_with_work(PIPELINE)) == (None, 14, set())


@on_the_database
def test_all_posts_of_a_summary_feed_come_from_their_pages(site):
    site.feed, posts = "summary", site.add_posts(3)
    site.misbehave(FEED, BROKEN)
    assert {(row.title, row.pallavi) for row in import_posts().batch.rows} == {(p.title, p.pallavi) for p in posts}


@on_the_database
def test_importing_a_site_without_a_feed_says_so(site):
    job = import_posts()
    assert (job.status, Batch.objects.count()) == ("failed", 0)
    assert "404" in job.result


@on_the_database
def test_asking_twice_queues_one_import_and_makes_no_request(site):
    for _ in range(2):
        services.import_posts(source=Source.objects.get(host=BLOG), user=None)
    assert (PostImport.objects.count(), lanes_with_work(PIPELINE), site.log) == (1, {"fetch"}, [])


def test_a_feed_speaks_only_for_its_own_site():
    entries = [
        {"title": {"$t": "A"}, "content": {"$t": "B"}, "link": [{"rel": "alternate", "href": url}]}
        for url in ("https://other.example/a.html", "javascript:a", f"http://{BLOG}/a.html?m=1")
    ]
    content = json.dumps({"feed": {"entry": entries, "openSearch$totalResults": {"$t": "9"}}}).encode()
    page = parse_feed(content, host=BLOG, start=1)
    assert ([entry.link.url for entry in page.entries], page.next_start) == ([f"http://{BLOG}/a.html"], 4)


KEYS = st.sampled_from(["entry", "link", "rel", "href", "title", "content", "$t", "openSearch$totalResults"])
LEAVES = st.sampled_from([None, 3, float("inf"), "", "alternate", "12", f"http://{BLOG}/a.html"])


@hypothesis_settings(max_examples=60)
@given(st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner), max_leaves=12))
def test_any_json_is_a_feed_or_is_refused(feed):
    try:
        page = parse_feed(json.dumps({"feed": feed}).encode(), host=BLOG, start=1)
    except Final as refusal:
        assert "not a Blogger feed" in str(refusal)
    else:
        assert page.entries or not page.next_start
