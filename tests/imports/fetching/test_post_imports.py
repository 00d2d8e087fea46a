import gzip

import pytest

from catalog.errors import Refusal
from imports.fetching.failures import Failure
from imports.fetching.sitemap import parse_sitemap
from imports.models import Batch, ImportedKrithi, PostImport, RowLyric
from imports.sources import add_site
from imports.stages import intake
from imports.stages.fetch import post_imports
from tests.support.rows import run_pipeline
from tests.support.site import BLOG, BROKEN, GONE, Answer, sitemap, write_manifest

pytestmark = pytest.mark.usefixtures("sound")
SITE = "songs.example"


def finished(job):
    run_pipeline()
    job.refresh_from_db()
    return job


def import_posts(host=BLOG, **options):
    return finished(post_imports.import_posts(source=add_site(host), user=None, **options))


def songs_of(rows):
    return {(row.title, row.pallavi) for row in rows}


def test_all_posts_are_imported_with_one_reading_of_the_feed(site, tmp_path):
    site.feed = "full"
    known, essay, *posts = site.add_posts(15)
    essay.is_krithi = False
    intake.accept(name="one.csv", content=write_manifest(tmp_path / "a", [known]).read_bytes(), user=None, fetch=False)
    run_pipeline()
    job = import_posts()
    assert job.result == "New posts: 13. Already imported: 1. Without a krithi: 1."
    assert songs_of(job.batch.rows) == songs_of(posts)
    assert (job.batch.status, len(site.log)) == ("finished", 1 + 2 + 3)
    assert (import_posts().batch, ImportedKrithi.objects.count()) == (None, 14)


def test_new_posts_join_the_same_list_and_leave_the_others_in_it(site):
    site.feed, _ = "full", site.add_posts(2)
    first, _ = import_posts(), site.add_posts(1)
    assert import_posts().batch.song_list == first.batch.song_list
    assert list(ImportedKrithi.objects.values_list("line_gone", flat=True)) == [False] * 3


@pytest.mark.parametrize("feed", ["summary", "full"])
def test_posts_that_the_feed_cuts_come_from_their_pages(site, feed):
    site.feed, site.in_feed, posts = feed, lambda post: post.body.partition("caraNam")[0], site.add_posts(5)
    site.misbehave(f"{BLOG}/feeds/posts/default", BROKEN)
    assert songs_of(import_posts().batch.rows) == songs_of(posts)
    assert {len(lyric.scraped["latin"]) for lyric in RowLyric.objects.all()} == {2}


@pytest.mark.parametrize("answer", [GONE, Answer(body="<html><p>Welcome")])
def test_a_site_with_neither_feed_nor_sitemap_says_so(site, answer):
    site.always(f"{BLOG}/sitemap.xml", answer)
    job = import_posts()
    assert (job.status, Batch.objects.count()) == ("failed", 0)
    assert "neither a Blogger feed nor a sitemap" in job.result


def test_asking_twice_queues_one_import_and_makes_no_request(site):
    for _ in range(2):
        post_imports.import_posts(source=add_site(BLOG), user=None)
    assert (PostImport.objects.count(), site.log) == (1, [])


def test_a_sitemap_is_previewed_and_then_imported_up_to_the_limit(site):
    site.has_sitemap, site.robots = True, "User-agent: *\nDisallow: /*song-0.html\n"
    barred, essay, dead, *posts = site.add_posts(18, SITE)
    essay.is_krithi = False
    site.always(dead.url, GONE)
    job = import_posts(SITE)
    assert (job.status, job.found, site.asked(".html")) == ("paused", 17, [])
    post_imports.confirm(id=job.pk, limit=12, user=None)
    with pytest.raises(Refusal, match="already acted on"):
        post_imports.confirm(id=job.pk, limit=1, user=None)
    assert finished(job).result.startswith("New posts: 10. Already imported: 0. Without a krithi: 2.")
    assert job.result.endswith("left for another import: 5.")
    assert {row.pallavi for row in job.batch.rows} == {post.pallavi for post in posts[:10]}
    assert import_posts(SITE, limit=12).result == "New posts: 5. Already imported: 10. Without a krithi: 0."
    assert sorted(request.url for request in site.asked(".html")) == sorted(it.url for it in [essay, dead, *posts])
    assert (site.asked(barred.url), job.batch.song_list.name) == ([], f"All posts of {SITE}")


def test_the_sitemaps_that_robots_names_are_followed_on_the_site_alone(site):
    posts, index, packed = site.add_posts(2, SITE), f"http://{SITE}/index.xml", f"http://{SITE}/a.xml.gz"
    site.robots = f"Sitemap: {index}\nSitemap: http://other.example/map.xml\n"
    site.always(index, Answer(body=sitemap([index, packed, "http://other.example/b.xml"], is_index=True)))
    urls = [*(post.url for post in posts), "http://other.example/song", "no link"]
    site.always(packed, Answer(body=gzip.compress(sitemap(urls).encode())))
    assert import_posts(SITE).links == urls[:2]
    assert not site.asked("other.example")


def test_a_cancelled_import_makes_no_batch(site):
    site.has_sitemap, _ = True, site.add_posts(2, SITE)
    job = import_posts(SITE)
    post_imports.confirm(id=job.pk, limit=2, user=None)
    post_imports.cancel(id=job.pk)
    assert (finished(job).status, Batch.objects.count(), site.asked(".html")) == ("cancelled", 0, [])


def test_a_sitemap_cut_anywhere_is_never_taken_for_whole():
    whole = sitemap([f"http://{SITE}/a", f"http://{SITE}/b"]).encode()
    for content in (whole, gzip.compress(whole)):
        assert len(parse_sitemap(content)[1]) == 2
        for length in range(len(content)):
            with pytest.raises(Failure):
                parse_sitemap(content[:length])


@pytest.mark.parametrize(
    ("typed", "host", "home"),
    [
        (" Example.blogspot.in ", "example.blogspot.com", "https://example.blogspot.com/"),
        ("http://www.songs.example/a/b.html?c", SITE, "http://www.songs.example/"),
    ],
)
def test_a_site_is_added_by_its_host_or_any_of_its_pages(typed, host, home):
    assert (add_site(typed).host, add_site(typed).base_url) == (host, home)


@pytest.mark.parametrize("typed", ["", "songs", "two words.example", "ftp://songs.example"])
def test_what_is_no_site_is_refused(typed):
    with pytest.raises(Refusal):
        add_site(typed)
