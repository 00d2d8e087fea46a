import json

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from imports.fetching.failures import Final
from imports.fetching.feed import parse_feed
from imports.models import ImportedKrithi, RowLyric, StoredPage, Visit
from imports.parsing import parse_page
from imports.stages.fetch import lane, services
from imports.work import leases, queue
from tests.support.fetching import fetch, fresh, pallavi_of, queue_posts
from tests.support.rows import make_worker, run_pipeline
from tests.support.site import BLOG, BROKEN, CUT, Answer, redirect

FEED = f"{BLOG}/feeds/posts/default"
on_the_database = pytest.mark.usefixtures("sound")


@on_the_database
def test_a_full_feed_stands_in_for_the_pages_that_it_has(site):
    site.feed = "full"
    posts = site.add_posts(75)
    posts[13].is_krithi = False
    rows = fetch([*posts[:25], f"http://{BLOG}/2020/01/not-in-the-feed.html"])
    assert [pallavi_of(row) for row in rows[14:25]] == [post.pallavi for post in posts[14:25]]
    assert [rows[13].page, rows[-1].page] == ["no_krithi", "gone"]
    assert (len(site.asked(FEED)), len(site.asked(".html")), StoredPage.objects.count()) == (3, 3 + 2, 25)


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
def test_the_next_worker_carries_on_with_a_feed(site, settings):
    site.feed, settings.GRANTHA_HOST_RATE = "full", 300
    rows, first = queue_posts(site.add_posts(50)), make_worker()
    while not Visit.objects.filter(feed_start__gt=1).exists():
        lane.work(first)
    leases.release(first, crashed=True)
    run_pipeline("fetch")
    assert {row.page for row in fresh(rows)} == {"read"}
    assert (len(site.asked("start-index=1&")), len(site.asked(".html"))) == (1, 6)


@on_the_database
def test_a_feed_that_keeps_stopping_its_worker_gives_way_to_the_pages(site):
    site.feed, rows = "full", queue_posts(site.add_posts(12))
    for _ in range(queue.ATTEMPTS):
        lane.work(worker := make_worker())
        leases.release(worker, crashed=True)
    run_pipeline("fetch")
    assert ({row.page for row in fresh(rows)}, StoredPage.objects.filter(from_feed=True).count()) == ({"read"}, 0)


def before_charanam(post):
    return post.body.partition("caraNam")[0]


CUTS = {
    "at the jump break": lambda post: f'{before_charanam(post)}<a href="{post.url}#more">Read more »</a>',
    "with no sign": before_charanam,
    "only in some": lambda post: post.body if post.url[-6] != "7" else f"{before_charanam(post)}<a href='#more'>»</a>",
    "with other words added": lambda post: f"{post.body}<br>nA blAg cUDaNDi",
}


def lyrics_of(rows):
    return [RowLyric.objects.get(pk=row.pk).scraped for row in rows]


@on_the_database
@pytest.mark.parametrize("cut", CUTS)
def test_a_body_that_is_not_the_whole_post_is_never_taken(site, cut):
    site.feed, site.in_feed, posts = "full", CUTS[cut], site.add_posts(20)
    whole = [parse_page(post.page, post.url).lyrics for post in posts]
    assert lyrics_of(rows := fetch(posts)) == whole
    assert len(site.asked(".html")) == len({request.url for request in site.asked(".html")})
    services.refresh(rows=ImportedKrithi.objects.all(), user=None)
    run_pipeline()
    assert lyrics_of(rows) == whole


@on_the_database
def test_a_refresh_takes_a_changed_post_from_its_own_page(site):
    site.feed, posts = "full", site.add_posts(20)
    whole = lyrics_of(rows := fetch(posts, "fetch", "check"))
    site.in_feed = lambda post: before_charanam(post) if post is posts[15] else post.body
    services.refresh(rows=ImportedKrithi.objects.all(), user=None)
    run_pipeline()
    assert (lyrics_of(rows), site.log[-1].url) == (whole, posts[15].url)


@on_the_database
def test_a_footer_or_an_unused_break_costs_no_request(site):
    site.feed, posts = "full", site.add_posts(20)
    extras = '<a name="more"></a><div class="blogger-post-footer">nA blAg cUDaNDi</div>'
    site.in_feed = lambda post: post.body + extras
    assert lyrics_of(fetch(posts)) == [parse_page(post.page, post.url).lyrics for post in posts]
    assert len(site.asked(".html")) == 3
    assert site.asked(FEED) == site.asked("&redirect=false")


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
